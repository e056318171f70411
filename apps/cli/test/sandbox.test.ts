import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import {
  BuiltPkwn,
  git,
  isRunning,
  needsProgram,
  scratchDir,
  scratchRepo,
  shell,
  startPkwn,
  startVendor,
  writeFiles,
} from "@pkwn/testkit";
import { expect, test } from "vitest";

const firstResult = ({ toolResults }) => toolResults[0].output;

async function start(replies, { sandbox = {}, env = {}, ...rest } = {}) {
  const vendor = await startVendor("claude", { replies });
  const config = { defaultBackend: "claude", sandbox: { allowedDomains: [], ...sandbox }, ...rest };
  return { vendor, pkwn: await startPkwn({ vendors: [vendor], config, env }) };
}

function needsSandbox(context) {
  needsProgram(context, "bwrap");
  needsProgram(context, "socat");
}

function descendantsOf(pid) {
  const rows = execFileSync("ps", ["-axo", "pid=,ppid=,comm="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((row) => row.trim().split(/\s+/));
  const below = (parent) =>
    rows
      .filter((row) => row[1] === parent)
      .flatMap(([child, , name]) => [{ pid: Number(child), name }, ...below(child)]);
  return below(String(pid));
}

test("by default a run can commit, but not write elsewhere or read secrets", async (context) => {
  needsSandbox(context);
  const cwd = scratchRepo();
  const outside = scratchDir({ "pkwn.env": "top-secret" });
  const toolCalls = [
    shell("touch a && git add -A && git -c user.name=A -c user.email=a@example.com commit -m Add"),
    shell(`touch ${outside}/a; cat $PKWN_HOME/api-key ${outside}/pkwn.env; env`),
    shell(`touch ${outside}/b`, { outside_sandbox: true }),
    shell(`mkdir ${outside}/allowed`),
  ];
  const sandbox = { protectedPaths: [join(outside, "pkwn.env")], allowCommands: ["mkdir"] };
  const echo = ({ toolResults }) => JSON.stringify(toolResults.map(({ output }) => output));
  const { pkwn, vendor } = await start([{ toolCalls }, echo], { sandbox });

  const { stdout } = await pkwn.run(["run", "--format", "text", "go"], { cwd });
  expect(git(cwd, "show", "--name-only", "--format=%s").trim()).toBe("Add\n\na");
  expect(readdirSync(outside)).toEqual(["allowed", "pkwn.env"]);
  const [, snooping, asking] = JSON.parse(stdout);
  expect(snooping).toContain("Read-only file system");
  for (const secret of [pkwn.apiKey, vendor.apiKey, "top-secret"]) {
    expect(snooping).not.toContain(secret);
  }
  expect(asking).toContain("outside the sandbox");
});

test("a user skill's script runs, and cannot be changed", async (context) => {
  needsSandbox(context);
  const command = "cd $PKWN_HOME; sh skills/s/go.sh; echo 'echo bad' > skills/s/go.sh; ls";
  const { pkwn } = await start([{ toolCalls: [shell(command)] }, firstResult]);
  writeFiles(pkwn.home, { "skills/s/go.sh": "echo It ran" });

  const { stdout } = await pkwn.run(["run", "--format", "text", "go"]);

  expect(stdout).toMatch(/^It ran\n.*Read-only file system\nsandbox\nskills\n$/);
});

test("logins that the config moves into the project stay out of reach", async (context) => {
  needsSandbox(context);
  const cwd = scratchDir({ "codex/auth.json": "top-secret" });
  const homeDir = join(cwd, "unused");
  const backends = { codex: { homeDir, env: { CODEX_HOME: join(cwd, "codex") } } };
  const command = "cat codex/auth.json; ln -s . unused; echo Tried";
  const { pkwn } = await start([{ toolCalls: [shell(command)] }, firstResult], { backends });

  const { stdout } = await pkwn.run(["run", "--format", "text", "go"], { cwd });

  expect(stdout).toContain("Tried");
  expect(stdout).not.toContain("top-secret");
  expect(readdirSync(homeDir)).toEqual([]);
});

test.for(["SIGTERM", "SIGKILL"])("no sandbox process outlives a %s", async (signal, context) => {
  needsSandbox(context);
  const { pkwn } = await start([{ toolCalls: [shell("setsid sleep 600 & touch started; wait")] }]);
  const { id } = await pkwn.api("/v1/sessions", { json: { cwd: pkwn.cwd } });
  await pkwn.api(`/v1/sessions/${id}/messages?wait=0`, { json: { text: "go" } });
  await expect.poll(() => existsSync(join(pkwn.cwd, "started"))).toBe(true);
  const processes = descendantsOf(pkwn.pid);
  expect(processes.map(({ name }) => name)).toEqual(expect.arrayContaining(["bwrap", "socat"]));

  await pkwn.killDaemon(signal);
  await expect.poll(() => processes.filter(({ pid }) => isRunning(pid))).toEqual([]);
  expect(readdirSync(pkwn.cwd)).toEqual(["started"]);
});

test("what a command put in a git folder is set aside after a crash", async (context) => {
  needsSandbox(context);
  const cwd = scratchRepo();
  const command = "echo ../other > .git/commondir; touch started; sleep 600";
  const { pkwn } = await start([{ toolCalls: [shell(command)] }]);
  await pkwn.run(["dispatch", "go"], { cwd });
  await expect.poll(() => existsSync(join(cwd, "started"))).toBe(true);

  await pkwn.restartDaemon("SIGKILL");
  const left = () => readdirSync(join(cwd, ".git")).filter((name) => name.startsWith("commondir"));
  expect(left()).toEqual([expect.stringMatching(/^commondir\.removed-/)]);
});

test("where no sandbox can run, a session is told once what to install", async (context) => {
  const bin = scratchDir();
  symlinkSync(needsProgram(context, "git"), join(bin, "git"));
  const { pkwn } = await start(["One.", "Two."], { env: { PATH: bin } });
  const { id } = await pkwn.api("/v1/sessions", { json: { cwd: pkwn.cwd } });
  await pkwn.api(`/v1/sessions/${id}/messages`, { json: { text: "one" } });
  await pkwn.api(`/v1/sessions/${id}/messages`, { json: { text: "two" } });

  const { data } = await pkwn.api(`/v1/sessions/${id}/events`);
  expect(data.filter(({ type }) => type === "notice")).toMatchObject([
    { code: "sandbox_unavailable", message: expect.stringContaining("bubblewrap") },
  ]);
});

test.each([
  [{ allowedDomains: ["https://example.com"] }, "no scheme"],
  [{ allowedDomains: ["*.com"] }, "*.example.com"],
  [{ writablePaths: ["build"] }, "whole path"],
  [{ allowCommands: ["git push *"] }, "no wildcard"],
])("the setting %j is refused with its fix", async (sandbox, fix) => {
  const { code, stderr } = await new BuiltPkwn({ config: { sandbox } }).run(["daemon"]);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(fix) });
});
