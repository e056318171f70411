import { existsSync } from "node:fs";
import { join } from "node:path";
import { BuiltPkwn, STALLED } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { expectRefusal, json, jsonLines, output, scripted, startRun } from "./helpers.ts";

test("a finished run can be listed, searched, read and counted", async () => {
  const { pkwn } = await scripted("The zebra_crossing is fine.");
  const { subject: id, data } = await json(pkwn, "run", "check \x1b[2Jit");
  const prefix = id.slice(0, 5);

  expect(await output(pkwn, "status")).toMatch(new RegExp(`${id} +done +claude:.* check`));
  expect(await output(pkwn, "sessions", "list")).not.toContain("\x1b");
  expect(await json(pkwn, "sessions", "list", "--origin", "tui", "--json")).toEqual([]);
  expect(await output(pkwn, "sessions", "search", "zebra_crossing")).toContain("«zebra_crossing»");
  expect(await output(pkwn, "transcript", prefix)).toContain(
    "> check ␛[2Jit\nThe zebra_crossing is fine.\n",
  );
  expect((await json(pkwn, "usage", prefix, "--json")).total).toEqual(data.usage);
  expect(await output(pkwn, "usage")).toMatch(/^BACKEND.*\nclaude .*\ntotal .*\n\nDAY/);

  const events = jsonLines(await output(pkwn, "transcript", prefix, "--json"));
  expect(events.at(-1).type).toBe("turn_ended");
  expect(jsonLines(await output(pkwn, "tail", prefix, "--after", "1"))).toEqual(events.slice(1));
});

test("list and search need no daemon, and start none", async () => {
  const fresh = new BuiltPkwn();
  expect(await json(fresh, "sessions", "list", "--json")).toEqual([]);

  const { pkwn } = await scripted("A zebra.");
  const { subject: id } = await json(pkwn, "run", "go");
  await pkwn.killDaemon();
  expect(await json(pkwn, "sessions", "list", "--json")).toMatchObject([{ id }]);
  expect(await json(pkwn, "sessions", "search", "zebra", "--json")).toMatchObject([
    { sessionId: id },
  ]);
  expectRefusal(await pkwn.run(["sessions", "list", "--limit", "0"]), /limit/);
  expect([fresh.pid, pkwn.pid]).toEqual([undefined, undefined]);
});

test.each([[["cancel"]], [["sessions", "stop"]]])(
  "tail follows a turn until %s ends it",
  async (command) => {
    const setup = await scripted(STALLED);
    const run = await startRun(setup, "go");
    const tail = setup.pkwn.spawn(["tail", run.id]);
    await expect.poll(() => tail.output.stdout).toContain("text_delta");

    expect(await output(setup.pkwn, ...command, run.id)).toBe(`Stopped ${run.id}.\n`);
    expect((await run.ended).code).toBe(130);
    expect(jsonLines((await tail.ended).stdout).at(-1)).toMatchObject({ outcome: "cancelled" });
  },
);

test("attach sends each line, and prints every event once before it ends", async () => {
  const { pkwn } = await scripted("One.", "Two.");
  const { id } = await pkwn.api("/v1/sessions", { json: { cwd: pkwn.cwd } });
  const { code, stdout } = await pkwn.run(["sessions", "attach", id], { stdin: "a\r\n\nb\u2028c" });
  const events = jsonLines(stdout);

  expect(code).toBe(0);
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  const turns = events.filter(({ type }) => type.startsWith("turn_"));
  expect(turns.map(({ text }) => text)).toEqual(["a", "One.", "b\u2028c", "Two."]);
});

test("fork, undo, compact, rm and prune change sessions", async () => {
  const write = { name: "write_file", input: { path: "new.txt", content: "x" } };
  const { pkwn } = await scripted(
    "Long. ".repeat(400),
    { toolCalls: [write] },
    "Wrote it.",
    "A summary.",
  );
  const { subject: id } = await json(pkwn, "run", "talk");
  await output(pkwn, "run", "--session", id, "write");

  const copy = (await output(pkwn, "sessions", "fork", id)).trim();
  expect(await output(pkwn, "transcript", copy)).toContain("Wrote it.");
  expect(await output(pkwn, "sessions", "undo", id)).toContain("Reverted new.txt");
  expect(existsSync(join(pkwn.cwd, "new.txt"))).toBe(false);
  expect(await output(pkwn, "sessions", "compact", copy)).toMatch(/^Compacted from \d+ to \d+/);

  expect(await output(pkwn, "sessions", "rm", copy)).toBe(`Deleted ${copy}.\n`);
  expect(await output(pkwn, "sessions", "prune", "--older-than", "1")).toBe(
    "Deleted 0 sessions.\n",
  );
  expect(await output(pkwn, "sessions", "prune", "--origin", "cli")).toBe("Deleted 1 session.\n");
  expect(await json(pkwn, "sessions", "list", "--json")).toEqual([]);
});
