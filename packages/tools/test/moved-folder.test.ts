import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, renameSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { needsProgram, scratchDir } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { openJail } from "../src/index.ts";
import { sandboxed } from "./sandboxed.ts";
import { workspace } from "./workspace.ts";

/** Gives the folder that the link leads to. */
function swapForLink(folder) {
  const outside = scratchDir({ "theirs.txt": "theirs" });
  renameSync(folder, `${folder}.old`);
  symlinkSync(relative(dirname(folder), outside), folder);
  return outside;
}

test.each([
  ["read_file", { path: "theirs.txt" }],
  ["grep", { pattern: "theirs" }],
  ["write_file", { path: "new.txt", content: "" }],
  ["shell", { command: "touch new.txt" }],
])("%s does not follow a link that took the folder's place", async (name, input) => {
  const { cwd, call } = workspace();
  const outside = swapForLink(cwd);

  await expect(call(name, input)).rejects.toMatchObject({ code: "cwd_moved" });
  expect(readdirSync(outside)).toEqual(["theirs.txt"]);
});

test("a sandbox runs nothing if the swap comes just before it starts", async (context) => {
  const { home, sandbox, sh } = sandboxed(context);
  const cwd = join(home, "it's $mine/app");
  mkdirSync(cwd, { recursive: true });
  expect(await sh("touch ok.txt && ls", cwd)).toEqual({ output: "ok.txt" });

  const { argv, env, release } = await sandbox.confine("touch new.txt", cwd);
  const outside = join(swapForLink(dirname(cwd)), "app");
  mkdirSync(outside);
  const { status } = spawnSync(argv[0], argv.slice(1), { cwd, env, stdio: "ignore" });
  release();

  expect(status).toBe(1);
  expect(readdirSync(outside)).toEqual([]);
});

test.for([true, false])("nor does a jail, where mayEdit is %s", async (mayEdit, context) => {
  needsProgram(context, "bwrap");
  const cwd = join(scratchDir(), "it's $mine/app");
  mkdirSync(cwd, { recursive: true });
  const paths = { writablePaths: [], protectedPaths: [], ownPaths: [], readOnlyPaths: [] };
  const { argv } = await openJail({ cwd, mayEdit, givenPaths: [], ...paths });
  const run = () => spawnSync(argv[0], [...argv.slice(1), "echo", "$ran"], { encoding: "utf8" });
  expect(run()).toMatchObject({ status: 0, stdout: "$ran\n" });

  mkdirSync(join(swapForLink(dirname(cwd)), "app"));
  expect(run()).toMatchObject({ status: 1, stdout: "", stderr: expect.stringMatching(/moved/) });
});
