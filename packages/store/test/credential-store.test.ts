import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scratchDir } from "@pkwn/testkit";
import { expect, onTestFinished, test } from "vitest";
import { CredentialStore } from "../src/index.ts";

function scratch() {
  const folder = scratchDir();
  const path = join(folder, "credentials.db");
  const open = () => {
    const store = new CredentialStore(path);
    onTestFinished(() => store.close());
    return store;
  };
  return { path, open, files: () => readdirSync(folder).map((name) => join(folder, name)) };
}

test("another connection sees a write at once, under its backend alone", () => {
  const { open } = scratch();
  const [writer, reader] = [open(), open()];
  expect(reader.of("claude").readApiKey()).toBeUndefined();

  writer.of("claude").writeApiKey("sk-one");

  expect(reader.of("claude").readApiKey()).toBe("sk-one");
  expect(reader.of("codex").readApiKey()).toBeUndefined();
});

test("every file is private, and none holds a secret that was removed", async () => {
  const { open, files } = scratch();
  const claude = open().of("claude");
  await claude.withLock(async () => claude.write({ refreshToken: "secret-token" }));
  claude.writeApiKey("secret-key");

  claude.remove();
  claude.removeApiKey();

  for (const file of files()) {
    expect(statSync(file).mode & 0o777, file).toBe(0o600);
    expect(readFileSync(file, "latin1"), file).not.toContain("secret-");
  }
});

test("the lock waits for its holder with the event loop free, and dies with that process", async () => {
  const { path, open } = scratch();
  const store = open();
  const holder = spawn(process.execPath, [
    "--input-type=module",
    "--eval",
    `import { CredentialStore } from ${JSON.stringify(new URL("../src/index.ts", import.meta.url))};
     await new CredentialStore(${JSON.stringify(path)}).of("codex").withLock(() => {
       console.log("held");
       return new Promise(() => process.stdin.resume());
     });`,
  ]);
  onTestFinished(() => holder.kill());
  await once(holder.stdout, "data");

  const order = [];
  const waiting = store.of("codex").withLock(async () => order.push("codex"));
  await store.of("claude").withLock(async () => order.push("claude"));
  await sleep(100);
  order.push("killed");
  holder.kill("SIGKILL");
  await waiting;

  expect(order).toEqual(["claude", "killed", "codex"]);
});
