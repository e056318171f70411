import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BuiltPkwn, isRunning, startPkwn, startWebServer } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { expectRefusal, json, output } from "./helpers.ts";

test("the daemon is started, described and stopped", async () => {
  const pkwn = new BuiltPkwn();
  expect(await pkwn.run(["daemon", "status"])).toMatchObject({ code: 1, stderr: "" });

  expect(await output(pkwn, "daemon", "start", "--detach")).toContain(pkwn.url);
  const { pid, url } = pkwn;
  expect(await json(pkwn, "daemon", "status", "--json")).toMatchObject({ running: true, pid, url });
  expectRefusal(await pkwn.run(["daemon"]), /Another pkwn daemon.*pkwn daemon stop/, 1);

  expect(await output(pkwn, "daemon", "stop")).toBe("The daemon has stopped.\n");
  await expect.poll(() => isRunning(pid)).toBe(false);
  expect(await output(pkwn, "daemon", "stop")).toBe("The daemon is not running.\n");
});

test("ten commands started together end up on one daemon", async () => {
  const pkwn = new BuiltPkwn();
  const starts = Array.from({ length: 10 }, () => output(pkwn, "daemon", "start", "--detach"));
  const answers = new Set(await Promise.all(starts));
  expect([...answers]).toEqual([expect.stringContaining(`pid ${pkwn.pid},`)]);
});

test("a command starts a new daemon after a crash, with a home given relative to its folder", async () => {
  const pkwn = await startPkwn();
  await pkwn.killDaemon();
  const options = { cwd: pkwn.env.HOME, env: { PKWN_HOME: ".pkwn" } };
  const { code, stdout } = await pkwn.run(
    ["run", "--backend", "mock", "--cwd", pkwn.cwd, "look around"],
    options,
  );
  expect([code, JSON.parse(stdout).type]).toEqual([0, "dev.pkwn.turn.done"]);
  expect(readFileSync(join(pkwn.home, "daemon.log"), "utf8")).toContain(pkwn.url);
});

test("a port held by another program is named, and that program never sees the key", async () => {
  const { port, requests } = await startWebServer((response) => response.end('{"status":"ok"}'));
  const pkwn = new BuiltPkwn({ config: { port } });

  expectRefusal(await pkwn.run(["status"]), new RegExp(`Another program holds port ${port}`), 1);
  expect(JSON.stringify(requests)).not.toContain(pkwn.apiKey);
});

test("a port held by another home's daemon is named", async () => {
  const other = await startPkwn();
  const pkwn = new BuiltPkwn({ config: { port: Number(new URL(other.url).port) } });
  expectRefusal(await pkwn.run(["status"]), new RegExp(`another home.*pid ${other.pid}`), 1);
});

test("an older daemon is mentioned, and still used", async () => {
  const pkwn = await startPkwn();
  const recorded = { pid: pkwn.pid, url: pkwn.url, version: "0.0.1" };
  writeFileSync(join(pkwn.home, "daemon.json"), JSON.stringify(recorded));
  expect(await pkwn.run(["status", "--json"])).toEqual({
    code: 0,
    stdout: "[]\n",
    stderr: expect.stringContaining("version 0.0.1, older than"),
  });
});
