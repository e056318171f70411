import { hash, randomUUID } from "node:crypto";
import type { CreateSessionBody, Session, SessionSettings } from "@pkwn/protocol";
import { keyReused } from "@pkwn/protocol/internal";
import type { NewSession } from "@pkwn/store";
import { findFolder } from "./folders.ts";
import { getSession } from "./lookup.ts";
import type { Host } from "./options.ts";
import { newSettings } from "./settings.ts";
import { checkWithinParent } from "./subagents/rights.ts";

/** Validates the body and builds the row, without storing it. */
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

/** Returns the session that an earlier request with this key created, or else creates one. */
export function createSessionOnce(
  host: Host,
  body: CreateSessionBody,
  parent: Session | undefined,
  idempotencyKey: string,
): Session {
  const { store } = host;
  const requestDigest = hash("sha256", JSON.stringify([body, parent?.id]));
  const earlier = store.sessions.withIdempotencyKey(idempotencyKey);
  if (earlier && earlier.requestDigest !== requestDigest) {
    throw keyReused("session");
  }
  if (earlier) {
    return getSession(host, earlier.id);
  }
  return store.transaction(() => {
    const session = createSession(host, body, parent);
    store.sessions.setIdempotencyKey(session.id, idempotencyKey, requestDigest);
    return session;
  });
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
