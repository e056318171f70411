import { setTimeout as sleep } from "node:timers/promises";
import type { AgentEvent } from "@pkwn/protocol";
import { type SessionStore, StorageError } from "@pkwn/store";
import { Beat } from "./beat.ts";
import { Follower } from "./follower.ts";

/** It is told the commit's time, and gives the events that it appended. After a rollback it may run again. */
type Write = (at: string) => AgentEvent[];

/** One session's writes of one tick. They are stored or lost together. */
interface Share {
  sessionId: string;
  writes: Write[];
  committed: PromiseWithResolvers<void>;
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
  readonly beat = new Beat(sleep);
  readonly #store: SessionStore;
  readonly #now: () => string;
  readonly #followers = new Map<string, Set<Follower>>();
  /** What the next transaction holds, by session. */
  readonly #shares = new Map<string, Share>();
  #closed = false;

  constructor(store: SessionStore, now: () => string) {
    this.#store = store;
    this.#now = now;
  }

  /** Runs `write` in the next transaction, after the session's earlier writes. */
  commit(sessionId: string, write: Write): Promise<void> {
    const share = this.#shares.get(sessionId) ?? this.#openShare(sessionId);
    share.writes.push(write);
    return share.committed.promise;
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
    await Promise.allSettled([...this.#shares.values()].map(({ committed }) => committed.promise));
    await new Promise(setImmediate);
    this.#closed = true;
    for (const sessionId of this.#followers.keys()) {
      this.dismiss(sessionId);
    }
  }

  #openShare(sessionId: string): Share {
    if (this.#shares.size === 0) {
      void endOfTick().then(() => this.#flush());
    }
    const share: Share = { sessionId, writes: [], committed: Promise.withResolvers() };
    this.#shares.set(sessionId, share);
    return share;
  }

  #flush(): void {
    const shares = [...this.#shares.values()];
    this.#shares.clear();
    this.#commitTogether(shares);
  }

  #commitTogether(shares: readonly Share[]): void {
    let stored: [Share, AgentEvent[]][];
    try {
      const at = this.#now();
      stored = this.#store.transaction(() =>
        shares.map((share) => [share, share.writes.flatMap((write) => write(at))]),
      );
    } catch (error) {
      // Unless the disk is to blame, one session is, and it must not take the others with it.
      const isEveryonesLoss = error instanceof StorageError || shares.length === 1;
      for (const share of shares) {
        if (isEveryonesLoss) {
          share.committed.reject(error);
        } else {
          this.#commitTogether([share]);
        }
      }
      return;
    }
    for (const [{ sessionId, committed }, events] of stored) {
      for (const follower of this.#followers.get(sessionId) ?? []) {
        follower.hand(events);
      }
      committed.resolve();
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

/**
 * It queues behind what the work at hand goes on to put off until then. undici does so with a request,
 * which is thus on its way to the model while the disk is written.
 */
function endOfTick(): Promise<void> {
  return new Promise((resolve) => queueMicrotask(() => process.nextTick(setImmediate, resolve)));
}
