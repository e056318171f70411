import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import {
  git,
  needsProgram,
  scratchDir,
  scratchRepo,
  startWebServer,
  writeFiles,
} from "@pkwn/testkit";
import { expect, test } from "vitest";
import { sandboxStatus } from "../src/index.ts";
import { sandboxed } from "./sandboxed.ts";

test("git commits from the top, a subfolder, a linked worktree and a submodule", async (context) => {
  const { sh, cwd, home } = sandboxed(context, { files: { "project/sub/file": "" } });
  git(cwd, "init", "-q");
  git(cwd, "-c", "protocol.file.allow=always", "submodule", "add", scratchRepo(), "libs/module");
  git(cwd, "commit", "-m", "Start");
  git(cwd, "worktree", "add", "../linked");

  for (const name of ["project", "project/sub", "linked", "project/libs/module"]) {
    const folder = join(home, name);
    const result = await sh(`echo a > new && git add -A && git commit -qm ${name}`, folder);
    expect(result).toEqual({ output: "[No output.]" });
    expect(git(folder, "log", "-1", "--format=%s").trim()).toBe(name);
  }
  expect(readdirSync(cwd).sort()).toEqual([".git", ".gitmodules", "libs", "new", "sub"]);
  expect((await sh("git -C libs/module config a.b c")).isError).toBe(true);
});

test("npm installs a package and runs a suite that starts a server", async (context) => {
  needsProgram(context, "npm");
  const library = scratchDir({
    "package/package.json": '{"name": "greeting", "version": "1.0.0"}',
    "package/index.js": 'module.exports = "hello";',
  });
  const tarball = execFileSync("tar", ["-cz", "package"], { cwd: library });
  const { port } = await startWebServer((response) => response.end(tarball));
  const files = {
    "project/package.json": '{"scripts": {"test": "node suite.js"}}',
    "project/suite.js": `
      const server = require("http").createServer((_, res) => res.end(require("greeting")));
      server.listen(0, "127.0.0.1", async () => {
        console.log(await (await fetch("http://127.0.0.1:" + server.address().port)).text());
        process.exit();
      });`,
  };
  const env = {
    npm_config_registry: `http://127.0.0.1:${port}`,
    npm_config_update_notifier: "false",
  };
  const { sh, cwd, home } = sandboxed(context, { files, env, allowedPorts: [port] });

  const install = `npm install -s --no-audit http://127.0.0.1:${port}/greeting.tgz`;
  expect(await sh(`${install} && npm test -s`)).toEqual({ output: "hello" });
  const expected = ["node_modules", "package-lock.json", "package.json", "suite.js"];
  expect(readdirSync(cwd).sort()).toEqual(expected);
  expect(existsSync(join(home, ".npm"))).toBe(false);
});

test("a command is passed on exactly, and so is its result", async (context) => {
  const { sh, cwd } = sandboxed(context);
  const text = `it's "$HOME" \`x\` ! \\ é\n`.repeat(3000);
  const result = await sh(`cat > f <<'END'\n${text}END\necho 1; echo 2 > /dev/stderr; exit 3`);
  expect(result).toEqual({ output: "1\n2\n[Exit code 3.]", isError: true });
  expect(readFileSync(join(cwd, "f"), "utf8")).toBe(text);
});

test("the runtime starts late, comes back if it dies, and leaves nothing", async (context) => {
  const { sh, call, sandbox, ledger, cwd } = sandboxed(context);
  expect(await sandbox.status()).toEqual({ available: true });
  expect(ledger.list()).toEqual([]);
  await sh("true");
  process.kill(ledger.list()[0].pid, "SIGTERM");
  await expect.poll(ledger.list).toEqual([]);

  const abort = new AbortController();
  const command = "setsid sleep 600 & touch started; wait";
  const running = call("shell", { command }, { signal: abort.signal });
  await expect.poll(() => readdirSync(cwd)).toEqual(["started"]);
  abort.abort();
  expect((await running).output).toContain("Stopped");
  await sandbox.close();
  expect(ledger.list()).toEqual([]);
});

test("with no sandbox, commands still run and the status says what to install", async (context) => {
  const bin = scratchDir();
  for (const name of ["bash", "cat"]) {
    symlinkSync(needsProgram(context, name), join(bin, name));
  }
  const { sh, prepare } = sandboxed(context, { env: { PATH: bin } });
  expect(await sh("echo ran")).toEqual({ output: "ran" });
  expect((await prepare("shell", { command: "git reset --hard" })).needsApproval).toBeDefined();
  expect(await sandboxStatus({ PATH: bin })).toEqual({
    available: false,
    message: expect.stringContaining("apt install bubblewrap socat"),
  });
});

test("a sandbox that breaks after it has worked runs nothing", async (context) => {
  const bin = join(scratchDir(), "bin");
  mkdirSync(bin);
  const { sh, sandbox, cwd } = sandboxed(context, { env: { PATH: `${bin}:${process.env.PATH}` } });
  await sandbox.status();
  writeFiles(bin, { bwrap: "#!/bin/sh\nexit 1\n" });
  execFileSync("chmod", ["+x", join(bin, "bwrap")]);
  expect((await sh("touch ran")).isError).toBe(true);
  expect(readdirSync(cwd)).toEqual([]);
});

test("a command may hold Unicode's line separators", async (context) => {
  const { sh } = sandboxed(context, { files: { "project/file": "" } });
  expect((await sh("printf 'a\u2028b\u2029c'")).output).toBe("a\u2028b\u2029c");
});
