import * as fc from "fast-check";
import { expect, test } from "vitest";
import { wellFormedJson } from "../src/json.ts";
import { encodeBody } from "../src/request-body.ts";

test("a body is the same as if none had come before it, however the history has changed, until it is released", async () => {
  const entry = fc.constantFrom(
    { a: 1, b: ["é"] },
    { b: ["é"], a: 1 },
    { a: 1, b: ["é", "😀"] },
    { a: 1, b: undefined },
    { text: "half \ud83d" },
  );
  const body = fc.tuple(
    fc.constantFrom("one", "zwölf"),
    fc.array(entry, { maxLength: 4 }),
    fc.boolean(),
  );
  const property = fc.property(fc.array(body), (bodies) => {
    const firstMessage = {};
    const inFlight = [];
    for (const [system, messages, isAnswered] of bodies) {
      const sent = structuredClone({ system, messages });
      const { body, release } = encodeBody(sent, firstMessage);
      expect(body.toString()).toBe(wellFormedJson(sent));
      if (isAnswered) {
        release();
      } else {
        inFlight.push({ body, sent });
      }
    }
    for (const { body, sent } of inFlight) {
      expect(body.toString()).toBe(wellFormedJson(sent));
    }
  });
  await fc.assert(property, { seed: 22 });
});
