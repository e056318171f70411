import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { STALLED, sessionsOf } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { ask, end, prepare, promptsOf, running, settled, startGateway } from "./harness.ts";

test("a gateway killed in mid-turn delivers each answer once, in the same session", async () => {
  const answer = Promise.withResolvers();
  const world = await running(() => answer.promise, "Second answer");
  const { chat, pkwn, gateway, statePath } = world;
  chat.say("First");
  await expect.poll(() => readFileSync(statePath, "utf8")).toContain("progressMessageId");
  await end(gateway, "SIGKILL");
  answer.resolve("First answer");
  chat.say("Second");

  await startGateway(pkwn);
  await settled(world);
  expect(chat.texts).toEqual(["First answer", "Second answer"]);
  const [session, ...others] = await sessionsOf(pkwn);
  expect([await promptsOf(pkwn, session.id), others]).toEqual([["First", "Second"], []]);
});

test("a message that the daemon took just before a crash does not run again", async () => {
  const world = await running("The answer");
  const { chat, pkwn, gateway, statePath, vendor } = world;
  await ask(chat, "Once");
  await end(gateway);

  const state = JSON.parse(readFileSync(statePath, "utf8"));
  const place = { chatId: chat.id, messageId: 1 };
  const prompt = { kind: "prompt", place, senderId: chat.id, text: "Once", attachments: [] };
  Object.values(state.bots)[0].inbox.push(prompt);
  writeFileSync(statePath, JSON.stringify(state));
  chat.messages.length = 0;

  await startGateway(pkwn);
  await settled(world);
  expect(chat.texts).toEqual(["The answer"]);
  expect(vendor.requests).toHaveLength(1);
});

test("a compaction is not taken for the resumption of a turn that was cut off", async () => {
  const world = await running(STALLED);
  const { chat, pkwn, gateway } = world;
  chat.say("First");
  await chat.waitFor("Working on it");
  await end(gateway);
  await pkwn.killDaemon();
  await pkwn.run(["daemon", "start", "--detach"]);
  const [session] = await sessionsOf(pkwn);
  await pkwn.api(`/v1/sessions/${session.id}/compact`, { json: {} });

  await startGateway(pkwn);
  await settled(world);

  expect(chat.texts).toEqual([expect.stringContaining("/resume carries on")]);
});

test.for([false, true])(
  "a daemon killed in mid-turn still answers, and in order (autoResume: %s)",
  async (autoResume) => {
    const world = await prepare(STALLED, "First answer", "Second answer");
    const { chat, pkwn } = world;
    const configPath = join(pkwn.home, "config.json");
    const config = JSON.parse(readFileSync(configPath, "utf8"));
    writeFileSync(configPath, JSON.stringify({ ...config, autoResume }));
    await startGateway(pkwn);
    chat.say("First");
    await chat.waitFor("Working on it");

    await pkwn.killDaemon();
    chat.say("Second");
    await settled(world);
    expect(chat.texts).toEqual(["First answer", "Second answer"]);
    const [session] = await sessionsOf(pkwn);
    expect(await promptsOf(pkwn, session.id)).toEqual(["First", "", "Second"]);
  },
);

test("a daemon that crashed is started again for the answer that a chat awaits", async () => {
  const world = await running(STALLED, "The answer");
  const { chat, pkwn } = world;
  chat.say("Work");
  await chat.waitFor("Working on it");
  await pkwn.killDaemon();
  await chat.waitFor("Waiting for the daemon");
  await settled(world);
  expect(chat.texts).toEqual(["The answer"]);
});

test("a daemon that was stopped in mid-turn stays stopped until the next message", async () => {
  const world = await running(STALLED, "First answer", "Second answer");
  const { chat, pkwn } = world;
  chat.say("First");
  await chat.waitFor("Working on it");
  await pkwn.killDaemon("SIGTERM");
  await chat.waitFor("Waiting for the daemon");
  expect(pkwn.pid).toBeUndefined();

  chat.say("Second");
  await settled(world);
  expect(chat.texts).toEqual(["First answer", "Second answer"]);
});

test("a damaged state file is kept and reported, and a newer one is left alone", async () => {
  const { chat, pkwn, statePath } = await prepare();
  writeFileSync(statePath, '{"version": 2}');
  const refused = await pkwn.run(["gateway", "telegram"]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("newer pkwn") });

  writeFileSync(statePath, '{"version": 1, "chats": {"42"');
  const gateway = await startGateway(pkwn);
  const copy = readdirSync(pkwn.home).find((name) => name.includes(".damaged-"));
  expect(readFileSync(join(pkwn.home, copy), "utf8")).toBe('{"version": 1, "chats": {"42"');
  expect(gateway.output.stderr).toContain(copy);
  await chat.waitFor(copy);
});
