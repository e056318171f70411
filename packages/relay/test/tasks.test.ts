import { join } from "node:path";
import { NO_USAGE } from "@pkwn/protocol";
import { scratchDir, writeFiles } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { loadTasks, runBench } from "../src/bench/index.ts";

const SOLUTIONS = {
  "find-the-leak": { "answer.txt": "saveSettings\n" },
  "merge-intervals": {
    "intervals.mjs": `export function mergeIntervals(intervals) {
      const merged = [];
      for (const [start, end] of intervals.toSorted((a, b) => a[0] - b[0])) {
        const last = merged.at(-1);
        if (last && start <= last[1]) last[1] = Math.max(last[1], end);
        else merged.push([start, end]);
      }
      return merged;
    }`,
  },
  "parse-duration": {
    "duration.mjs": String.raw`const MS = { d: 864e5, h: 36e5, m: 6e4, s: 1e3, ms: 1 };
    const PART = /(\d+(?:\.\d+)?)(ms|[dhms]) */g;
    export function parseDuration(text) {
      const parts = [...text.matchAll(PART)];
      const units = new Set(parts.map((part) => part[2]));
      if (!text || text.replace(PART, "") || units.size < parts.length) throw new SyntaxError(text);
      return Math.round(parts.reduce((sum, [, count, unit]) => sum + count * MS[unit], 0));
    }`,
  },
  "rename-option": {
    "client.mjs": `export const createClient = ({ timeoutMs = 30000 }) =>
      ({ deadline: (now) => now + timeoutMs });`,
    "services.mjs": `import { createClient } from "./client.mjs";
    export const search = createClient({ timeoutMs: 500 });
    export const reports = createClient({ timeoutMs: 120000 });
    export const users = createClient({});
    export const cache = { timeout: 60 };`,
  },
};

test("each shipped task passes when solved and not before, and a quick failure wins nothing", async () => {
  const tasks = loadTasks(join(import.meta.dirname, "../tasks"));
  async function run({ agent, cwd, prompt }) {
    const { name } = tasks.find((task) => task.prompt === prompt);
    writeFiles(cwd, agent === "solver" ? SOLUTIONS[name] : {});
    return { outcome: "done", usage: NO_USAGE, wallMs: agent === "solver" ? 900 : 1 };
  }
  const rows = [];
  const errors = {};
  const table = await runBench({
    tasks,
    agents: ["idler", "solver"],
    repeats: 1,
    outDir: scratchDir(),
    runner: { run, signal: new AbortController().signal },
    env: { PATH: process.env.PATH },
    protectedPaths: [],
    onRow: ({ task, agent, success, error }) => {
      rows.push(`${agent} ${success}`);
      errors[task] ??= error;
    },
  });

  expect(rows).toEqual(Object.keys(SOLUTIONS).flatMap(() => ["idler false", "solver true"]));
  expect(errors["parse-duration"]).toContain("Cannot find module");
  expect(errors["rename-option"]).toContain("30000 !== 7");
  expect(table.default).toEqual({ agent: "solver", runs: 4, passed: 4, meanWallMs: 900 });
});

test("a task loads the same with a BOM and CRLF, but for its script, which is refused", () => {
  const files = { "task.json": '\ufeff{"class": "fix"}\r\n', "prompt.md": "\ufeffFix it.\r\n" };
  const [task] = loadTasks(scratchDir({ ...files, "verify.sh": "true\n" }));
  expect(task).toMatchObject({ class: "fix", prompt: "Fix it." });
  expect(() => loadTasks(scratchDir({ ...files, "verify.sh": "true\r\n" }))).toThrow(
    /LF line endings/,
  );
  expect(() => loadTasks(scratchDir(files))).toThrow(/Cannot read .*verify.sh/);
});
