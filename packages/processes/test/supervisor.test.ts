import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { isRunning, scratchDir } from "@pkwn/testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { createSupervisor } from "../src/index.ts";
import { killTree } from "../src/kill-tree.ts";
import { psTable } from "../src/ps-table.ts";

const options = { cwd: tmpdir(), env: { PATH: process.env.PATH } };
const SOURCE = new URL("../src/index.ts", import.meta.url).href;

function memoryLedger(...initial) {
  const records = new Map(initial.map((record) => [record.tag, record]));
  return {
    put: (record) => records.set(record.tag, record),
    remove: (tag) => records.delete(tag),
    list: () => [...records.values()],
  };
}

async function readPids(stream, count) {
  const pids = [];
  for await (const line of createInterface(stream)) {
    if (pids.push(Number(line)) === count) {
      break;
    }
  }
  return pids;
}

/** A shell command that starts `sleep` in a new session, prints its pid and then runs `rest`. */
function detach(env, rest) {
  const start = `require("child_process").spawn("sleep", ["600"], { detached: true, env: ${env} })`;
  return `${process.execPath} -e 'console.log(String(${start}.pid)); ${rest}'`;
}

const IN_GROUP_UNTAGGED = "(env -i sleep 600 & echo $!)";
const DETACHED_ORPHAN = detach("process.env", "process.exit()");
const DETACHED_UNTAGGED = `${detach("{}", "")} &`;
const DEAF = `sh -c 'trap "" TERM; echo $$; exec sleep 600' &`;
const FAMILY = [IN_GROUP_UNTAGGED, DETACHED_ORPHAN, DETACHED_UNTAGGED, DEAF, "wait"].join("\n");

test("pipes all three streams, and keeps output that is read after the exit", async () => {
  const ledger = memoryLedger();
  const script = "cat; echo oops >&2; exit 3";
  const child = await createSupervisor({ ledger }).spawn("sh", ["-c", script], options);
  expect(ledger.list()).toMatchObject([{ pid: child.pid, startTime: expect.any(String) }]);
  child.stdin.end("hello");

  expect(await child.exited).toEqual({ code: 3, signal: null });
  expect([await text(child.stdout), await text(child.stderr)]).toEqual(["hello", "oops\n"]);
  expect(ledger.list()).toEqual([]);
});

test("an abort kills descendants however they hid, and no other child", async () => {
  const supervisor = createSupervisor({ graceMs: 100 });
  const abort = new AbortController();
  const child = await supervisor.spawn("sh", ["-c", FAMILY], { ...options, signal: abort.signal });
  const bystander = await supervisor.spawn("sleep", ["600"], options);
  const pids = await readPids(child.stdout, 4);
  expect(pids.filter(isRunning)).toHaveLength(4);

  abort.abort();
  await child.exited;
  expect(pids.filter(isRunning)).toEqual([]);
  expect(isRunning(bystander.pid)).toBe(true);
  await supervisor.killAll();
  expect(isRunning(bystander.pid)).toBe(false);
});

test("the table from ps finds the same descendants", async () => {
  const env = { ...options.env, PKWN_PROCESS_TAGS: `ps-${process.pid}` };
  const child = spawn("sh", ["-c", FAMILY], { env, detached: true });
  const startTime = psTable.startTimeOf(child.pid);
  const pids = await readPids(child.stdout, 4);

  const record = { tag: env.PKWN_PROCESS_TAGS, pid: child.pid, startTime };
  await killTree(record, { table: psTable, graceMs: 100, ownsGroup: false });
  expect([child.pid, ...pids].filter(isRunning)).toEqual([]);
});

test("what a child leaves behind dies when it exits", async () => {
  const script = `${IN_GROUP_UNTAGGED}; ${DETACHED_ORPHAN}`;
  const child = await createSupervisor().spawn("sh", ["-c", script], options);
  await child.exited;
  const pids = (await text(child.stdout)).trim().split("\n");
  expect(pids).toHaveLength(2);
  expect(pids.filter(isRunning)).toEqual([]);
});

test("output ends even if an unfindable process holds the pipe", async () => {
  const script = detach(`{}, stdio: "inherit"`, "process.exit()");
  const child = await createSupervisor().spawn("sh", ["-c", script], options);
  const pid = Number(await text(child.stdout));
  expect(isRunning(pid)).toBe(true);
  process.kill(pid);
});

test("a supervisor inside a child does not hide its own children from the outer one", async () => {
  const inner = `
    const { createSupervisor } = await import("${SOURCE}");
    const child = await createSupervisor().spawn("/bin/sleep", ["600"], { cwd: "/", env: {} });
    process.stdout.write(String(child.pid), () => process.kill(process.pid, "SIGKILL"));`;
  const child = await createSupervisor().spawn(process.execPath, ["-e", inner], options);
  await child.exited;
  const pid = Number(await text(child.stdout));
  expect(pid).toBeGreaterThan(0);
  expect(isRunning(pid)).toBe(false);
});

describe("reap", () => {
  test.each(["before", "after"])(
    "finds a child after a crash %s its pid is stored",
    async (when) => {
      const folder = scratchDir();
      const crashing = `
      const { createSupervisor } = await import("${SOURCE}");
      const { writeFileSync } = await import("node:fs");
      function put(record) {
        if (!record.pid || "${when}" === "after") writeFileSync("record", JSON.stringify(record));
        if (!record.pid) return;
        writeFileSync("pid", String(record.pid));
        process.kill(process.pid, "SIGKILL");
      }
      await createSupervisor({ ledger: { put } }).spawn("/bin/sleep", ["600"], { cwd: "/", env: {} });`;
      await once(spawn(process.execPath, ["-e", crashing], { cwd: folder }), "exit");
      const pid = readFileSync(join(folder, "pid"), "utf8");
      expect(isRunning(pid)).toBe(true);

      const ledger = memoryLedger(JSON.parse(readFileSync(join(folder, "record"), "utf8")));
      await createSupervisor({ ledger }).reap();
      expect(isRunning(pid)).toBe(false);
      expect(ledger.list()).toEqual([]);
    },
  );

  test("spares a later process with the same pid, and its own running children", async () => {
    const stranger = spawn("sleep", ["600"], { detached: true });
    onTestFinished(() => stranger.kill());
    const ledger = memoryLedger({ tag: "old", pid: stranger.pid, startTime: "another time" });
    const supervisor = createSupervisor({ ledger });
    const own = await supervisor.spawn("sleep", ["600"], options);

    await supervisor.reap();
    expect([stranger.pid, own.pid].filter(isRunning)).toHaveLength(2);
    expect(ledger.list()).toMatchObject([{ pid: own.pid }]);
    await own.kill();
  });
});

test.each([
  ["program_not_found", "no-such-program", tmpdir()],
  ["cwd_not_found", "sh", "/no/such/folder"],
  ["spawn_failed", "s\0h", tmpdir()],
])("a failed start is %s and leaves no record", async (code, command, cwd) => {
  const ledger = memoryLedger();
  const spawning = createSupervisor({ ledger }).spawn(command, [], { ...options, cwd });
  await expect(spawning).rejects.toMatchObject({ code });
  expect(ledger.list()).toEqual([]);
});

test("a child whose pid cannot be stored is killed", async () => {
  let pid = 0;
  const put = (record) => {
    pid = record.pid;
    if (pid) {
      throw new Error("disk full");
    }
  };
  const supervisor = createSupervisor({ ledger: { ...memoryLedger(), put } });
  await expect(supervisor.spawn("sleep", ["600"], options)).rejects.toThrow("disk full");
  expect(isRunning(pid)).toBe(false);
});

test("a banned path is renamed whole, but not through a folder that became a link", async () => {
  const cwd = scratchDir();
  const bannedPaths = ["made", "never", "link/theirs"].map((name) => join(cwd, name));
  const script = "echo text > made; mkdir other; touch other/theirs; ln -s other link";
  const child = await createSupervisor().spawn("sh", ["-c", script], {
    ...options,
    cwd,
    bannedPaths,
  });

  expect((await child.exited).cleared).toEqual([join(cwd, "made")]);
  const kept = readdirSync(cwd).find((name) => name.startsWith("made.removed-"));
  expect(readFileSync(join(cwd, kept), "utf8")).toBe("text\n");
  expect(readdirSync(join(cwd, "other"))).toEqual(["theirs"]);
});
