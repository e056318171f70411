import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ofType, shell, startPkwn, startVendor } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { clientOf, storedEvents } from "./daemon-api.ts";

function signsIn(name) {
  return { reasoning: `${name} thinks.`, toolCalls: [shell(`echo ${name} | tee -a ran`)] };
}

test("one turn starts on claude, fails over to codex and then to gemini, and finishes", async () => {
  const claude = await startVendor("claude", { replies: [signsIn("claude"), { fail: "quota" }] });
  const codex = await startVendor("codex", {
    replies: [signsIn("codex"), { text: "Half a thought", fail: "quota", failAt: "text" }],
  });
  const gemini = await startVendor("gemini", { replies: [signsIn("gemini"), "All done."] });
  const vendors = [claude, codex, gemini];
  const pkwn = await startPkwn({ vendors, config: { fallback: ["codex", "gemini"] } });
  const client = clientOf(pkwn);
  const { id } = await client.sessions.create({ backend: "claude", cwd: pkwn.cwd });

  const result = await client.turns.send(id, { text: "Go." });

  expect(vendors.flatMap(({ rejections }) => rejections)).toEqual([]);
  expect(result).toMatchObject({ outcome: "done", text: "All done." });
  expect(readFileSync(join(pkwn.cwd, "ran"), "utf8")).toBe("claude\ncodex\ngemini\n");
  const events = await storedEvents(client, id);
  expect(ofType(events, "turn_ended")).toHaveLength(1);
  expect(ofType(events, "backend_switched")).toMatchObject([
    { from: `claude:${claude.model}`, to: `codex:${codex.model}` },
    { from: `codex:${codex.model}`, to: `gemini:${gemini.model}` },
  ]);

  const { raw, parsed } = gemini.requests.at(-1);
  const results = parsed.messages.filter(({ role }) => role === "tool");
  expect(results.map(({ output }) => output.trim())).toEqual(["claude", "codex", "gemini"]);
  expect(raw).not.toMatch(/claude thinks|codex thinks|Half a thought/);

  // The spent backends are not asked again.
  gemini.enqueue("Still here.");
  expect(await client.turns.send(id, { text: "More." })).toMatchObject({ text: "Still here." });
  expect([claude.requests.length, codex.requests.length]).toEqual([2, 2]);
});
