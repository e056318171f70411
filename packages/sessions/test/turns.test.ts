import { mkdirSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "@pkwn/protocol";
import { untilAborted } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { call, fixture, USAGE } from "./fixture.ts";

const hang = ({ signal }) => untilAborted(signal);

test("a turn's events are numbered without gaps, and its result sums its usage", async () => {
  const home = await fixture();
  const id = home.create();
  home.models.a.replies.push([call("1", "read")], "All done");

  const result = await home.ask(id, "  Fix the\nbug ");

  expect(result).toMatchObject({ outcome: "done", text: "All done", usage: { inputTokens: 20 } });
  expect(home.sessions.events(id).map(({ seq, type }) => `${seq} ${type}`)).toEqual([
    "1 turn_started",
    "2 usage",
    "3 tool_call",
    "4 tool_result",
    "5 text_delta",
    "6 usage",
    "7 turn_ended",
  ]);
  expect(home.events(id, "turn_started")[0]).toMatchObject({ backend: "a", model: "a-1" });
  expect(home.sessions.get(id)).toMatchObject({ title: "Fix the bug", status: "idle", lastSeq: 7 });
});

test("a stream's first delta is stored alone and later ones are merged", async () => {
  const home = await fixture();
  const id = home.create();
  home.models.a.replies.push(({ onDelta }) => {
    onDelta({ type: "reasoning_delta", text: "hm" });
    for (const text of "abcd") {
      onDelta({ type: "text_delta", text });
    }
    return "abcd";
  });

  await home.ask(id, "go");

  expect(home.events(id, "text_delta").map((event) => event.text)).toEqual(["a", "bcd"]);
});

test("messages sent together take their turns in order", async () => {
  const home = await fixture();
  const id = home.create();

  const results = await Promise.all(["1", "2", "3"].map((text) => home.ask(id, text)));

  expect(results.map((result) => result.text)).toEqual(["echo 1", "echo 2", "echo 3"]);
  expect(home.sessions.history(id).map(textOf).join()).toBe("1,echo 1,2,echo 2,3,echo 3");
});

test("a follower that joins late misses nothing, sees nothing twice, and ends with the session", async () => {
  const home = await fixture();
  const id = home.create();
  await home.ask(id, "one");
  const following = Array.fromAsync(home.sessions.follow(id, 2));

  await home.ask(id, "two");
  const stored = home.sessions.events(id, { after: 2 });
  await home.sessions.delete(id);

  expect((await following).flat()).toEqual(stored);
});

test("following a queued turn gives only its own events", async () => {
  const home = await fixture();
  const id = home.create();
  home.send(id, "first");
  const second = home.send(id, "second");

  const events = (await Array.fromAsync(home.sessions.followTurn(second))).flat();

  expect(events.map((event) => event.text)).toEqual([
    "second",
    "echo second",
    undefined,
    "echo second",
  ]);
});

test("a repeated idempotency key never starts a second turn, also after a restart", async () => {
  const home = await fixture();
  const id = home.create();
  const send = (text) => home.sessions.send(id, { text }, { idempotencyKey: "k" });

  const first = send("hello");
  expect(send("hello")).toEqual(first);
  await home.sessions.result(first);
  await home.restart();

  expect(await home.sessions.result(send("hello"))).toMatchObject({ text: "echo hello" });
  expect(() => send("another")).toThrow(/already used for a different message/);
  expect(home.models.a.requests).toHaveLength(1);
});

test("stop ends the running turn and the queue goes on", async () => {
  const home = await fixture();
  const id = home.create();
  home.models.a.replies.push([call("1", "hang")]);
  const first = home.ask(id, "first");
  const second = home.ask(id, "second");
  await home.hasRun("1");

  expect(await home.sessions.stop(id)).toBe(true);

  expect((await first).outcome).toBe("cancelled");
  expect((await second).text).toBe("echo second");
  expect(await home.sessions.stop(id)).toBe(false);
});

test("a queued turn that is stopped never reaches the model or the history", async () => {
  const home = await fixture();
  const id = home.create();
  home.models.a.replies.push(hang);
  home.send(id, "first");
  const unwanted = home.send(id, "unwanted");
  const wanted = home.ask(id, "wanted");
  await expect.poll(() => home.models.a.requests).toHaveLength(1);

  expect(await home.sessions.stop(id, { turnId: unwanted.turnId })).toBe(false);
  await home.sessions.stop(id);
  await wanted;

  expect(home.events(id, "turn_ended").map((event) => event.outcome)).toEqual([
    "cancelled",
    "cancelled",
    "done",
  ]);
  expect(home.sessions.history(id).map(textOf)).not.toContain("unwanted");
});

test("a turn past its timeout says so, and can be resumed", async () => {
  const home = await fixture();
  const id = home.create();
  home.models.a.replies.push(hang);

  expect(await home.ask(id, "go", { timeoutMs: 1 })).toMatchObject({
    outcome: "timeout",
    error: { code: "timeout" },
  });

  home.models.a.replies.length = 0;
  const resumed = await home.sessions.result(home.sessions.resume(id, { timeoutMs: 0 }));
  expect(resumed.text).toBe("echo go");
  expect(() => home.sessions.resume(id)).toThrow(/no unfinished turn/);
});

test("a tier is offered only its own tools", async () => {
  const home = await fixture();
  await home.ask(home.create({ permission: "safe" }), "go");
  expect(home.models.a.requests[0].tools.map((tool) => tool.name)).toEqual(["read", "hang"]);
});

test("a deleted folder is named", async () => {
  const home = await fixture();
  const cwd = join(home.cwd, "project");
  mkdirSync(cwd);
  const id = home.create({ cwd });
  rmdirSync(cwd);
  expect(() => home.send(id, "go")).toThrow(`The folder ${cwd} does not exist`);
});

test("a driver that cannot be had ends the turn with its reason", async () => {
  const home = await fixture();
  const id = home.create({ backend: "nologin" });
  expect((await home.ask(id, "go")).error).toEqual({
    code: "no_login",
    message: "nologin has no login.",
  });
  expect(home.types(id)).toEqual(["turn_started", "turn_ended"]);
});

test.each([
  [{}, { backend: "a" }],
  [{ model: "b:big" }, { backend: "b", model: "big" }],
  [
    { backend: "b", model: "qwen:8b" },
    { backend: "b", model: "qwen:8b" },
  ],
  [{ backend: "c:x" }, { backend: "c", model: "x" }],
])("the target %j", async (asked, chosen) => {
  const home = await fixture();
  const { backend, model } = home.sessions.get(home.create(asked));
  expect({ backend, model }).toEqual(chosen);
});

test.each([
  [{ backend: "zzz" }, /Unknown backend "zzz". Use one of: a, b/],
  [{ fallback: ["zzz:1"] }, /Unknown backend "zzz"/],
  [{ backend: "a", model: "b:big" }, /not of the backend a/],
  [{ cwd: "here" }, /relative/],
])("the settings %j are refused", async (asked, message) => {
  const home = await fixture();
  expect(() => home.create(asked)).toThrow(message);
});

test("changing the backend drops the old model and keeps the history", async () => {
  const home = await fixture();
  const id = home.create({ model: "a:big", effort: "high" });
  await home.ask(id, "one");

  const changed = home.sessions.update(id, { backend: "b", effort: null });
  await home.ask(id, "two");

  expect([changed.model, changed.effort]).toEqual([undefined, undefined]);
  expect(home.models.b.requests[0].messages.map(textOf)).toEqual(["one", "echo one", "two"]);
});

test("usage counts a session's children, and outlives pruning", async () => {
  const home = await fixture();
  const parent = home.create({ origin: "cli" });
  const child = home.sessions.create({ cwd: home.cwd, backend: "b" }, parent).id;
  const other = home.create();
  await Promise.all([parent, child, other].map((id) => home.ask(id, "go")));

  expect(home.sessions.usage({ sessionId: parent }).byBackend).toEqual([
    { backend: "a", ...USAGE },
    { backend: "b", ...USAGE },
  ]);
  expect(await home.sessions.prune({ origin: "cli", olderThanDays: 1 })).toBe(0);
  expect(await home.sessions.prune({ origin: "cli" })).toBe(2);
  expect(home.sessions.list().data.map((session) => session.id)).toEqual([other]);
  expect(home.sessions.usage().total.inputTokens).toBe(30);
});

test("deleting a session stops its turn and tells those who wait in its queue", async () => {
  const home = await fixture();
  const id = home.create();
  home.models.a.replies.push([call("1", "hang")]);
  const running = home.ask(id, "first");
  const queued = home.ask(id, "second").catch((error) => error.code);
  await home.hasRun("1");

  await home.sessions.delete(id);

  expect((await running).outcome).toBe("cancelled");
  expect(await queued).toBe("session_not_found");
  expect(home.errors).toEqual([]);
});
