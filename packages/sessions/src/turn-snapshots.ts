import { addAbortListener } from "node:events";
import { relative } from "node:path";
import { messageOf } from "@pkwn/protocol";
import type { StoredTurn, TurnSnapshots } from "@pkwn/store";
import { checkFolder } from "./folders.ts";
import type { Host } from "./options.ts";
import type { TurnParts } from "./turn-parts.ts";
import type { TurnWriter } from "./turn-writer.ts";

/** Records a turn's folder before its first change and after its last. Never fails the turn. */
export class SnapshotTaker {
  readonly #host: Host;
  readonly #turn: StoredTurn;
  readonly #writer: TurnWriter;
  readonly #signal: AbortSignal;
  /** Tasks need no snapshots: each round is a git commit, and the workspace is temporary. */
  readonly #isTask: boolean;
  #taken: Promise<TurnSnapshots> | undefined;

  constructor({ host, turn, isTask, writer, signal }: TurnParts) {
    this.#isTask = isTask;
    this.#signal = signal;
    this.#host = host;
    this.#turn = turn;
    this.#writer = writer;
    this.#taken = turn.snapshots && Promise.resolve(turn.snapshots);
  }

  /** Starts on the slow part of a first snapshot, so that it is done while the model thinks. */
  prepare(cwd: string): void {
    if (!this.#isTask) {
      // Ignore a failure here: the capture will hit it again and report it.
      this.#host.snapshots?.prepare?.(cwd, this.#signal).catch(() => undefined);
    }
  }

  /** `realPath` is a file about to be written, which the folder's snapshot may not cover. */
  async beforeChange(cwd: string, realPath?: string): Promise<void> {
    if (this.#isTask) {
      return;
    }
    this.#taken ??= this.#capture({ cwd }, "before");
    if (realPath !== undefined) {
      this.#taken = this.#taken.then((taken) => this.#include(taken, realPath));
    }
    await this.#taken;
  }

  async afterChanges(): Promise<void> {
    const taken = await this.#taken?.catch((error: unknown) => {
      if (error !== this.#signal.reason) {
        throw error;
      }
    });
    if (taken?.before !== undefined) {
      await this.#capture(taken, "after");
    }
  }

  /** No file has changed yet, so a stop need not wait for this capture. */
  async #captureBefore(cwd: string): Promise<string | undefined> {
    const signal = this.#signal;
    const stopped = Promise.withResolvers<never>();
    const listener = addAbortListener(signal, () => stopped.reject(signal.reason));
    const capturing = this.#host.snapshots?.capture(this.#turn.sessionId, cwd, { signal });
    return Promise.race([capturing, stopped.promise]).finally(() => listener[Symbol.dispose]());
  }

  #captureAfter(cwd: string): Promise<string> | undefined {
    const onLargeChange = (path: string): void => {
      const message = `Undo cannot take back the change to ${path}: it keeps no copy of a binary file that large.`;
      this.#writer.emit({ type: "notice", code: "no_snapshot", message });
    };
    return this.#host.snapshots?.capture(this.#turn.sessionId, cwd, { onLargeChange });
  }

  async #capture(taken: TurnSnapshots, moment: "before" | "after"): Promise<TurnSnapshots> {
    const { snapshots } = this.#host;
    const { sessionId } = this.#turn;
    const { cwd, written } = taken;
    const updated = { ...taken };
    try {
      checkFolder(cwd);
      const id = await (moment === "before" ? this.#captureBefore(cwd) : this.#captureAfter(cwd));
      updated[moment] =
        id && written ? await snapshots?.include?.(sessionId, cwd, id, written) : id;
    } catch (error) {
      if (error === this.#signal.reason) {
        throw error;
      }
      updated.failure = messageOf(error);
      const message = `Undo cannot take back this turn's changes to files: ${updated.failure}`;
      this.#writer.emit({ type: "notice", code: "no_snapshot", message });
    }
    return this.#store(updated);
  }

  async #include(taken: TurnSnapshots, realPath: string): Promise<TurnSnapshots> {
    const { snapshots } = this.#host;
    const { cwd, before, written = [], notCopied = [] } = taken;
    const path = relative(cwd, realPath);
    const isKnown = written.includes(realPath) || notCopied.some((file) => file.path === path);
    if (before === undefined || !snapshots?.include || isKnown) {
      return taken;
    }
    const change = await snapshots.include(this.#turn.sessionId, cwd, before, [realPath]).then(
      (id) => ({ before: id, written: [...written, realPath] }),
      (error: unknown) => ({ notCopied: [...notCopied, { path, reason: messageOf(error) }] }),
    );
    return this.#store({ ...taken, ...change });
  }

  async #store(taken: TurnSnapshots): Promise<TurnSnapshots> {
    const { turns } = this.#host.store;
    await this.#writer.commit({ writeAfter: () => turns.setSnapshots(this.#turn, taken) });
    return taken;
  }
}
