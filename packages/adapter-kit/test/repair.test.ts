import { userMessage } from "@pkwn/protocol";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { repairHistory } from "../src/repair.ts";

const ORIGIN = { backend: "claude", route: "api-key", model: "m" };

const call = (id) => ({ type: "tool_call", id, name: "read", input: {} });
const signed = { type: "reasoning", text: "hm", vendor: { signature: "s" } };
const id = fc.constantFrom("a", "b", "not portable");

const edit = fc.oneof(
  fc.constantFrom("hello", " ").map((text) => (history) => [...history, userMessage(text)]),
  id.map((callId) => (history) => [...history, { role: "tool", callId, name: "read", output: "" }]),
  id.map((callId) => (history) => [...history, { role: "assistant", content: [call(callId)] }]),
  id.map((callId) => (history, prefix) => [
    ...history,
    { role: "assistant", content: [signed, call(callId)], origin: { ...ORIGIN, prefix } },
  ]),
  fc.nat(3).map((count) => (history) => history.slice(0, Math.max(history.length - count, 1))),
  fc.nat(5).map((index) => (history) => history.toSpliced(index + 1, 1, userMessage("edited"))),
);
const system = fc.oneof({ arbitrary: fc.constant("one"), weight: 8 }, fc.constant("two"));

test("a repair is the same as if none had come before it, however the history has changed", async () => {
  const requests = fc.array(fc.tuple(edit, system), { minLength: 20, maxLength: 20 });
  const property = fc.property(requests, (changes) => {
    let history = [userMessage("first")];
    let prefix = "";
    const answers = [];
    for (const [change, system] of changes) {
      history = change(history, prefix);
      const target = { ...ORIGIN, system, tools: [] };
      const repaired = repairHistory(history, target);
      answers.push([repaired, repairHistory(structuredClone(history), target)]);
      prefix = repaired.prefix;
    }
    for (const [continued, fresh] of answers) {
      expect(continued).toEqual(fresh);
    }
  });
  await fc.assert(property, { seed: 22, numRuns: 60 });
});
