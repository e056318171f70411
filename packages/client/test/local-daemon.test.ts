import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@pkwn/protocol";
import { scratchDir, startWebServer } from "@pkwn/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { findDaemon, localDaemon, PkwnClient, UnreachableError } from "../src/index.ts";
import { json } from "./answers.ts";

function scratchHome(url) {
  const home = scratchDir();
  writeFileSync(join(home, "api-key"), "the-key\r\n");
  if (url) {
    const daemon = { pid: process.pid, url, version: "0.9.0" };
    writeFileSync(join(home, "daemon.json"), JSON.stringify(daemon));
  }
  return { PKWN_HOME: home };
}

test("the home's daemon is sent the key, and is mentioned once if it is older", async () => {
  const server = await startWebServer(json({ name: "pkwn", pid: process.pid }), json({ data: [] }));
  const notices = [];
  const env = scratchHome(server.url);
  const client = new PkwnClient(
    localDaemon({ env, version: "0.10.0", onNotice: (notice) => notices.push(notice) }),
  );
  await client.sessions.list();
  await client.sessions.list();
  const keys = server.requests.map(({ headers }) => headers.authorization);
  expect(keys).toEqual([undefined, "Bearer the-key", "Bearer the-key"]);
  expect(notices).toEqual([expect.stringContaining("0.9.0, older than 0.10.0")]);
});

test.each([
  ["another program", { status: "ok" }],
  ["another home's daemon", { name: "pkwn", pid: process.pid + 1 }],
])("%s on the recorded port is never sent the key", async (_, health) => {
  const server = await startWebServer(json(health));
  const client = new PkwnClient(localDaemon({ env: scratchHome(server.url) }), { reconnectMs: 0 });
  await expect(client.sessions.list()).rejects.toThrow(UnreachableError);
  expect(server.requests.map(({ url }) => url)).toEqual(["/healthz"]);
  expect(JSON.stringify(server.requests)).not.toContain("the-key");
});

test("a daemon that refuses to start has its cause shown", async () => {
  const error = { code: "invalid_config", message: "Bad port.", isBadInput: true };
  const command = [process.execPath, "-e", `process.send(${JSON.stringify({ error })})`];
  const located = localDaemon({ env: scratchHome(), command })(true);
  await expect(located).rejects.toEqual(new InputError("invalid_config", "Bad port."));
});

test.each([
  [[process.execPath, "-e", "process.exit(7)"], /exited \(7\).*daemon\.log/],
  [["/no/such/pkwn"], /could not be started.*ENOENT/],
])("a command that dies without a word is reported", async (command, message) => {
  await expect(localDaemon({ env: scratchHome(), command })(true)).rejects.toThrow(message);
});

test("a daemon that is there but silent is not taken for one that has stopped", async () => {
  const patience = new AbortController();
  const timeout = vi.spyOn(AbortSignal, "timeout").mockReturnValue(patience.signal);
  onTestFinished(() => timeout.mockRestore());
  const server = await startWebServer(() => patience.abort());
  await expect(findDaemon(scratchHome(server.url))).rejects.toMatchObject({
    code: "daemon_hung",
    message: expect.stringContaining(`kill -9 ${process.pid}`),
  });
});
