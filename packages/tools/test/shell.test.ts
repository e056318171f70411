import { existsSync } from "node:fs";
import { isRunning } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { withoutSecrets } from "../src/index.ts";
import { workspace } from "./workspace.ts";

test.each([
  ["echo 1; echo 2 >&2; echo 3 > /dev/stderr; echo 4", { output: "1\n2\n3\n4" }],
  ["cat; basename $PWD", { output: "project" }],
  ["printf '\\033[31mred\\033[0m'", { output: "red" }],
  ["true", { output: "[No output.]" }],
  ["echo no; exit 3", { output: "no\n[Exit code 3.]", isError: true }],
  ["kill -9 $$", { output: "[Killed by SIGKILL.]", isError: true }],
])("runs %s", async (command, expected) => {
  expect(await workspace().call("shell", { command })).toEqual(expected);
});

test("long output keeps its head and tail, as well-formed text", async () => {
  const command = "echo first; yes 😀 | head -n 500000; echo last.";
  const output = await workspace().output("shell", { command });
  expect(output).toMatch(/^first\n.*\[1470012 of 1500012 characters cut here\].*last\.$/s);
  expect(output.isWellFormed()).toBe(true);
});

test("a background job neither holds up the command nor outlives it", async () => {
  const pid = await workspace().output("shell", { command: "sleep 600 & echo $!" });
  expect(pid).toMatch(/^\d+$/);
  expect(isRunning(pid)).toBe(false);
});

test("an abort kills the whole command and keeps what it printed", async () => {
  const { call, path } = workspace();
  const abort = new AbortController();
  const command = "sleep 600 & echo $!; touch started; wait";
  const running = call("shell", { command }, { signal: abort.signal });
  await expect.poll(() => existsSync(path("started"))).toBe(true);
  abort.abort();
  const { output } = await running;
  expect(output).toMatch(/^\d+\n.*\[Stopped/s);
  expect(isRunning(output.split("\n")[0])).toBe(false);
});

test("a timeout is reported", async () => {
  const result = await workspace().call("shell", { command: "sleep 600", timeout_ms: 50 });
  expect(result).toEqual({ output: expect.stringContaining("after 50 ms"), isError: true });
});

test("withoutSecrets drops pkwn's and the vendors' keys only", () => {
  const kept = { PATH: "/bin", PKWN_HOME: "/h", PKWN_PROCESS_TAGS: "t", NPM_TOKEN: "n" };
  const secrets = [
    "PKWN_API_KEY",
    "PKWN_TELEGRAM_BOT_TOKEN",
    "PKWN_GEMINI_OAUTH_CLIENT_SECRET",
    "ANTHROPIC_API_KEY",
    "OPENAI_API_KEY",
    "GEMINI_API_KEY",
  ];
  const env = { ...kept, ...Object.fromEntries(secrets.map((name) => [name, "secret"])) };
  expect(withoutSecrets(env)).toEqual(kept);
});
