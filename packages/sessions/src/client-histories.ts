import {
  type AssistantBlock,
  type AssistantMessage,
  InputError,
  type Message,
  type Session,
  toolCallsOf,
} from "@pkwn/protocol";
import type { HistoryMark, SessionStore, StoredTurn } from "@pkwn/store";
import { forkSession } from "./fork.ts";
import { firstDigest, type HistoryDigest, type Matching, nextDigest } from "./history-digest.ts";
import type { Host, TurnId } from "./options.ts";
import { recordUndo } from "./undo.ts";

interface Mark extends TurnId {
  digest: string;
}

export interface Placement {
  /** An idle session whose history is all that comes before `messages`. Absent if nothing does. */
  session?: Session;
  messages: readonly Message[];
  /** Of the client's whole history. Give it to `remember`. */
  digest?: HistoryDigest;
}

/**
 * Keeps one session for a client that sends its whole history with every request. The stored
 * messages then stand in for the client's copies, which have lost their reasoning and signatures.
 */
export class ClientHistories {
  readonly #host: Host;
  readonly #unstoredMarks = new Set<Mark>();

  constructor(host: Host) {
    this.#host = host;
  }

  /**
   * Finds the last answer in `messages` that pkwn gave to the same history. Its session goes on if
   * it stands there, and is forked if it has moved on. Submit before any `await`.
   */
  place(messages: readonly Message[], matching: Matching): Placement {
    let digest = firstDigest(matching);
    const answers: { digest: string; end: number }[] = [];
    for (const [index, message] of messages.entries()) {
      digest = nextDigest(digest, message);
      if (message.role === "assistant") {
        answers.push({ digest: digest.value, end: index + 1 });
      }
    }
    for (const answer of answers.reverse()) {
      const marks = this.#marks().withDigest(answer.digest);
      const mark = marks.find((candidate) => this.#standsAt(candidate)) ?? marks[0];
      if (mark) {
        return { session: this.#goOnFrom(mark), messages: messages.slice(answer.end), digest };
      }
    }
    return { messages, digest };
  }

  /** For a client that names an answer and sends only what follows. Nothing if there is none. */
  placeAfter(turn: TurnId, messages: readonly Message[]): Placement | undefined {
    const mark = this.#marks().ofTurn(turn.sessionId, turn.turnId);
    if (!mark) {
      return undefined;
    }
    const answer = this.answerOf(turn);
    const named = nameResults(messages, answer ? [answer] : []);
    const digest =
      mark.digest === null ? undefined : named.reduce(nextDigest, { value: mark.digest });
    return { session: this.#goOnFrom(mark), messages: named, digest };
  }

  /**
   * Records what the client was given as a turn's answer, so that `place` knows it again. The
   * answer need not wait for the disk: a lost mark only makes the client's next request a new session.
   */
  remember(turn: TurnId, digest: HistoryDigest, shown: readonly AssistantBlock[]): void {
    const { journal, onError } = this.#host;
    const next = nextDigest(digest, { role: "assistant", content: [...shown] });
    const mark = { ...turn, digest: next.value };
    this.#unstoredMarks.add(mark);
    const stored = journal.commit(turn.sessionId, () => {
      this.#put([mark]);
      return [];
    });
    stored
      .finally(() => this.#unstoredMarks.delete(mark))
      .catch((error: unknown) => onError?.(error));
  }

  /** The last message of a turn, if that is the model's. */
  answerOf({ sessionId, turnId }: TurnId): AssistantMessage | undefined {
    const message = this.#host.store.messages.lastOfTurn({ sessionId, id: turnId });
    return message?.role === "assistant" ? message : undefined;
  }

  /** A client's next request may come before the tick's commit. */
  #marks(): SessionStore["marks"] {
    const { store } = this.#host;
    if (this.#unstoredMarks.size > 0) {
      store.transaction(() => this.#put(this.#unstoredMarks));
      this.#unstoredMarks.clear();
    }
    return store.marks;
  }

  #put(marks: Iterable<Mark>): void {
    for (const { sessionId, turnId, digest } of marks) {
      this.#host.store.marks.put(sessionId, turnId, digest);
    }
  }

  #standsAt({ sessionId, turnId }: HistoryMark): boolean {
    const { sessions, turns } = this.#host.store;
    const session = sessions.get(sessionId);
    const isAtRest = session?.status === "idle" || session?.status === "interrupted";
    if (!isAtRest || session.queued > 0) {
      return false;
    }
    const last = turns.lastStanding(sessionId);
    const answered = isUnanswered(last) ? turns.lastStanding(sessionId, last?.endedSeq) : last;
    return answered?.id === turnId;
  }

  #goOnFrom(mark: HistoryMark): Session | undefined {
    const { store } = this.#host;
    const session = store.sessions.get(mark.sessionId);
    if (session && !this.#standsAt(mark)) {
      return store.sessions.get(forkSession(this.#host, session, mark.turnId));
    }
    const last = store.turns.lastStanding(mark.sessionId);
    if (last && last.id !== mark.turnId) {
      store.transaction(() => recordUndo(this.#host, last, []));
    }
    return session;
  }
}

/** A request that failed or was given up is no part of the client's history, so it can be undone. */
function isUnanswered(turn: StoredTurn | undefined): boolean {
  return turn?.kind === "model" && turn.result?.outcome !== "done";
}

/** A result that comes without its call does not say which tool it is from. */
function nameResults(
  messages: readonly Message[],
  earlier: readonly AssistantMessage[],
): Message[] {
  const names = new Map(earlier.flatMap(toolCallsOf).map(({ id, name }) => [id, name]));
  return messages.map((message) => {
    if (message.role !== "tool" || message.name !== "") {
      return message;
    }
    const name = names.get(message.callId);
    if (name === undefined) {
      throw new InputError(
        "invalid_request",
        `A tool result answers ${JSON.stringify(message.callId)}, but the previous response made no such call. Check the id.`,
      );
    }
    return { ...message, name };
  });
}
