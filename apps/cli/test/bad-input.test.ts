import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BuiltPkwn, PKWN_BIN, startPkwn } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { expectRefusal, json } from "./helpers.ts";

test.each([
  [["rnu"], /unknown command.*run\?/],
  [["run"], /missing required argument 'prompt'/],
  [["run", " "], /prompt is empty/],
  [["run", "--timeout", "5s", "go"], /--timeout.*whole number/],
  [["run", "--permission", "all", "go"], /safe, edit, full/],
  [["run", "--backend", "mock", "--agent", "codex", "go"], /cannot be used with/],
  [["daemon", "strat"], /unknown command.*start, status or stop/],
  [["sessions", "prune"], /--origin, --older-than/],
])("%j is refused before any daemon starts", async (args, cause) => {
  const pkwn = new BuiltPkwn();
  expectRefusal(await pkwn.run(args), cause);
  expect(pkwn.pid).toBeUndefined();
});

test.each([
  ["too large", "x".repeat(32 * 2 ** 20 + 1), /over 32 MiB/],
  ["not text", Buffer.from([0xff, 0xfe, 0x68, 0]), /not UTF-8/],
])("a prompt on stdin that is %s is refused", async (_, stdin, cause) => {
  expectRefusal(await new BuiltPkwn().run(["run", "-"], { stdin }), cause);
});

test("a malformed config is named, whichever command meets it", async () => {
  const pkwn = new BuiltPkwn();
  writeFileSync(join(pkwn.home, "config.json"), '{"port": ');
  for (const args of [["daemon"], ["run", "go"], ["key"], ["verify", "mock", "go"]]) {
    expectRefusal(await pkwn.run(args), /config\.json is not valid JSON.*Correct it/);
  }
});

test("what the daemon refuses is one line, and leaves no session behind", async () => {
  const pkwn = await startPkwn();
  for (const [args, cause] of [
    [["run", "--backend", "cluade", "go"], /"cluade".*claude/],
    [["run", "--backend", "mock", "--cwd", "gone", "go"], /\/gone/],
    [["dispatch", "--backend", "mock", "--notify-telegram", "42", "go"], /botToken/],
    [["verify", "cluade", "go"], /"cluade".*claude/],
    [["verify", "mock", "go", "gone"], /\/gone/],
    [["tail", "nothing"], /"nothing".*sessions list/],
    [["sessions", "rm", ""], /not an id/],
    [["usage", "--since", "monday"], /since/],
  ]) {
    expectRefusal(await pkwn.run(args), cause);
  }
  // It is within the limit until JSON escapes it.
  const stdin = '"'.repeat(17 * 2 ** 20);
  expectRefusal(await pkwn.run(["run", "--backend", "mock", "-"], { stdin }), /over 32 MiB/);
  expect(await json(pkwn, "sessions", "list", "--json")).toEqual([]);
});

test("a missing or wrong key is named, with the fix", async () => {
  const pkwn = await startPkwn();
  const noVendorKey = await pkwn.run(["run", "--backend", "claude", "--format", "text", "go"]);
  expectRefusal(noVendorKey, /ANTHROPIC_API_KEY/, 1);
  expectRefusal(await pkwn.run(["status"], { env: { PKWN_API_KEY: "wrong" } }), /pkwn key/, 1);
});

test("a home that is a file is named", async () => {
  const pkwn = new BuiltPkwn();
  const env = { PKWN_HOME: join(pkwn.home, "config.json") };
  expectRefusal(await pkwn.run(["status"], { env }), /config\.json as pkwn's home.*PKWN_HOME/, 1);
});

test.each([[["run", "go"]], [["chat"]]])("%j names a current folder that was deleted", (words) => {
  const { cwd, env } = new BuiltPkwn();
  const script = 'mkdir gone && cd gone && rmdir ../gone && exec "$@"';
  const args = ["-c", script, "sh", process.execPath, PKWN_BIN, ...words];
  const { status, ...output } = spawnSync("sh", args, { cwd, env, encoding: "utf8" });
  expectRefusal({ code: status, ...output }, /current folder no longer exists/);
});
