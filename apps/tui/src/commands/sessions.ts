import { formatAge, shortId } from "@pkwn/client";
import { InputError, type ListSessionsQuery, type SearchHit, type Session } from "@pkwn/protocol";
import { counted } from "@pkwn/protocol/internal";
import type { App } from "../app.ts";
import { openDialog } from "../dialogs/dialog.ts";
import type { Choice } from "../dialogs/menu.ts";
import { confirm, pick } from "../dialogs/picker.ts";
import { Runs } from "../dialogs/runs.ts";
import { sessionChoices } from "../dialogs/session-choices.ts";
import { greet } from "../greeting.ts";
import { dotted } from "../text/figures.ts";
import { span } from "../text/line.ts";
import type { Command } from "./command.ts";
import { startAfresh } from "./connect.ts";

const LISTED_SESSIONS = 500;
const LISTED_HITS = 50;
/** Of a snippet, before its first match. */
const LEAD_CHARS = 16;
/** Editors that use pkwn as a model leave many sessions that nobody would go back to. */
const MODEL_MODE_ORIGIN = "model-api";

export const SESSION_COMMANDS: readonly Command[] = [
  { name: "new", summary: "a new conversation with the same settings", run: startAfresh },
  { name: "resume", usage: "[id]", summary: "go back to a session of this folder", run: resume },
  {
    name: "sessions",
    summary: "all sessions, with their children",
    run: async (app) => pickSession(app, "Sessions", await list(app, {})),
  },
  { name: "search", usage: "<text>", summary: "find what was said or done", run: search },
  {
    name: "runs",
    summary: "watch, answer or cancel all that is running",
    async run(app): Promise<void> {
      const run = await openDialog<Session>(
        app.store,
        (controls) => new Runs(controls, app.watcher),
      );
      if (run) {
        await open(app, run.id);
      }
    },
  },
  {
    name: "fork",
    summary: "go on in a copy of this session",
    async run(app): Promise<void> {
      const id = app.conversation.requireId();
      await open(app, (await app.client.sessions.fork(id)).id);
      app.store.say(`This is a fork. /resume ${shortId(id)} goes back to the original.`);
    },
  },
  { name: "rm", usage: "[id]", summary: "delete a session; this one by default", run: remove },
];

async function open(app: App, idOrPrefix: string, atSeq?: number): Promise<void> {
  const session = await app.client.sessions.resolve(idOrPrefix);
  await app.conversation.open(session, atSeq);
  if (session.queued > 0) {
    app.store.say(`In the queue: ${counted(session.queued, "message")}.`);
  }
}

async function list({ client }: App, query: ListSessionsQuery): Promise<Session[]> {
  return (await client.sessions.list({ ...query, limit: LISTED_SESSIONS })).data;
}

async function resume(app: App, prefix: string): Promise<void> {
  if (prefix) {
    return open(app, prefix);
  }
  const excludeOrigin = MODEL_MODE_ORIGIN;
  const here = await list(app, { excludeOrigin, cwd: app.store.state.settings.cwd });
  return here.length > 0
    ? pickSession(app, "Resume", here)
    : pickSession(app, "Resume, from any folder", await list(app, { excludeOrigin }));
}

async function pickSession(app: App, title: string, sessions: Session[]): Promise<void> {
  const { store } = app;
  if (sessions.length === 0) {
    store.say("There are no sessions yet.");
    return;
  }
  const session = await pick(store, title, sessionChoices(sessions, store.state.session?.id));
  if (session) {
    await open(app, session.id);
  }
}

async function search(app: App, q: string): Promise<void> {
  if (!q) {
    throw new InputError("invalid_argument", "Say what to look for, as in /search flaky test.");
  }
  const hits = await app.client.sessions.search({ q, limit: LISTED_HITS });
  if (hits.length === 0) {
    app.store.say(`Nothing matches "${q}".`);
    return;
  }
  const hit = await pick(app.store, `Search: ${q}`, hits.map(hitChoice));
  if (hit) {
    await open(app, hit.sessionId, hit.seq);
  }
}

function hitChoice(hit: SearchHit): Choice<SearchHit> {
  const { snippet, title, kind, at, sessionId } = hit;
  const from = Math.max(snippet.indexOf("«") - LEAD_CHARS, 0);
  const text = `${from > 0 ? "…" : ""}${snippet.slice(from).toWellFormed()}`;
  const parts = text.split(/«(.*?)»/s);
  return {
    value: hit,
    label: parts.map((part, index) =>
      index % 2 === 1 ? span(part, "yellow", "bold") : span(part),
    ),
    detail: [span(formatAge(at), "dim")],
    about: [span(dotted(title, kind.replace("_", " "), shortId(sessionId)), "dim")],
  };
}

async function remove({ store, client, conversation }: App, prefix: string): Promise<void> {
  const { id, title } = await client.sessions.resolve(prefix || conversation.requireId());
  const name = title ? `"${title}"` : shortId(id);
  if (!(await confirm(store, `Delete ${name}?`, "delete it and its children for good"))) {
    return;
  }
  if (id === store.state.session?.id) {
    conversation.leave();
    greet(store);
  }
  await client.sessions.delete(id);
  store.say(`Deleted ${name}.`);
}
