import { randomUUID } from "node:crypto";
import type { CreateSessionBody, Session, SessionSettings } from "@pkwn/protocol";
import type { NewSession } from "@pkwn/store";
import { findFolder } from "./folders.ts";
import { getSession } from "./lookup.ts";
import type { Host } from "./options.ts";
import { newSettings } from "./settings.ts";
import { checkWithinParent } from "./subagents/rights.ts";

/** Checks the body, and stores nothing. */
export function newSession(host: Host, body: CreateSessionBody, parent?: Session): NewSession {
  const settings = newSettings(body, host);
  if (parent) {
    checkWithinParent(settings, parent);
  }
  return {
    id: randomUUID(),
    title: body.title ?? "",
    origin: body.origin ?? "api",
    parentSessionId: parent?.id ?? null,
    settings,
    createdAt: host.now(),
  };
}

export function createSession(host: Host, body: CreateSessionBody, parent?: Session): Session {
  const session = newSession(host, body, parent);
  host.store.transaction(() => host.store.sessions.insert(session));
  return getSession(host, session.id);
}

export type TerminalSessionBody = Required<
  Pick<Session, "terminal" | "agent" | "cwd" | "origin" | "title">
>;

export function createTerminalSession(host: Host, body: TerminalSessionBody): Session {
  const { title, origin, ...place } = body;
  const settings: SessionSettings = {
    ...place,
    cwd: findFolder(place.cwd) ?? place.cwd,
    permission: "full",
    fallback: [],
    waitForQuota: false,
    mockAssetMode: false,
  };
  const id = randomUUID();
  const session = { id, title, origin, parentSessionId: null, settings, createdAt: host.now() };
  host.store.transaction(() => host.store.sessions.insert(session));
  return getSession(host, id);
}
