import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { pastePieces } from "../src/keys/compose.ts";
import { fixture } from "./fixture.ts";

const refused = (promise, code) => expect(promise).rejects.toMatchObject({ code });
const pasted = (text) => `\x1b[200~${text}\x1b[201~`;

describe("a send never approves a command", () => {
  test.for(["codex", "claude"])("not at %s's prompt, by either route", async (name, context) => {
    const t = await fixture(context, name);
    const { sessionId, turnId } = await t.send("hello");
    await t.ended({ sessionId, turnId });
    await t.typeAsPerson("RUN rm -rf precious");
    await t.reaches("approval");
    const before = t.keys();

    await refused(t.send("y"), "terminal_not_ready");
    await refused(t.act("respond", t.id, { text: "1" }), "no_question");
    await refused(t.act("new-thread", t.id), "terminal_not_ready");
    const message = await t.ended(t.sessions.send(sessionId, { text: "y" }));
    expect(message.error.code).toBe("terminal_not_ready");
    expect(t.keys()).toBe(before);
  });

  test("not when the prompt comes up between the paste and the Enter", async (context) => {
    const t = await fixture(context, "codex", { patienceMs: 1000 });
    await refused(t.send("AMBUSH"), "send_incomplete");
    await t.reaches("approval");
    expect(t.keys()).toBe(pasted("AMBUSH "));
    expect(t.approved()).toBe("");
  });
});

test("nothing is typed in copy mode, even if it begins after the look", async (context) => {
  const t = await fixture(context, "codex");
  const [pane] = await t.multiplexer.panes();
  t.tmux.run(["copy-mode", "-t", t.pane.id]);
  await refused(t.send("one\ntwo"), "terminal_blocked");
  await refused(pane.paste("one\ntwo"), "terminal_blocked");
  await refused(pane.press("Enter"), "terminal_blocked");
  expect(t.tmux.run(["list-buffers"])).toBe("");

  t.pane.press("q");
  t.tmux.run(["set-option", "-w", "-t", t.pane.id, "synchronize-panes", "on"]);
  await refused(t.send("one"), "terminal_blocked");
  expect(t.keys()).toBe("");
});

test("a cancel says that Codex's command may still finish", async (context) => {
  const t = await fixture(context, "codex");
  const { turnId } = await t.send("SLEEP 9");
  await t.reaches("working");
  expect(await t.act("cancel", turnId)).toMatchObject({
    result: { outcome: "cancelled" },
    notices: [expect.stringContaining("may still finish")],
  });
});

test("an Esc that Claude Code does not log still ends the turn", async (context) => {
  const t = await fixture(context, "claude");
  const receipt = await t.send("HANG on");
  await t.reaches("working");
  t.pane.press("Escape");
  expect(await t.ended(receipt)).toMatchObject({ outcome: "cancelled" });
  // The draft that came back is the person's now.
  await refused(t.send("next"), "terminal_not_ready");

  t.pane.press("C-c");
  await t.reaches("idle");
  await t.act("cancel", (await t.send("HANG again, and LAG")).turnId);
  expect(t.keys().endsWith("\x1b\x03")).toBe(true);
  await t.reaches("idle");
});

test("a task is pasted, never typed, and no ending swallows its one Enter", async (context) => {
  const t = await fixture(context, "codex");
  const tasks = ["see @note", "use $skill", "ends in \\"];
  for (const task of tasks) {
    expect((await t.ended(await t.send(task))).text).toBe(`Did ${task}`);
  }
  expect(t.keys()).toBe(tasks.map((task) => `${pasted(`${task} `)}\r`).join(""));
});

test("no paste is long enough for Claude Code to mark it as another's text", async () => {
  const part = fc.oneof(fc.constantFrom("\n", " ", "\t", "😀".repeat(700)), fc.string());
  await fc.assert(
    fc.property(fc.array(part, { maxLength: 60 }), (parts) => {
      const pieces = pastePieces(parts.join(""));
      expect(pieces.join("")).toBe(parts.join(""));
      for (const piece of pieces) {
        expect(piece.length).toBeLessThan(800);
        expect(piece.split("\n").length).toBeLessThan(4);
        expect(piece.isWellFormed()).toBe(true);
      }
    }),
    { seed: 1 },
  );
});

test("a long task is accepted though the log has its tabs and ends changed", async (context) => {
  const t = await fixture(context, "claude");
  const lines = Array.from({ length: 14 }, (_, line) => `line\t${line} of the task`);
  expect(await t.send(`  ${lines.join("\r\n")}\n\n`)).toMatchObject({ delivery: "accepted" });
});

test("no command and no control character is typed", async (context) => {
  const t = await fixture(context, "claude");
  for (const text of ["/permissions", " \n/clear", "!rm -rf precious"]) {
    await refused(t.send(text), "task_is_command");
  }
  await refused(t.send("a\x1b[201~\ry"), "invalid_request");
  expect(t.keys()).toBe("");
});

test.for(["codex", "claude"])("nothing is sent to a busy %s", async (name, context) => {
  const t = await fixture(context, name);
  const sends = await Promise.allSettled([t.send("HANG on"), t.send("HANG on")]);
  expect(sends.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  await t.reaches("working");
  await refused(t.send("more"), "terminal_not_ready");
  expect(t.keys()).toBe(`${pasted("HANG on ")}\r`);
});

test("a person who types during a send keeps the composer", async (context) => {
  const t = await fixture(context, "claude", { patienceMs: 1000 });
  await refused(t.send("MEDDLE"), "send_incomplete");
  await t.pane.waitFor("the person's words");
  expect(t.keys()).toBe(pasted("MEDDLE "));
});
