import { pendingCalls } from "@pkwn/protocol";
import { untilAborted } from "@pkwn/testkit";
import { expect, it, onTestFinished, vi } from "vitest";
import { runToolCalls } from "../src/index.ts";
import { assistant, call, echo, makeTurn, tool } from "./harness.ts";

const guarded = (run) =>
  tool("guarded", () => ({ needsApproval: "It deletes data.", run }), "edit");

it("starts calls in order, overlaps them, and commits each result as it comes", async () => {
  const started = [];
  const gate = Promise.withResolvers();
  const work = tool("work", async ({ text }) => {
    await (text === "slow" && new Promise(setImmediate));
    async function run() {
      started.push(text);
      await (text === "slow" && gate.promise);
      return { output: text };
    }
    return { run };
  });
  const { turn, commits } = makeTurn({ tools: [work] });
  const running = runToolCalls(turn, [call("slow", "work"), call("quick", "work")]);
  await expect.poll(() => commits.length).toBe(2);
  expect(started).toEqual(["slow", "quick"]);
  expect(commits).toMatchObject([
    { startedCalls: ["slow", "quick"], events: [{ type: "tool_call" }, { type: "tool_call" }] },
    { messages: [{ callId: "quick" }], events: [{ type: "tool_result", id: "quick" }] },
  ]);
  gate.resolve();
  expect((await running).map(({ callId }) => callId)).toEqual(["slow", "quick"]);
});

it("snapshots, then commits the start, then runs a changing tool; a safe one needs no snapshot", async () => {
  const order = [];
  const later = (what) => new Promise(setImmediate).then(() => order.push(what));
  const run = async () => ({ output: String(order.push("run")) });
  const { turn } = makeTurn({
    tools: [echo, tool("write", () => ({ run }), "edit")],
    log: {
      beforeChange: () => later("snapshot"),
      commit: () => later("start"),
      append: () => order.push("result"),
    },
  });
  await runToolCalls(turn, [call("a")]);
  await runToolCalls(turn, [call("b", "write")]);
  expect(order).toEqual(["start", "result", "snapshot", "start", "run", "result"]);
});

it("runs nothing whose start could not be stored", async () => {
  const run = vi.fn();
  const commit = () => Promise.reject(new Error("disk full"));
  const { turn } = makeTurn({ tools: [tool("echo", () => ({ run }))], log: { commit } });
  await expect(runToolCalls(turn, [call("a")])).rejects.toThrow("disk full");
  expect(run).not.toHaveBeenCalled();
});

it.each([
  [{ ...call("a"), fault: "cut_off" }, "length limit"],
  [{ ...call("a"), fault: "bad_json" }, "valid JSON"],
  [call("a", "nope"), "no tool named nope here. The tools are: echo."],
  [call("a", "echo", { text: 1 }), "Bad arguments for echo: text"],
])("answers a call that cannot run with an error: %j", async (bad, words) => {
  const { turn, commits, events } = makeTurn();
  const results = await runToolCalls(turn, [bad]);
  expect(results).toMatchObject([{ isError: true, output: expect.stringContaining(words) }]);
  expect(events.map(({ type }) => type)).toEqual(["tool_call", "tool_result"]);
  expect(commits.some((entry) => entry.startedCalls)).toBe(false);
});

it("reports a throw, mends lone surrogates, and shows a diff only to people", async () => {
  const tools = [
    tool("throws", () => ({ run: () => Promise.reject(new Error("no such file")) })),
    tool("edits", () => ({ run: async () => ({ output: "a\ud83d", diff: "+a" }) })),
  ];
  const { turn, ofType } = makeTurn({ tools });
  const [thrown, edited] = await runToolCalls(turn, [call("a", "throws"), call("b", "edits")]);
  expect(thrown).toMatchObject({ isError: true, output: "no such file" });
  expect(edited).toEqual({
    role: "tool",
    callId: "b",
    name: "edits",
    output: "a\ufffd",
    isError: false,
  });
  expect(ofType("tool_result").find(({ id }) => id === "b").diff).toBe("+a");
});

it.each([
  ["allow", "ran"],
  ["deny", "It deletes data."],
])("lets other calls finish while one waits for %s", async (decision, words) => {
  const answer = Promise.withResolvers();
  const tools = [echo, guarded(async () => ({ output: "ran" }))];
  const { turn, events } = makeTurn({ tools, approve: () => answer.promise });
  const running = runToolCalls(turn, [call("a", "guarded"), call("b")]);
  await expect.poll(() => events.map(({ id }) => id)).toEqual(["b", "b"]);
  answer.resolve(decision);
  expect((await running)[0].output).toContain(words);
  expect(events.map(({ id }) => id)).toEqual(["b", "b", "a", "a"]);
});

it("closes running calls on abort, and leaves one that awaits approval for after the restart", async () => {
  const run = vi.fn(async () => ({ output: "ran" }));
  const waits = tool("waits", (_, { signal }) => ({ run: () => untilAborted(signal) }));
  const calls = [call("a", "guarded"), call("b", "waits")];
  const tools = [guarded(run), waits];
  const approve = () => untilAborted(first.abort.signal);
  const first = makeTurn({ tools, history: [assistant(...calls)], approve });
  const running = runToolCalls(first.turn, calls);
  await expect.poll(() => first.events.length).toBe(1);
  first.abort.abort(new Error("parked"));
  await expect(running).rejects.toThrow("parked");
  expect(first.events.at(-1)).toMatchObject({ id: "b", isError: true });

  const second = makeTurn({ tools, history: first.log.history(), approve: () => "allow" });
  await runToolCalls(second.turn, pendingCalls(second.log.history()));
  expect([...first.events, ...second.events].map(({ id }) => id)).toEqual(["b", "b", "a", "a"]);
  expect(run).toHaveBeenCalledOnce();
});

it("closes a call without running it when the abort comes during the snapshot", async () => {
  const run = vi.fn();
  const { turn, abort } = makeTurn({
    tools: [tool("write", () => ({ run }), "edit")],
    log: { beforeChange: async () => abort.abort() },
  });
  const results = await runToolCalls(turn, [call("a", "write")]);
  expect(results).toMatchObject([{ output: "Not run: the turn was stopped." }]);
  expect(run).not.toHaveBeenCalled();
});

it.each(["prepare", "run"])("gives up on a tool that ignores a stop in %s", async (stage) => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const reached = Promise.withResolvers();
  const hang = () => new Promise(() => reached.resolve());
  const deaf = tool("deaf", stage === "prepare" ? hang : () => ({ run: hang }));
  const { turn, abort } = makeTurn({ tools: [deaf] });
  const running = runToolCalls(turn, [call("a", "deaf"), call("b", "deaf")]);
  await reached.promise;
  abort.abort();
  await vi.runAllTimersAsync();
  const stopped = { isError: true, output: expect.stringContaining("stopped") };
  expect(await running).toMatchObject([stopped, stopped]);
});
