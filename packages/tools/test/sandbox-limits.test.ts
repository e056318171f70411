import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { git, listen, needsProgram, scratchDir, startWebServer, writeFiles } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { isAllowedCommand } from "../src/sandbox/allowed-commands.ts";
import { sandboxed } from "./sandboxed.ts";

test("writes go only to the folder, its scratch and the listed paths", async (context) => {
  const files = { "extra/old": "", "other/old": "", ".npm/_logs/old": "" };
  const { sh, home } = sandboxed(context, { files, writablePaths: ["extra"] });
  const allowed =
    'touch a ../extra/a "$(mktemp)" "$XDG_RUNTIME_DIR/a" && mkdir -p "$XDG_CACHE_HOME/a" && echo ok';
  expect(await sh(allowed)).toEqual({ output: "ok" });

  const refused = await sh("ln -s ../other link; touch ../other/a link/b ~/c ~/.npm/_logs/d");
  expect(refused.output.match(/Read-only file system/g)).toHaveLength(4);
  expect(refused.output).toContain("outside_sandbox");
  expect(readdirSync(join(home, "other"))).toEqual(["old"]);
});

test("secrets cannot be read, even from a folder that holds them", async (context) => {
  const names = [".pkwn/api-key", ".ssh/id_ed25519", ".codex/auth.json", ".claude.json"];
  const files = Object.fromEntries(names.map((name) => [name, "top-secret"]));
  const env = { DEPLOY_TOKEN: "top-secret", NPM_TOKEN: "wanted" };
  const { sh, home, cwd } = sandboxed(context, { files, env, allowedEnv: ["NPM_TOKEN"] });

  const snoop = `cd; mv .codex moved; cat ${names.join(" ")} moved/*; env; echo x > .pkwn/api-key`;
  for (const folder of [cwd, home]) {
    const { output } = await sh(snoop, folder);
    expect(output).toContain("NPM_TOKEN=wanted");
    expect(output).not.toContain("top-secret");
  }
  expect(readFileSync(join(home, ".pkwn/api-key"), "utf8")).toBe("top-secret");
  expect((await sh(`cat /proc/${process.pid}/environ`)).output).toContain("No such file");
  await expect(sh("cat api-key", join(home, ".pkwn"))).rejects.toThrow("is protected");
});

test("only listed hosts and ports can be reached", async (context) => {
  needsProgram(context, "curl");
  const greet = (response) => response.end("hello");
  const [listed, unlisted] = [await startWebServer(greet), await startWebServer(greet)];
  // Like a database, it speaks first, and not in HTTP.
  const { port: database } = await listen(createServer((socket) => socket.end("ready\n")));
  const socketPath = join(scratchDir(), "socket");
  const unixServer = createServer((socket) => socket.end("reached")).listen(socketPath);
  context.onTestFinished(() => void unixServer.close());
  const { sh } = sandboxed(context, {
    allowedDomains: [`localhost:${listed.port}`],
    allowedPorts: [database],
  });

  const viaProxy = "curl -fsS --noproxy '' http://localhost";
  expect(await sh(`${viaProxy}:${listed.port}`)).toEqual({ output: "hello" });
  expect(await sh(`head -1 < /dev/tcp/127.0.0.1/${database}; wait`)).toEqual({ output: "ready" });
  expect((await sh(`${viaProxy}:${unlisted.port}`)).output).toContain("403");
  expect((await sh(`curl -sS http://127.0.0.1:${unlisted.port}`)).output).toContain("connect");
  expect((await sh(`socat - UNIX-CONNECT:${socketPath}`)).output).toContain("not permitted");
  expect(unlisted.requests).toEqual([]);
});

test("the hooks and config of existing repositories stay as they are", async (context) => {
  const { sh, cwd } = sandboxed(context);
  git(cwd, "init", "-q");
  git(cwd, "commit", "--allow-empty", "-m", "Start");
  git(cwd, "worktree", "add", "linked");
  git(cwd, "init", "-q", "vendor/nested");
  rmSync(join(cwd, "vendor/nested/.git/hooks"), { recursive: true, force: true });
  const config = readFileSync(join(cwd, ".git/config"), "utf8");

  const attempts = [
    "echo x > .git/hooks/pre-commit",
    "echo x >> .git/config",
    "git config core.pager x",
    "mv .git/hooks .git/old",
    "mv .git old",
    "echo x > linked/.git",
    "echo x > .git/worktrees/linked/commondir",
    "mkdir -p vendor/nested/.git/hooks && echo x > vendor/nested/.git/hooks/pre-commit",
    "git -C vendor/nested config core.pager x",
  ];
  const script = attempts.map((attempt) => `(${attempt}) 2>/dev/null && echo '${attempt}'`);
  expect((await sh([...script, "echo none"].join("\n"))).output).toBe("none");
  const fromLinked = await sh("echo x > ../.git/hooks/pre-commit", join(cwd, "linked"));
  expect(fromLinked.output).toContain("Read-only");

  expect((await sh("echo ../elsewhere > .git/commondir")).output).toContain("removed");
  expect(existsSync(join(cwd, ".git/commondir"))).toBe(false);
  expect(readFileSync(join(cwd, ".git/config"), "utf8")).toBe(config);
});

test.for(["mv .git/HEAD head", "mkdir objects refs; touch HEAD", "chmod 0 .git", "chmod 0 ."])(
  "a repository is still guarded in the command after: %s",
  async (disguise, context) => {
    const { sh, cwd } = sandboxed(context);
    git(cwd, "init", "-q", "repo");
    await sh(`cd repo; ${disguise}`);
    await sh("chmod 700 repo repo/.git; echo planted >> repo/.git/config");
    chmodSync(join(cwd, "repo"), 0o700);
    chmodSync(join(cwd, "repo/.git"), 0o700);
    expect(readFileSync(join(cwd, "repo/.git/config"), "utf8")).not.toContain("planted");
  },
);

test.for([
  "echo ../other > .git/commondir",
  "ln -s ../made-later .git/commondir",
  "echo ../other > .git/commondir; chmod 0 .git",
])("a new file that git would obey is taken away: %s", async (command, context) => {
  const { sh, cwd } = sandboxed(context);
  git(cwd, "init", "-q");
  expect((await sh(command)).output).toContain(`removed ${cwd}/.git/commondir`);
  expect(readdirSync(join(cwd, ".git"))).not.toContain("commondir");
});

test("a file that one command planted is banned for another that starts meanwhile", async (context) => {
  const { sh, cwd } = sandboxed(context);
  git(cwd, "init", "-q");
  const planted = join(cwd, ".git/config.worktree");
  const plant = "echo planted > .git/config.worktree";
  const waitFor = (name) => `until [ -e ${name} ]; do sleep 0.05; done`;

  const first = sh(`${plant}; ${waitFor("started")}`);
  await expect.poll(() => existsSync(planted)).toBe(true);
  const second = sh(`touch started; ${waitFor("swept")}; ${plant}`);
  await first;
  writeFiles(cwd, { swept: "" });

  expect((await second).output).toContain(`removed ${planted}`);
  expect(existsSync(planted)).toBe(false);

  // With both ended, what is there is the user's again.
  writeFiles(cwd, { ".git/config.worktree": "# mine" });
  expect((await sh(plant)).output).toContain("Read-only");
  expect(readFileSync(planted, "utf8")).toBe("# mine");
});

test("a forged .git file opens no other repository", async (context) => {
  const { sh, home, cwd } = sandboxed(context);
  git(home, "init", "-q", "other");
  writeFiles(cwd, { ".git": `gitdir: ${home}/other/.git\n` });
  expect((await sh("touch ../other/.git/a")).output).toContain("Read-only");
});

test("sessions at work together cannot touch each other's folder or scratch", async (context) => {
  const { sh, home } = sandboxed(context);
  const names = ["one", "[t]wo 'and' *"];
  const results = await Promise.all(
    names.map((name) => {
      mkdirSync(join(home, name));
      const command = 'for d in ../*/; do touch "$d/$RANDOM"; done 2>/dev/null; mktemp';
      return sh(command, join(home, name));
    }),
  );
  expect(names.map((name) => readdirSync(join(home, name)).length)).toEqual([1, 1]);
  const peek = `cat ${results[0].output}`;
  expect((await sh(peek, join(home, names[0]))).isError).toBeUndefined();
  expect((await sh(peek, join(home, names[1]))).output).toContain("No such file");
});

test("a command leaves the sandbox if allowed, approved or in a full session", async (context) => {
  const { sh, prepare, call, home } = sandboxed(context, { allowCommands: ["touch"] });
  await sh("touch ../allowed");
  await sh("touch ../chained && true");
  await call("shell", { command: ": > ../full" }, { permission: "full" });
  const asking = await prepare("shell", { command: ": > ../approved", outside_sandbox: true });
  expect(asking.needsApproval).toBe("The command would run outside the sandbox.");
  await asking.run();

  const made = readdirSync(home).filter((name) => !name.startsWith("."));
  expect(made.sort()).toEqual(["allowed", "approved", "full", "project"]);
});

test("the model is told of allowed commands, and need not ask for them", async (context) => {
  const { tools, prepare, home } = sandboxed(context, { allowCommands: ["touch"] });
  expect(tools.find(({ name }) => name === "shell").description).toMatch(/only alone.*: touch\.$/);

  const action = await prepare("shell", { command: "touch ../allowed", outside_sandbox: true });
  await action.run();

  expect(action.needsApproval).toBeUndefined();
  expect(readdirSync(home)).toContain("allowed");
});

test.each([
  ["git push", true],
  [" git  push -u origin 'a b' \"c\"\n", true],
  ["git pushx", false],
  ["git", false],
  ["git -c core.sshCommand=x push", false],
  ["A=1 git push", false],
  ["git push; id", false],
  ["git push\nid", false],
  ["git push | id", false],
  ["git push & id", false],
  ["git push > file", false],
  ["git push $(id)", false],
  ['git push "`id`"', false],
  ["git push *", false],
  ["git push --receive-pack=id origin", false],
  ["git push --exe id origin", false],
  ["git push ext::id", false],
  ["git push local", false],
])("%j matching git push is %s", (command, expected) => {
  const cwd = scratchDir({ "local.git/HEAD": "" });
  expect(isAllowedCommand(command, ["git push", ""], cwd)).toBe(expected);
});
