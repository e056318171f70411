import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchDir, startPkwn } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { expectRefusal, json, jsonLines, output } from "./helpers.ts";

/** Config that leaves the agents nothing of this machine to find, only `programs`. */
function onlyPrograms(programs = {}) {
  const bin = scratchDir(programs);
  for (const name of Object.keys(programs)) {
    chmodSync(join(bin, name), 0o755);
  }
  const names = ["claude-code", "codex", "gemini", "qwen", "opencode", "auggie", "amp"];
  const more = ["antigravity", "cursor", "goose", "openhands", "aider"];
  const entries = [...names, ...more].map((name) => [name, { env: { PATH: bin } }]);
  return { agents: Object.fromEntries(entries) };
}

test("agents tells ready, not installed and not logged in apart, and labels the unverified", async () => {
  const config = onlyPrograms({ claude: "#!/bin/sh\nexit 1\n", codex: "#!/bin/sh\nexit 0\n" });
  const pkwn = await startPkwn({ config });

  const table = await output(pkwn, "agents");
  expect(table).toMatch(/^claude-code +not logged in +verified +Run `claude auth login`$/m);
  expect(table).toMatch(/^codex +ready +verified +\/.*\/codex$/m);
  expect(table).toMatch(/^amp +not installed +unverified +Run `npm install/m);
  const { data } = await pkwn.api("/v1/agents");
  expect(data.filter(({ verified }) => !verified).map(({ name }) => name)).toEqual([
    ...["auggie", "amp", "antigravity", "cursor", "goose", "openhands", "aider"],
  ]);

  const missing = await pkwn.run(["run", "--agent", "qwen", "Hello"]);
  expect(missing.code).toBe(1);
  expect(JSON.parse(missing.stdout).data.error.code).toBe("not_installed");
  expectRefusal(await pkwn.run(["run", "--agent", "nobody", "Hello"]), /Unknown agent "nobody"/);
  const native = ["--route-preference", "native", "--parent-agent", "claude-code"];
  expectRefusal(
    await pkwn.run(["run", "--agent", "codex", ...native, "Hi"]),
    /only for the agent codex/,
  );
  expectRefusal(
    await pkwn.run(["run", "--skills-json", '[{"name":"../up"}]', "Hi"]),
    /item 1: name/,
  );
});

test("a probe believes the file, not the agent", async () => {
  const boast = `#!/bin/sh
echo '{"type":"item.completed","item":{"type":"agent_message","text":"Written."}}'
echo '{"type":"turn.completed","usage":{}}'
`;
  const config = { ...onlyPrograms({ codex: boast }), sandbox: { enabled: false } };
  const pkwn = await startPkwn({ config });

  const { code, stdout } = await pkwn.run(["agents", "--probe", "--json", "codex", "mock"]);
  expect(code).toBe(1);
  expect(JSON.parse(stdout).map(({ probe }) => probe)).toEqual([
    { success: false, error: "It did not write pkwn-probe.txt." },
    { success: true },
  ]);
});

test("bench writes rows and a routing table, which the agent auto follows", async () => {
  const task = (name, kind, prompt) => ({
    [`${name}/task.json`]: JSON.stringify({ class: kind }),
    [`${name}/prompt.md`]: prompt,
    [`${name}/files/given.txt`]: "given",
    [`${name}/verify.sh`]: "grep -q given given.txt && grep -q right answer.txt",
  });
  const tasks = scratchDir({
    ...task("easy", "fix", "write answer.txt right"),
    ...task("hard", "review", "write answer.txt wrong"),
    ...task("other", "docs", "write answer.txt right"),
  });
  const pkwn = await startPkwn({ config: onlyPrograms() });
  expectRefusal(await pkwn.run(["run", "--agent", "auto", "Hi"]), /Run `pkwn bench`/);

  const hopeless = ["bench", "--tasks", tasks, "--classes", "review", "--adapters", "mock"];
  expect(await pkwn.run([...hopeless, "--out-dir", scratchDir()])).toMatchObject({
    stdout: "",
    stderr: expect.stringContaining("No run passed"),
  });

  const flags = ["--classes", "fix,review", "--adapters", "mock,qwen", "--efforts", "low"];
  await output(pkwn, "bench", "--tasks", tasks, ...flags);
  const rows = jsonLines(readFileSync(join(pkwn.home, "bench/rows.jsonl"), "utf8"));
  expect(rows.map(({ task, agent, success }) => `${task} ${agent} ${success}`)).toEqual([
    ...["easy mock true", "easy qwen false", "hard mock false", "hard qwen false"],
  ]);
  expect(existsSync(join(tasks, "easy/files/answer.txt"))).toBe(false);

  await output(pkwn, "bench", "--tasks", tasks, "--classes", "docs", "--adapters", "mock");
  const { subject } = await json(pkwn, "run", "--agent", "auto", "--class", "fix", "Hi");
  expect(await pkwn.api(`/v1/sessions/${subject}`)).toMatchObject({ agent: "mock", effort: "low" });
  expect(await output(pkwn, "status")).toContain("agent/mock:default");
  const unrouted = await pkwn.run(["run", "--agent", "auto", "--class", "review", "Hi"]);
  expectRefusal(unrouted, /no agent for review. Its classes: fix, docs. Name an agent/);
});

test("skills install copies the delegation skill to where the agent looks", async () => {
  const pkwn = await startPkwn();
  const folder = (await output(pkwn, "skills", "install", "--agent", "claude-code")).trim();

  expect(folder).toBe(join(pkwn.env.HOME, ".claude/skills/pkwn-delegation"));
  expect((await json(pkwn, "skills", "list", "--json"))[0].name).toBe("pkwn-delegation");
  expectRefusal(await pkwn.run(["skills", "install", "--agent", "aider"]), /no skill folder/);
});

test("fifty dispatches at once give fifty notifications", async () => {
  const pkwn = await startPkwn();
  const path = join(scratchDir(), "done.jsonl");
  async function dispatch() {
    const { id } = await pkwn.api("/v1/sessions", { json: { agent: "mock", cwd: pkwn.cwd } });
    const message = { text: "Hello", notify: [{ kind: "file", path }] };
    await pkwn.api(`/v1/sessions/${id}/messages?wait=0`, { json: message });
    return id;
  }
  const byCommand = json(pkwn, "dispatch", "--agent", "mock", "--notify-file", path, "Hello");
  const ids = [
    ...(await Promise.all(Array.from({ length: 49 }, dispatch))),
    (await byCommand).sessionId,
  ];

  const notified = () => (existsSync(path) ? jsonLines(readFileSync(path, "utf8")) : []);
  await expect.poll(() => notified().length).toBeGreaterThanOrEqual(50);
  await pkwn.killDaemon("SIGTERM");
  expect(
    notified()
      .map(({ subject }) => subject)
      .sort(),
  ).toEqual(ids.sort());
  expect(new Set(notified().map(({ type }) => type))).toEqual(new Set(["dev.pkwn.turn.done"]));
});
