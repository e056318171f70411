import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ofType, shell, startPkwn, startVendor, writeFiles } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { clientOf, longSleep, storedEvents } from "./daemon-api.ts";

// The ways in which users of other agents have had a session broken for good.

const VENDORS = ["claude", "codex", "gemini"];
const LIST = { name: "list_files", input: {} };

async function startSession(...vendors) {
  const pkwn = await startPkwn({ vendors });
  const client = clientOf(pkwn);
  const { id } = await client.sessions.create({ backend: vendors[0].name, cwd: pkwn.cwd });

  async function expectAnswer(text, answer) {
    const result = await client.turns.send(id, { text });
    expect(vendors.flatMap(({ rejections }) => rejections)).toEqual([]);
    expect(result).toMatchObject({ outcome: "done", text: answer });
  }

  return { pkwn, client, id, expectAnswer };
}

function lastMessages(vendor) {
  return vendor.requests.at(-1).parsed.messages;
}

test.for(VENDORS)(
  "%s: a call stopped while its arguments stream is dropped whole",
  async (name) => {
    const partial = { text: "Writing.", toolCalls: [shell("touch ran")], stall: "arguments" };
    const vendor = await startVendor(name, { replies: [partial, "Fine."] });
    const { pkwn, client, id, expectAnswer } = await startSession(vendor);

    const { turnId } = await client.turns.enqueue(id, { text: "Go." });
    await expect
      .poll(async () => ofType(await storedEvents(client, id), "text_delta"))
      .not.toEqual([]);
    await client.sessions.stop(id);
    expect(await client.turns.result(id, turnId)).toMatchObject({ outcome: "cancelled" });
    await expect.poll(() => vendor.requests[0].aborted).toBe(true);

    await expectAnswer("Something else.", "Fine.");
    expect(vendor.requests[1].raw).not.toContain("touch");
    expect(existsSync(join(pkwn.cwd, "ran"))).toBe(false);
  },
);

test.for(VENDORS)(
  "%s: compaction inside a turn never parts a call from its result",
  async (name) => {
    const STEPS = 30;
    let steps = 0;
    const vendor = await startVendor(name, {
      contextTokens: 6000,
      respond({ tools }) {
        if (tools.length === 0) {
          return "Files were read.";
        }
        // Results of changing sizes put the ideal cut at every kind of place.
        const read = (limit) => ({ name: "read_file", input: { path: "a.txt", limit } });
        const toolCalls = [read(1 + ((steps * 7) % 50)), read(1 + ((steps * 13) % 30))];
        return steps++ < STEPS ? { reasoning: "Read on.", toolCalls } : "Read it all.";
      },
    });
    const { pkwn, client, id, expectAnswer } = await startSession(vendor);
    writeFiles(pkwn.cwd, { "a.txt": "A line of a file that fills the window.\n".repeat(50) });

    await expectAnswer("Read.", "Read it all.");

    const events = await storedEvents(client, id);
    expect(ofType(events, "compacted").length).toBeGreaterThan(1);
    expect(ofType(events, "tool_result")).toHaveLength(STEPS * 2);
    // A repair before the request could hide a bad cut behind a made-up result.
    const sent = vendor.requests.flatMap(({ parsed }) => parsed.messages);
    const results = sent.filter(({ role }) => role === "tool");
    expect(results.filter(({ output }) => !output.includes("A line of a file"))).toEqual([]);
  },
);

test.for(VENDORS)("%s: a kill during a shell call leaves a settled session", async (name) => {
  const sleeper = longSleep();
  const call = { reasoning: "Run it.", toolCalls: [shell(`echo once >> ran; ${sleeper.command}`)] };
  const vendor = await startVendor(name, { replies: [call, "Carried on."] });
  const { pkwn, client, id } = await startSession(vendor);
  await client.turns.enqueue(id, { text: "Go." });
  await expect
    .poll(sleeper.survivors)
    .toContainEqual(expect.objectContaining({ args: sleeper.command }));

  await pkwn.restartDaemon("SIGKILL");

  expect(await client.sessions.get(id)).toMatchObject({ status: "interrupted" });
  expect((await storedEvents(client, id)).slice(-2)).toMatchObject([
    { type: "tool_result", isError: true },
    { type: "turn_ended", outcome: "interrupted" },
  ]);
  await expect.poll(sleeper.survivors).toEqual([]);

  expect(await client.turns.resume(id)).toMatchObject({ outcome: "done", text: "Carried on." });
  expect(vendor.requests[1].parsed.toolResults[0].output).toMatch(/unknown/i);
  expect(readFileSync(join(pkwn.cwd, "ran"), "utf8")).toBe("once\n");
});

test("Gemini's reasoning never reaches Claude, and Claude's own comes back to it", async () => {
  const gemini = await startVendor("gemini", {
    replies: [{ reasoning: "Gemini thinks.", toolCalls: [LIST] }, "Listed.", "Back again."],
  });
  const claude = await startVendor("claude", {
    replies: [{ reasoning: "Claude thinks.", toolCalls: [LIST] }, "Listed again."],
  });
  const { client, id, expectAnswer } = await startSession(gemini, claude);
  await expectAnswer("List.", "Listed.");

  await client.sessions.update(id, { backend: "claude", effort: "high" });
  await expectAnswer("Again.", "Listed again.");
  expect(claude.requests[1].raw).not.toContain("Gemini thinks");
  const answers = lastMessages(claude).filter(({ role }) => role === "assistant");
  expect(answers.map(({ signatures }) => signatures.length)).toEqual([0, 0, 1]);

  await client.sessions.update(id, { backend: "gemini" });
  await expectAnswer("And back.", "Back again.");
  expect(gemini.requests[2].raw).not.toContain("Claude thinks");
});

test("a call made on one Gemini model goes to another with the placeholder", async () => {
  const gemini = await startVendor("gemini", {
    replies: [{ toolCalls: [LIST] }, "Listed.", { toolCalls: [LIST] }, "Listed again."],
  });
  const { client, id, expectAnswer } = await startSession(gemini);
  await expectAnswer("List.", "Listed.");

  await client.sessions.update(id, { model: "gemini-3.1-pro-preview" });
  await expectAnswer("Again.", "Listed again.");

  const { parsed, body } = gemini.requests.at(-1);
  expect(parsed.model).toBe("gemini-3.1-pro-preview");
  const calls = body.contents.flatMap(({ parts }) => parts).filter((part) => part.functionCall);
  expect(calls.map(({ thoughtSignature }) => thoughtSignature.startsWith("skip_"))).toEqual([
    true,
    false,
  ]);
});
