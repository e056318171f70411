import { EventEmitter, on } from "node:events";
import { UnreachableError } from "@pkwn/client";
import { expect, test } from "vitest";
import { Conversation } from "../src/conversation.ts";
import { sendMessage } from "../src/send.ts";
import { defaultSettings } from "../src/settings.ts";
import { initialState } from "../src/state.ts";
import { Store } from "../src/store.ts";

/** A conversation with a daemon whose answers to messages never arrive. */
function unanswered() {
  const settings = { ...defaultSettings({ cwd: "/project" }), backend: "mock" };
  const store = new Store(initialState(settings, { columns: 80, rows: 24 }));
  const daemon = new EventEmitter();
  const keys = [];
  const never = () => new Promise(() => {});
  const client = {
    sessions: { create: async () => ({ id: "s", lastSeq: 0, ...settings }), get: never },
    usage: { get: never },
    auth: { status: never },
    events: {
      async *follow() {
        for await (const [event] of on(daemon, "event")) {
          yield event;
        }
      },
    },
    turns: {
      async enqueue(_id, _body, { idempotencyKey }) {
        keys.push(idempotencyKey);
        throw new UnreachableError("No answer.");
      },
    },
  };
  const conversation = new Conversation(store, { client, watcher: client });
  const send = (text) =>
    expect(sendMessage({ store, client, conversation }, text, [])).rejects.toThrow("No answer.");
  return { store, daemon, keys, send, client, conversation };
}

test("a message that may have been stored is sent again under its key, until it is seen", async () => {
  const { store, daemon, keys, send } = unanswered();
  await send("deploy");
  await send("something else");
  await send("deploy");
  expect(keys.map((key) => key === keys[0])).toEqual([true, false, true]);

  const at = new Date(0).toISOString();
  daemon.emit("event", { type: "turn_started", seq: 1, turnId: "t", at, text: "deploy" });
  await expect.poll(() => store.state.transcript.turn).toBeDefined();
  await send("deploy");
  expect(keys.at(-1)).not.toBe(keys[0]);
});

test("a page of history that fails is reported once, and can be asked for again", async () => {
  const { store, client, conversation } = unanswered();
  const at = new Date(0).toISOString();
  const turnAt = (seq) => ({ type: "turn_started", seq, turnId: `t${seq}`, at, text: `at ${seq}` });
  const answering = async (_id, { after }) => [turnAt(after + 1)];
  const count = (text) =>
    store.state.transcript.entries.filter((entry) => JSON.stringify(entry).includes(text)).length;
  client.events.list = answering;
  await conversation.open({ id: "s", lastSeq: 400, ...store.state.settings });

  client.events.list = () => Promise.reject(new UnreachableError("No answer."));
  await conversation.loadEarlier();
  await conversation.loadEarlier();
  expect([count("No answer."), conversation.hasEarlier]).toEqual([1, true]);

  client.events.list = answering;
  await conversation.loadEarlier();
  expect([count("at 1"), count("at 201"), conversation.hasEarlier]).toEqual([1, 1, false]);
});
