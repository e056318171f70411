// What the main thread and scan-worker.ts share while they work through one list of files.

import type { FileStats } from "./listing.ts";

export interface Job {
  task: "stat" | "hash";
  /** Joined by NUL, as one string is much quicker to send than many. */
  paths: string;
  memory: SharedArrayBuffer;
}

const OPEN = 0;
const TAKEN = 1;
const DONE = 2;

/** A result is five numbers or 40 hex digits. It is followed by its state, and padding. */
const RESULT_BYTES = 40;
const SLOT_BYTES = 48;

/** One slot for each file of a job. The worker fills them, and the main thread takes them. */
export class SharedResults {
  readonly memory: SharedArrayBuffer;
  readonly #bytes: Buffer;
  readonly #numbers: Float64Array;

  static forFiles(count: number): SharedResults {
    return new SharedResults(new SharedArrayBuffer(count * SLOT_BYTES));
  }

  constructor(memory: SharedArrayBuffer) {
    this.memory = memory;
    this.#bytes = Buffer.from(memory);
    this.#numbers = new Float64Array(memory);
  }

  isOpen(slot: number): boolean {
    return Atomics.load(this.#bytes, stateAt(slot)) === OPEN;
  }

  /** Tells the worker to skip the slot. Returns whether it has filled it already. */
  take(slot: number): boolean {
    return Atomics.exchange(this.#bytes, stateAt(slot), TAKEN) === DONE;
  }

  writeStats(slot: number, { mode, ino, size, mtimeMs, ctimeMs }: FileStats): void {
    this.#numbers.set([mode, ino, size, mtimeMs, ctimeMs], numbersAt(slot));
    Atomics.store(this.#bytes, stateAt(slot), DONE);
  }

  readStats(slot: number): FileStats {
    const start = numbersAt(slot);
    const at = (index: number): number => this.#numbers[start + index] ?? 0;
    return { mode: at(0), ino: at(1), size: at(2), mtimeMs: at(3), ctimeMs: at(4) };
  }

  writeBlobId(slot: number, blobId: string): void {
    this.#bytes.write(blobId, slot * SLOT_BYTES, "latin1");
    Atomics.store(this.#bytes, stateAt(slot), DONE);
  }

  readBlobId(slot: number): string {
    return this.#bytes.toString("latin1", slot * SLOT_BYTES, slot * SLOT_BYTES + RESULT_BYTES);
  }
}

function stateAt(slot: number): number {
  return slot * SLOT_BYTES + RESULT_BYTES;
}

function numbersAt(slot: number): number {
  return (slot * SLOT_BYTES) / Float64Array.BYTES_PER_ELEMENT;
}
