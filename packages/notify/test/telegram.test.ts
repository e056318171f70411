import { eventNotification, NO_USAGE, turnCloudEvent } from "@pkwn/protocol";
import { taggedSession } from "@pkwn/telegram-format";
import { startTelegram } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { telegramSender } from "../src/index.ts";

const TIME = "2026-01-01T00:00:00Z";
const TURN = { sessionId: "s-1", turnId: "t-1" };

const ended = (fields) =>
  turnCloudEvent({ ...TURN, outcome: "done", usage: NO_USAGE, wallMs: 2000, ...fields }, TIME);

async function setUp() {
  const telegram = await startTelegram();
  const sender = telegramSender({ ...telegram.config, titleOf: () => "Nightly <tests>" });
  const send = (notification, chatId = 42) =>
    sender.send(
      { kind: "telegram", chatId },
      { ...notification, subscriptionid: "sub", sequence: 1 },
      new AbortController().signal,
    );
  return { telegram, chat: telegram.chat(42), send };
}

test("a report gives the turn's notices", async () => {
  const { chat, send } = await setUp();
  await send(ended({ text: "Fixed", notices: [{ code: "a", message: "It had no <sandbox>." }] }));
  expect(chat.texts[0]).toContain("ℹ️ It had no <sandbox>.\n");
});

test("a long report that is cut off halfway goes on where it stopped", async () => {
  const { telegram, chat, send } = await setUp();
  const lines = Array.from(
    { length: 300 },
    (_, index) => `Line ${index}: Name <a@example.com> & co`,
  );
  const report = ended({ text: lines.join("\n") });
  telegram.intercept = () => (telegram.calls.length === 2 ? "hang_up" : undefined);
  await expect(send(report)).rejects.toThrow(/Cannot reach/);
  await send(report);

  expect(chat.texts[0]).toMatch(/^✅ Nightly <tests>\ndone after 2 s/);
  expect(chat.texts.join("\n").match(/^Line .*/gm)).toEqual(lines);
  expect(new Set(chat.texts.map(taggedSession))).toEqual(new Set(["s-1"]));
  expect(telegram.rejections).toEqual([]);
});

test("a failure and the refused steps are named, and refused HTML goes as plain text", async () => {
  const { telegram, chat, send } = await setUp();
  telegram.failNext("sendMessage", {
    status: 400,
    description: "Bad Request: can't parse entities",
  });
  const refused = [{ name: "shell", reason: "it forces a push" }];
  await send(
    ended({ outcome: "timeout", text: "So far", error: { message: "Too slow." }, refused }),
  );
  expect(chat.texts).toEqual([
    expect.stringMatching(/timeout after .*\nToo slow.\nRefused shell: it forces a push\n\nSo far/),
  ]);
});

test("an approval has buttons", async () => {
  const { chat, send } = await setUp();
  const step = {
    id: "c",
    name: "shell",
    input: { command: "git clean -f" },
    reason: "It deletes.",
  };
  await send(eventNotification({ type: "approval_requested", ...TURN, ...step, seq: 3, at: TIME }));
  expect(chat.messages[0].reply_markup.inline_keyboard[0][0].callback_data).toBe("allow:s-1:3");
});

test("a refusal names its cause and its wait, and never the token", async () => {
  const { telegram, send } = await setUp();
  const failure = (chatId?) => send(ended({ text: "Hi" }), chatId).catch((error) => error);
  const { botToken } = telegram;
  expect((await failure(7)).message).toMatch(/chat not found.*write to the bot/);
  telegram.failNext("sendMessage", { status: 502, description: `No route to /bot${botToken}` });
  expect((await failure()).message).toBe("Telegram answered 502 (No route to /bot[secret]).");
  telegram.failNext("sendMessage", { retryAfterSeconds: 30 });
  expect((await failure()).retryAfterMs).toBe(30_000);
  telegram.botToken = "1:other";
  expect((await failure()).message).toMatch(/401.*telegram.botToken/);
});
