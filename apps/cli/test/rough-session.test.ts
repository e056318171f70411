import { shell, startPkwn, startVendor, VENDOR_NAMES, writeFiles } from "@pkwn/testkit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { clientOf } from "./daemon-api.ts";

const ROUNDS = Number(process.env.ROUGH_SESSION_ROUNDS ?? 50);
const SEED = Number(process.env.ROUGH_SESSION_SEED ?? 1);

const LIST = { name: "list_files", input: {} };
const PNG = { mediaType: "image/png", data: "iVBORw0KGgo=" };

const ODD_REPLIES = [
  {},
  { text: " \n" },
  { reasoning: "Only a thought." },
  { reasoning: "A thought cut short", stop: "max_tokens" },
  { reasoning: "Hm.", text: "\n\n", toolCalls: [LIST] },
  { reasoning: "Hm.", text: "No.", stop: "refusal" },
  { reasoning: "Hm.", toolCalls: [LIST], stop: "refusal" },
  {
    reasoning: "Hm.",
    toolCalls: [LIST, { name: "shell", rawInput: '{"comm' }],
    stop: "max_tokens",
  },
  { reasoning: "Hm.", toolCalls: [{ name: "shell", rawInput: "[not json" }] },
  { reasoning: "Hm.", toolCalls: [{ name: "no.such tool", input: {} }] },
  {
    reasoning: "Hm.",
    toolCalls: [
      { ...LIST, id: "same" },
      { ...LIST, id: "same" },
    ],
  },
  { reasoning: "Hm.", toolCalls: [{ ...LIST, id: `functions.list:${"0".repeat(70)}` }] },
  { reasoning: "Hm.", toolCalls: [shell("true"), shell("printf '\\0\\355\\240\\200'; exit 1")] },
  { reasoning: ["Half \ud83e", "\udd8a"], text: ["Lone \ud83e"], toolCalls: [LIST] },
  { reasoning: "Hm.", text: "Cut off here", toolCalls: [LIST], cut: "arguments" },
  { reasoning: "Hm.", text: "Cut off here", truncate: "end" },
  { reasoning: "Hm.", text: "Failing now", fail: "server_error", failAt: "text" },
  { fail: "quota" },
];

const CHANGES = {
  nothing: () => {},
  vendor: ({ client, id, backend }) => client.sessions.update(id, { backend }),
  tools: ({ client, id, round }) =>
    client.sessions.update(id, { permission: round % 3 ? "full" : "safe" }),
  effort: ({ client, id, round }) =>
    client.sessions.update(id, { effort: round % 2 ? "max" : null }),
  instructions: ({ cwd, round }) => writeFiles(cwd, { "AGENTS.md": `Rule ${round}.` }),
  compaction: ({ client, id }) => client.turns.compact(id),
  undo: ({ client, id }) => client.sessions.undo(id),
};

const plannedRound = fc.record({
  replies: fc.array(fc.constantFrom(...ODD_REPLIES), { minLength: 1, maxLength: 3 }),
  change: fc.constantFrom("vendor", ...Object.keys(CHANGES)),
  backend: fc.constantFrom(...VENDOR_NAMES),
  message: fc.constantFrom({ text: "Go." }, { text: "Half \ud83e" }, { text: "", images: [PNG] }),
});

test(`no odd reply or change of settings breaks a session (seed ${SEED})`, async () => {
  let queue = [];
  const respond = () => queue.shift() ?? { reasoning: "Fine.", text: "Answered." };
  const vendors = await Promise.all(
    VENDOR_NAMES.map((name) => startVendor(name, { respond, records: false })),
  );
  const pkwn = await startPkwn({ vendors, config: { maxTurnRetries: 0 } });
  const { cwd } = pkwn;
  const client = clientOf(pkwn);
  const { id } = await client.sessions.create({ backend: "claude", cwd, permission: "full" });

  const rounds = await fc.sample(fc.noBias(plannedRound), { seed: SEED, numRuns: ROUNDS });
  for (const [round, { replies, change, backend, message }] of rounds.entries()) {
    queue = [...replies];
    await client.turns.send(id, message);
    queue = [];
    await CHANGES[change]({ client, id, cwd, round, backend });
    const { error, text } = await client.turns.send(id, { text: "And now?" });

    const story = `round ${round}: ${JSON.stringify({ replies, change })}`;
    const rejections = vendors.flatMap(({ name, rejections }) =>
      rejections.map((why) => `${name}: ${why}`),
    );
    expect(rejections, story).toEqual([]);
    expect(error ?? text, story).toBe("Answered.");
  }
});
