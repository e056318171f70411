import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { BuiltPkwn, startVendor } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { output, scripted } from "./helpers.ts";

test("init writes a private config once, and key gives one key", async () => {
  const pkwn = new BuiltPkwn();
  const path = join(pkwn.home, "config.json");
  rmSync(pkwn.home, { recursive: true });

  expect(await output(pkwn, "init")).toBe(`Wrote ${path}.\n`);
  expect(JSON.parse(readFileSync(path, "utf8")).port).toBe(8787);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(await output(pkwn, "init")).toContain("already");
  expect(await output(pkwn, "key")).toBe(`${pkwn.apiKey}\n`);
});

test("help reaches a command of two words", async () => {
  expect(await output(new BuiltPkwn(), "help", "sessions", "undo")).toContain("--keep-files");
});

test("models lists those of the backends that are logged in", async () => {
  const { pkwn, vendor } = await scripted();
  const models = await output(pkwn, "models");
  expect(models).toContain(`claude:${vendor.model}`);
  expect(models).not.toContain("gemini:");
});

test("verify runs a turn with no daemon, and stores nothing", async () => {
  const replies = [{ toolCalls: [{ name: "list_files" }] }, "It is empty.", { fail: "bad_key" }];
  const pkwn = new BuiltPkwn({ vendors: [await startVendor("codex", { replies })] });

  expect(await output(pkwn, "verify", "codex", "look")).toMatch(
    /list_files.*It is empty\..*\nOK\n$/s,
  );
  expect(await pkwn.run(["verify", "codex", "look", pkwn.cwd])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/\nFAILED\n$/),
  });
  expect(existsSync(join(pkwn.home, "sessions.db"))).toBe(false);
  expect(pkwn.pid).toBeUndefined();
});
