import { untilAborted } from "@pkwn/testkit";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { call, fixture } from "./fixture.ts";

test("after a crash, a begun call is closed, the queue is kept, and resume carries on", async () => {
  const home = await fixture();
  const id = home.create();
  home.models.a.replies.push([call("quick", "read"), call("slow", "hang")], "Recovered");
  home.send(id, "first");
  const queued = home.send(id, "second");
  await expect.poll(() => home.events(id, "tool_result")).toHaveLength(1);

  await home.crash();

  expect(home.sessions.get(id)).toMatchObject({ status: "interrupted", queued: 1 });
  expect(home.sessions.events(id).slice(-2)).toMatchObject([
    { type: "tool_result", id: "slow", output: expect.stringContaining("Outcome unknown") },
    { type: "turn_ended", outcome: "interrupted" },
  ]);
  expect((await home.sessions.result(home.sessions.resume(id))).text).toBe("Recovered");
  expect((await home.sessions.result(queued)).text).toBe("echo second");
  expect(home.ran).toEqual(["quick", "slow"]);
});

test("a call that never began runs on resume", async () => {
  const snapshots = { capture: () => new Promise(() => {}) };
  const home = await fixture();
  await home.restart({ snapshots });
  const id = home.create();
  home.models.a.replies.push([call("1", "write")]);
  home.send(id, "go");
  await expect.poll(() => home.types(id)).toContain("usage");

  await home.crash();
  expect(home.ran).toEqual([]);

  expect((await home.sessions.result(home.sessions.resume(id))).text).toBe("echo write ok");
  expect(home.ran).toEqual(["1"]);
});

test("a message that was stored but never started runs after a crash", async () => {
  const home = await fixture();
  const drivers = { backends: ["a"], defaultBackend: () => "a" };
  await home.restart({ drivers: { ...drivers, driverFor: () => new Promise(() => {}) } });
  const receipt = home.send(home.create(), "hello");

  await home.crash();

  expect((await home.sessions.result(receipt)).text).toBe("echo hello");
});

test("autoResume gives up after three tries in a row", async () => {
  const home = await fixture({ autoResume: true });
  const id = home.create();
  home.models.a.replies.push(...["1", "2", "3", "4"].map((callId) => [call(callId, "hang")]));
  home.send(id, "go");

  for (const callId of ["1", "2", "3", "4"]) {
    await home.hasRun(callId);
    await home.crash();
  }

  expect(home.sessions.get(id).status).toBe("interrupted");
  expect(home.events(id, "turn_started")).toHaveLength(4);
  expect(home.events(id, "turn_ended")).toHaveLength(4);
});

test("closing interrupts the running turn and leaves the queue stored", async () => {
  const home = await fixture();
  const id = home.create();
  home.models.a.replies.push([call("1", "hang")]);
  const running = home.ask(id, "first");
  const queued = home.ask(id, "second").catch((error) => error.code);
  await home.hasRun("1");
  const following = Array.fromAsync(home.sessions.follow(id, 0));

  await home.restart();

  expect((await running).outcome).toBe("interrupted");
  expect(await queued).toBe("shutting_down");
  expect((await following).flat().at(-1).type).toBe("turn_ended");
  expect(home.sessions.get(id)).toMatchObject({ status: "interrupted", queued: 1 });
  expect((await home.ask(id, "third")).text).toBe("echo third");
  expect(home.events(id, "turn_started").map((event) => event.text)).toEqual([
    "first",
    "second",
    "third",
  ]);
});

test("a locked database fails the turn, shows nothing unstored, and works again after", async () => {
  const home = await fixture();
  const id = home.create();
  const intruder = new Sqlite(home.path);
  home.models.a.replies.push(({ onDelta, signal }) => {
    intruder.exec("BEGIN IMMEDIATE");
    onDelta({ type: "text_delta", text: "never stored" });
    return untilAborted(signal);
  });

  const receipt = home.send(id, "go");
  const shown = (await Array.fromAsync(home.sessions.followTurn(receipt))).flat();

  expect(shown.map((event) => event.type)).toEqual(["turn_started"]);
  expect((await home.sessions.result(receipt)).error.code).toBe("storage_locked");
  intruder.close();
  expect((await home.ask(id, "again")).text).toBe("echo again");
  expect(home.events(id, "turn_ended").map((event) => event.outcome)).toEqual(["error", "done"]);
});
