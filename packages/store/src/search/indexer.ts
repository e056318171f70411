import { setImmediate } from "node:timers/promises";
import type { Database } from "../database.ts";
import { type Block, BlockReader, type EventRow } from "./blocks.ts";
import { purgeSlice } from "./purge.ts";
import { fold, isAscii, plainText } from "./text.ts";

const PASSAGE_LENGTH = 16_000;
/** As long as the longest query, so that no match falls between two passages. */
const PASSAGE_OVERLAP = 2000;
/** A slice blocks the event loop for some milliseconds. */
const SLICE_LENGTH = 48_000;
/** Events hold more than is indexed: field names, and the answer again at the turn's end. */
const READ_LENGTH = 2 * SLICE_LENGTH;
const EVENTS_PER_SLICE = 600;
/** Lets a burst of commits finish first, and be indexed together. */
const START_DELAY_MS = 500;

/** The events before `position` are indexed, and so are that one's first `passages`. */
interface Progress {
  position: number;
  passages: number;
}

interface PlacedEvent extends EventRow {
  position: number;
}

/** Copies new events into the search index, in slices that leave the event loop free. */
export class Indexer {
  readonly #db: Database;
  readonly #blocks: BlockReader;
  #timer: NodeJS.Timeout | undefined;
  #nextSlice: Promise<void> | undefined;
  #purging: Promise<void> | undefined;
  #isClosed = false;
  /** A long event is read once, however many slices it takes. */
  #unfinished: { position: number; passages: Block[] } | undefined;

  constructor(db: Database) {
    this.#db = db;
    this.#blocks = new BlockReader(db);
  }

  /** Catches up soon. The wait does not keep the process alive. */
  schedule(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      // Purging comes first, as indexing sets it back.
      this.#purging ??= this.#purge().finally(() => {
        this.#purging = undefined;
      });
      // Nothing is lost by a failure: the next write tries again, and a search reports it.
      this.#purging.then(() => this.catchUp()).catch(() => undefined);
    }, START_DELAY_MS).unref();
  }

  /** Resolves once all that was stored before the call is indexed. */
  async catchUp(): Promise<void> {
    const last = this.#lastPosition();
    // The last events may be deleted meanwhile.
    while (!this.#isClosed && this.#progress().position <= Math.min(last, this.#lastPosition())) {
      // Callers share a slice, so that a turn of the event loop never holds more than one.
      this.#nextSlice ??= setImmediate().then(() => this.#commitSlice());
      await this.#nextSlice;
    }
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  async #purge(): Promise<void> {
    while (!this.#isClosed && purgeSlice(this.#db)) {
      this.#blocks.forget();
      await setImmediate();
    }
  }

  #lastPosition(): number {
    return this.#db.sql<number | null>("SELECT max(position) FROM events").pluck().get() ?? 0;
  }

  #progress(): Progress {
    return this.#db.sql("SELECT position, passages FROM search_progress").get() as Progress;
  }

  #commitSlice(): void {
    this.#nextSlice = undefined;
    if (!this.#isClosed) {
      const save = "UPDATE search_progress SET position = @position, passages = @passages";
      this.#db.transaction(() => this.#db.sql(save).run(this.#indexSlice()));
    }
  }

  #indexSlice(): Progress {
    const start = this.#progress();
    const events = this.#eventsFrom(start.position);

    let length = 0;
    for (const event of events) {
      const { position } = event;
      const passages =
        this.#unfinished?.position === position
          ? this.#unfinished.passages
          : this.#blocks.read(event).flatMap(passagesOf);
      const done = position === start.position ? start.passages : 0;
      for (const [index, passage] of passages.slice(done).entries()) {
        if (length >= SLICE_LENGTH) {
          this.#unfinished = { position, passages };
          return { position, passages: done + index };
        }
        this.#insert(passage);
        length += passage.text.length;
      }
    }
    this.#unfinished = undefined;
    const last = events.at(-1);
    return last ? { position: last.position + 1, passages: 0 } : start;
  }

  /** About as many as one slice can take. */
  #eventsFrom(position: number): PlacedEvent[] {
    const rows = this.#db
      .sql<PlacedEvent>(`SELECT position, session_key AS sessionKey, seq, at,
          iif(position = ?, '', body) AS body
        FROM events WHERE position >= ? ORDER BY position LIMIT ?`)
      .iterate(this.#unfinished?.position ?? null, position, EVENTS_PER_SLICE);
    const events: PlacedEvent[] = [];
    let length = 0;
    for (const row of rows) {
      events.push(row);
      length += row.body.length;
      if (length >= READ_LENGTH) {
        break;
      }
    }
    return events;
  }

  #insert({ sessionKey, seq, at, kind, text: written }: Block): void {
    const text = plainText(written);
    if (text === "") {
      return;
    }
    const folded = isAscii(text) ? null : fold(text);
    const { lastInsertRowid } = this.#db
      .sql(`INSERT INTO search_passages (session_key, seq, at, kind, text, folded)
        VALUES (?, ?, ?, ?, ?, ?)`)
      .run(sessionKey, seq, at, kind, text, folded);
    // Not by a trigger, whose savepoint would make FTS5 write a segment for every row.
    this.#db
      .sql("INSERT INTO search_index (rowid, searchable) VALUES (?, ?)")
      .run(lastInsertRowid, folded ?? text);
  }
}

function passagesOf(block: Block): Block[] {
  if (block.text.length <= PASSAGE_LENGTH) {
    return [block];
  }
  const stride = PASSAGE_LENGTH - PASSAGE_OVERLAP;
  const count = Math.ceil((block.text.length - PASSAGE_OVERLAP) / stride);
  return Array.from({ length: count }, (_, index) => ({
    ...block,
    text: block.text.slice(index * stride, index * stride + PASSAGE_LENGTH),
  }));
}
