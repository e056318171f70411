import { hash, randomUUID } from "node:crypto";
import { ConflictError, type Session, type TurnReceipt } from "@pkwn/protocol";
import { keyReused } from "@pkwn/protocol/internal";
import type { NewTurn, StoredTurn, StoredTurnOptions, TurnInput, TurnKind } from "@pkwn/store";
import { checkSupported } from "./capabilities.ts";
import { checkFolder } from "./folders.ts";
import type { Host } from "./options.ts";
import { pinTerms } from "./terms.ts";
import { titleFrom } from "./title.ts";

const MAX_QUEUED = 1000;

/** For a turn that resumes or compacts. */
export const NO_INPUT: TurnInput = { text: "", messages: [] };

export type TurnRequest = Pick<NewTurn, "kind" | "input" | "options" | "idempotencyKey">;

export function kindOf(input: TurnInput): TurnKind {
  return input.modelMode ? "model" : "message";
}

function digestOf({ kind, input }: TurnRequest): string {
  return hash("sha256", JSON.stringify([kind, input]));
}

/** A steer's receipt names the turn that it joined or, while it is queued, the turn it targets. */
function receiptOf(turn: Omit<NewTurn, "input"> & Partial<Pick<StoredTurn, "state">>): TurnReceipt {
  const { sessionId, id, afterSeq, options, state = "queued" } = turn;
  const steered = state === "queued" ? options.steers?.turnId : options.joinedTurnId;
  return steered === undefined
    ? { sessionId, turnId: id, afterSeq }
    : { sessionId, turnId: steered, afterSeq, messageId: id };
}

/** Returns the receipt of an earlier request with the same idempotency key, if there is one. */
export function repeatedTurn(
  host: Host,
  sessionId: string,
  request: TurnRequest,
): TurnReceipt | undefined {
  const key = request.idempotencyKey;
  const earlier = key === undefined ? key : host.store.turns.withIdempotencyKey(sessionId, key);
  if (earlier && earlier.requestDigest !== digestOf(request)) {
    throw keyReused("message");
  }
  return earlier && receiptOf(earlier);
}

function checkResumable(host: Host, session: Session): void {
  checkSupported(session, "resume");
  const next = host.store.turns.next(session.id);
  if (next && (session.status !== "interrupted" || next.kind === "resume")) {
    throw new ConflictError("session_busy", "The session is at work already. Attach to follow it.");
  }
  const last = host.store.turns.lastWorked(session.id);
  if (!last || last.kind === "model" || last.undoneSeq || last.result?.outcome === "done") {
    throw new ConflictError(
      "nothing_to_resume",
      "The session has no unfinished turn. Send it a message instead.",
    );
  }
}

/**
 * Stores a turn in the session's queue. Once this returns, no crash can lose it. With `steers`, the
 * message is offered to the running turn first.
 */
export function enqueue(
  host: Host,
  session: Session,
  request: TurnRequest,
  steers?: { address(options: StoredTurnOptions): StoredTurnOptions },
): TurnReceipt {
  if (request.kind === "resume") {
    checkResumable(host, session);
  }
  if (request.kind !== "model") {
    checkFolder(session.cwd);
  }
  if (session.queued >= MAX_QUEUED) {
    throw new ConflictError(
      "queue_full",
      `${MAX_QUEUED} messages already wait in this session. Send more when some are done.`,
    );
  }

  const options = pinTerms(request.options, session);
  const turn: NewTurn = {
    ...request,
    options: steers ? steers.address(options) : options,
    sessionId: session.id,
    id: randomUUID(),
    afterSeq: session.lastSeq,
    requestDigest: request.idempotencyKey === undefined ? undefined : digestOf(request),
  };
  host.store.transaction(() => {
    host.store.turns.enqueue(turn);
    if (session.title === "") {
      host.store.sessions.setTitle(session.id, titleFrom(request.input.text));
    }
    if (session.status === "idle" || session.status === "interrupted") {
      host.store.sessions.setStatus(session.id, "running", host.now());
    }
  });
  return receiptOf(turn);
}
