import { join } from "node:path";
import { Notifier } from "@pkwn/notify";
import { Sessions } from "@pkwn/sessions";
import { SessionStore } from "@pkwn/store";
import { ofType, openStandIn } from "@pkwn/testkit";
import { expect, onTestFinished } from "vitest";
import { Terminals, tmux as tmuxAt } from "../src/index.ts";

export const NOTIFY = [{ kind: "file", path: "/callbacks" }];

/** A stand-in agent in a private tmux, and a daemon's worth of real parts to steer it. */
export async function fixture(context, name, options = {}) {
  const standIn = await openStandIn(context, name);
  const { home, tmux, pane } = standIn;
  const env = { PATH: process.env.PATH };
  const multiplexer = (await options.multiplexer?.(pane)) ?? tmuxAt({ socket: tmux.socket, env });

  let close = async () => {};
  const t = {
    id: `@${name}`,
    ...standIn,
    multiplexer,
    callbacks: [],
    signal: (signal) => process.kill(Number(pane.variable("pane_pid")), signal),
    act: (action, id, input = {}) => t.terminals.act(action, id, input),
    send: (text, more = {}) => t.act("send", t.id, { text, notify: NOTIFY, ...more }),
    settled: async (id) => (await t.act("status", id, { waitMs: 30_000 })).task,
    ended: async ({ sessionId, turnId, watchId }) =>
      t.sessions.result({ sessionId, turnId: turnId ?? watchId }),
    reaches: (state) =>
      expect.poll(async () => (await t.terminals.list()).data[0].state).toBe(state),
    events: (sessionId, type) => ofType(t.sessions.events(sessionId), type),
    callbackTypes: () => t.callbacks.map(({ type }) => type.replace("dev.pkwn.", "")),

    async typeAsPerson(text) {
      pane.paste(text);
      await t.reaches("draft");
      pane.press("Enter");
    },

    async start({ pollMs = 40 } = {}) {
      const store = new SessionStore(join(home, "sessions.db"));
      const file = { send: async (_, notification) => t.callbacks.push(notification) };
      const notifier = new Notifier({ store, senders: { file } });
      const sessions = new Sessions({
        store,
        drivers: { backends: [], agents: [], driverFor: () => terminals.driver },
        equip: () => expect.unreachable("A terminal's turn needs no tools."),
      });
      const terminals = new Terminals({
        store,
        sessions,
        notifier,
        env,
        multiplexers: [multiplexer, ...(options.others ?? [])],
        pollMs,
        patienceMs: options.patienceMs ?? 30_000,
      });
      Object.assign(t, { store, sessions, terminals });
      close = async () => {
        await sessions.close();
        await notifier.close();
        store.close();
      };
      notifier.start();
      await sessions.start();
    },
    stop: () => close(),
    /** The old parts are cut off from the disk in mid-work, as by `kill -9`. */
    crash() {
      t.store.close();
      // They must not poll through later tests. One that a test has wedged never ends, though.
      const closeCrashed = close;
      onTestFinished(() => void closeCrashed());
    },
  };
  await t.start();
  onTestFinished(() => close());
  return t;
}
