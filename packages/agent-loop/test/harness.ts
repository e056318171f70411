import { defineTool, NO_USAGE, userMessage } from "@pkwn/protocol";
import { ofType } from "@pkwn/testkit";
import { z } from "zod";
import { createLoopDriver, createMemoryLog } from "../src/index.ts";

export const call = (id, name = "echo", input = { text: id }) => ({
  type: "tool_call",
  id,
  name,
  input,
});
export const text = (words) => ({ type: "text", text: words });
export const assistant = (...content) => ({ role: "assistant", content });
export const result = (callId, output) => ({
  role: "tool",
  callId,
  name: "echo",
  output,
  isError: false,
});

export function reply(content, extra = {}) {
  const stopReason = content.some(({ type }) => type === "tool_call") ? "tool_calls" : "end";
  return { message: assistant(...content), stopReason, usage: NO_USAGE, ...extra };
}

export function tool(name, prepare, permission = "safe") {
  const input = z.object({ text: z.string() });
  return defineTool({ name, description: name, permission, input, prepare });
}

export const echo = tool("echo", (input) => ({ run: async () => ({ output: input.text }) }));

/** Answers with a function, or with a list of replies, errors and functions, one per request. */
export function fakeAdapter(script, contextTokens = 200_000) {
  const requests = [];
  return {
    requests,
    defaultModel: "m",
    describeModel: (id) => ({ id, contextTokens, maxOutputTokens: 1000 }),
    async complete(request, options) {
      const next = Array.isArray(script) ? script[requests.length] : script;
      requests.push(request);
      if (next instanceof Error) {
        throw next;
      }
      return typeof next === "function" ? next(request, options) : next;
    },
  };
}

export function makeTurn({ history = [userMessage("go")], approve, log: overrides, ...rest } = {}) {
  const events = [];
  const commits = [];
  const abort = new AbortController();
  const memory = createMemoryLog({ history, approve, onEvent: (event) => events.push(event) });
  function append(entry) {
    commits.push(entry);
    memory.append(entry);
  }
  const log = { ...memory, append, commit: async (entry) => append(entry), ...overrides };
  const ids = { sessionId: "s", turnId: "t", cwd: "/", permission: "edit", model: "m" };
  const turn = { ...ids, system: "system", tools: [echo], signal: abort.signal, log, ...rest };
  return { turn, log, events, commits, abort, ofType: (type) => ofType(events, type) };
}

export function makeDriver(adapter, options = {}) {
  const sleeps = [];
  const clock = { now: () => 0, sleep: async (delayMs) => void sleeps.push(delayMs) };
  return { driver: createLoopDriver({ adapter, clock, random: () => 0.5, ...options }), sleeps };
}
