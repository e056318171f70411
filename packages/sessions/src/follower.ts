import type { AgentEvent } from "@pkwn/protocol";
import type { SessionStore } from "@pkwn/store";

const EVENTS_PER_READ = 500;

/**
 * One reader's place in a session's log. While it keeps up, it is handed each commit's events. Once
 * it falls behind it reads them from the store, so a slow reader costs no memory.
 */
export class Follower {
  readonly #store: SessionStore;
  readonly #sessionId: string;
  /** Of the last event that was taken. */
  #seq: number;
  #handed: AgentEvent[] | undefined;
  #isBehind = true;
  #isOver = false;
  #wake: (() => void) | undefined;

  constructor(store: SessionStore, sessionId: string, afterSeq: number) {
    this.#store = store;
    this.#sessionId = sessionId;
    this.#seq = afterSeq;
  }

  /** Takes the events of one commit. */
  hand(events: AgentEvent[]): void {
    if (events.length === 0) {
      return;
    }
    this.#isBehind ||= this.#handed !== undefined || events[0]?.seq !== this.#seq + 1;
    this.#handed = this.#isBehind ? undefined : events;
    this.#wake?.();
  }

  /** Waits for nothing more than is stored by now. */
  readonly finish = (): void => {
    this.#isOver = true;
    this.#wake?.();
  };

  /** The next events, once there are any. None if it has finished. */
  async next(): Promise<AgentEvent[]> {
    while (true) {
      const events = this.#take();
      if (events.length > 0 || this.#isOver) {
        return events;
      }
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
  }

  #take(): AgentEvent[] {
    // A copy as the store would give it: other followers and the turn's history share these objects.
    let events: AgentEvent[] = this.#handed ? JSON.parse(JSON.stringify(this.#handed)) : [];
    this.#handed = undefined;
    if (this.#isBehind) {
      events = this.#store.events.after(this.#sessionId, this.#seq, EVENTS_PER_READ);
      this.#isBehind = events.length === EVENTS_PER_READ;
    }
    this.#seq = events.at(-1)?.seq ?? this.#seq;
    return events;
  }
}
