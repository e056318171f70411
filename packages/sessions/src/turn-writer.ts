import {
  type AgentEvent,
  addUsage,
  type EventBody,
  extendHistory,
  isDelta,
  type LogEntry,
  type Message,
  NO_USAGE,
  type Notice,
  pendingCalls,
  type Usage,
} from "@pkwn/protocol";
import type { StoredTurn } from "@pkwn/store";
import { announceEvent } from "./announce.ts";
import { DeltaBuffer } from "./delta-buffer.ts";
import type { Host } from "./options.ts";

const OUTCOME_UNKNOWN =
  "Outcome unknown: pkwn stopped while this call was running, and did not repeat it. " +
  "Check what it did before you run it again.";

export interface HostEntry extends Omit<LogEntry, "events"> {
  events?: readonly EventBody[];
  /** More to write in the same transaction, after the rest. */
  alongside?(at: string): void;
}

/** Writes one turn to the log, in order, and keeps its history, usage and notices at hand. */
export class TurnWriter {
  /** The turn's events from before a restart. */
  readonly earlierEvents: readonly AgentEvent[];
  /** Whose account usage goes to. */
  backend = "";
  readonly #host: Host;
  readonly #turn: StoredTurn;
  readonly #onFailure: (error: unknown) => void;
  readonly #deltas = new DeltaBuffer(
    (delta) => this.#writeUnawaited(delta),
    () => this.#host.journal.nextBeat(),
  );
  #history: readonly Message[];
  #usage: Usage = NO_USAGE;
  /** By message. */
  readonly #notices = new Map<string, Omit<Notice, "type">>();

  /** `onFailure` hears of each write that was lost, awaited or not. */
  constructor(host: Host, turn: StoredTurn, onFailure: (error: unknown) => void) {
    this.#host = host;
    this.#turn = turn;
    this.#onFailure = onFailure;
    this.#history = host.store.messages.history(turn.sessionId);
    this.earlierEvents =
      turn.state === "queued"
        ? []
        : host.store.events
            .after(turn.sessionId, turn.afterSeq)
            .filter((event) => event.turnId === turn.id);
    for (const event of this.earlierEvents) {
      this.#tally(event);
    }
  }

  get history(): readonly Message[] {
    return this.#history;
  }

  get usage(): Usage {
    return this.#usage;
  }

  get notices(): Omit<Notice, "type">[] {
    return [...this.#notices.values()];
  }

  emit(event: EventBody): void {
    if (isDelta(event)) {
      this.#deltas.add(event);
      return;
    }
    this.#deltas.flush();
    this.#writeUnawaited(event);
  }

  async commit(entry: HostEntry): Promise<void> {
    this.#deltas.flush();
    await this.#write(entry);
    if (entry.messages) {
      this.#history = extendHistory(this.#history, entry.messages);
    }
  }

  /** Gives a result to each call that began and got none, so that it can never run again. */
  async closeOpenCalls(): Promise<void> {
    const open = this.#host.store.messages.openCalls(this.#turn.sessionId);
    if (open.length === 0) {
      return;
    }
    const calls = pendingCalls(this.#history).filter((call) => open.includes(call.id));
    const result = { output: OUTCOME_UNKNOWN, isError: true };
    await this.commit({
      messages: calls.map(({ id, name }) => ({ role: "tool", callId: id, name, ...result })),
      events: open.map((id) => ({ type: "tool_result", id, ...result })),
      alongside: () => this.#host.store.messages.forgetOpenCalls(this.#turn.sessionId),
    });
  }

  #writeUnawaited(event: EventBody): void {
    // `onFailure` has been told.
    this.#write({ events: [event] }).catch(() => undefined);
  }

  #write(entry: HostEntry): Promise<void> {
    for (const event of entry.events ?? []) {
      this.#tally(event);
    }
    const { backend } = this;
    return this.#host.journal
      .commit(this.#turn.sessionId, () => this.#store(entry, backend))
      .catch((error: unknown) => {
        this.#onFailure(error);
        throw error;
      });
  }

  #tally(event: EventBody): void {
    if (event.type === "usage") {
      this.#usage = addUsage(this.#usage, event);
    } else if (event.type === "notice") {
      this.#notices.set(event.message, { code: event.code, message: event.message });
    }
  }

  #store(entry: HostEntry, backend: string): void {
    const { store } = this.#host;
    const { sessionId } = this.#turn;
    const at = this.#host.now();
    for (const callId of entry.startedCalls ?? []) {
      store.messages.openCall(sessionId, callId);
    }
    for (const message of entry.messages ?? []) {
      store.messages.append(this.#turn, message);
    }
    for (const event of entry.events ?? []) {
      const seq = store.events.append(this.#turn, event, at);
      announceEvent(store, this.#turn, { ...event, seq, sessionId, turnId: this.#turn.id, at });
      if (event.type === "usage") {
        store.usage.add(sessionId, backend, event, at);
      }
    }
    if (entry.thread) {
      store.sessions.setThread(sessionId, entry.thread);
    }
    entry.alongside?.(at);
  }
}
