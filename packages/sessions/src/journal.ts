import { setTimeout as sleep } from "node:timers/promises";
import type { AgentEvent } from "@pkwn/protocol";
import type { SessionStore } from "@pkwn/store";
import { Follower } from "./follower.ts";

const BEAT_MS = 25;

/** It is told the commit's time, and gives the events that it appended. */
type Write = (at: string) => AgentEvent[];

interface Batch {
  writes: Write[];
  committed: Promise<void>;
}

export interface FollowOptions {
  signal?: AbortSignal;
  /** Once it settles, following ends with the last stored event. */
  until?: Promise<unknown>;
}

/**
 * Commit, then show. All sessions' writes of one tick share a transaction, and followers hear of
 * their events only after it: they see nothing that a crash could lose.
 */
export class Journal {
  readonly #store: SessionStore;
  readonly #now: () => string;
  readonly #followers = new Map<string, Set<Follower>>();
  #batch: Batch | undefined;
  #beat: Promise<void> | undefined;
  #closed = false;

  constructor(store: SessionStore, now: () => string) {
    this.#store = store;
    this.#now = now;
  }

  /** Runs `write` in the next transaction, after the writes given before it. */
  commit(write: Write): Promise<void> {
    this.#batch ??= this.#openBatch();
    this.#batch.writes.push(write);
    return this.#batch.committed;
  }

  /** One moment for all who can wait a little, so that their writes share a transaction. */
  nextBeat(): Promise<void> {
    this.#beat ??= sleep(BEAT_MS).then(() => {
      this.#beat = undefined;
    });
    return this.#beat;
  }

  /** Stored events, then live ones, until the session is deleted or the journal closes. */
  async *follow(
    sessionId: string,
    afterSeq: number,
    { signal, until }: FollowOptions = {},
  ): AsyncGenerator<AgentEvent[]> {
    const follower = new Follower(this.#store, sessionId, afterSeq);
    until?.then(follower.finish, follower.finish);
    signal?.addEventListener("abort", follower.finish);
    const unsubscribe = this.#subscribe(sessionId, follower);

    try {
      while (!signal?.aborted && !this.#closed) {
        const events = await follower.next();
        if (events.length === 0 || signal?.aborted) {
          return;
        }
        yield events;
      }
    } finally {
      unsubscribe();
      signal?.removeEventListener("abort", follower.finish);
    }
  }

  /** Ends the followers of a session that is gone. */
  dismiss(sessionId: string): void {
    for (const follower of this.#followers.get(sessionId) ?? []) {
      follower.finish();
    }
  }

  /** Lets followers read what was committed last, then ends them. */
  async close(): Promise<void> {
    await this.#batch?.committed.catch(() => undefined);
    await new Promise(setImmediate);
    this.#closed = true;
    for (const sessionId of this.#followers.keys()) {
      this.dismiss(sessionId);
    }
  }

  #openBatch(): Batch {
    const writes: Write[] = [];
    const tick = new Promise(setImmediate);
    return { writes, committed: tick.then(() => this.#flush(writes)) };
  }

  #flush(writes: readonly Write[]): void {
    this.#batch = undefined;
    const at = this.#now();
    const stored = this.#store.transaction(() => writes.flatMap((write) => write(at)));
    for (const [sessionId, events] of Map.groupBy(stored, (event) => event.sessionId)) {
      for (const follower of this.#followers.get(sessionId) ?? []) {
        follower.hand(events);
      }
    }
  }

  #subscribe(sessionId: string, follower: Follower): () => void {
    const followers = this.#followers.get(sessionId) ?? new Set();
    this.#followers.set(sessionId, followers.add(follower));
    return () => {
      followers.delete(follower);
      if (followers.size === 0) {
        this.#followers.delete(sessionId);
      }
    };
  }
}
