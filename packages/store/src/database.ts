import { closeSync, openSync } from "node:fs";
import { PkwnError } from "@pkwn/protocol";
import { hasCode } from "@pkwn/protocol/internal";
import Sqlite from "better-sqlite3";
import { explainFailure } from "./failure.ts";
import { withOpaqueParameters } from "./opaque-parameters.ts";

export const IN_MEMORY = ":memory:";

/** Waiting blocks the event loop, and no pkwn process holds a write lock for longer. */
const LOCK_WAIT_MS = 1000;
/** A checkpoint waits for the disk twice, and SQLite's 1,000 pages are only some 25 turns. */
const PAGES_PER_CHECKPOINT = 4000;

export interface DatabaseOptions {
  /** SQL scripts, oldest first. A file's `user_version` is how many it has had. */
  migrations: readonly string[];
  /** `NORMAL` survives a crash of the process; `FULL` a loss of power too. */
  synchronous?: "NORMAL" | "FULL";
}

/** One SQLite file, private to its owner and migrated on opening. */
export class Database {
  readonly path: string;
  readonly #connection: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement>();
  readonly #transact: Sqlite.Transaction<(work: () => unknown) => unknown>;

  constructor(path: string, options: DatabaseOptions) {
    this.path = path;
    this.#connection = connect(path, LOCK_WAIT_MS);
    try {
      this.#transact = this.#connection.transaction((work: () => unknown) => work());
      this.#setUp(options);
    } catch (error) {
      this.#connection.close();
      throw explainFailure(error, path);
    }
  }

  /** The prepared statement for this SQL, compiled on first use. */
  sql<Row = unknown>(source: string): Sqlite.Statement<unknown[], Row> {
    let statement = this.#statements.get(source);
    if (!statement) {
      statement = this.#connection.prepare(withOpaqueParameters(source));
      this.#statements.set(source, statement);
    }
    return statement as Sqlite.Statement<unknown[], Row>;
  }

  /** Runs `work` in one transaction, or as part of the one that is open. */
  transaction<Result>(work: () => Result): Result {
    if (this.#connection.inTransaction) {
      return work();
    }
    try {
      return this.#transact.immediate(work) as Result;
    } catch (error) {
      throw explainFailure(error, this.path);
    }
  }

  /** Gives deleted rows' space back, and clears their last copies out of the write-ahead log. */
  purgeDeleted(): void {
    this.transaction(() => this.#connection.exec("PRAGMA incremental_vacuum"));
    this.#connection.pragma("wal_checkpoint(TRUNCATE)");
  }

  close(): void {
    this.#connection.close();
  }

  #setUp({ migrations, synchronous = "NORMAL" }: DatabaseOptions): void {
    // Before any setting, so that a newer pkwn's file is left untouched.
    const version = versionOf(this.#connection, migrations);
    if (version === 0) {
      this.#connection.pragma("auto_vacuum = INCREMENTAL");
    }
    this.#connection.pragma("journal_mode = WAL");
    this.#connection.pragma(`synchronous = ${synchronous}`);
    this.#connection.pragma(`wal_autocheckpoint = ${PAGES_PER_CHECKPOINT}`);
    this.#connection.pragma("foreign_keys = ON");
    this.#connection.pragma("secure_delete = ON");
    if (version < migrations.length) {
      this.transaction(() => this.#migrate(migrations));
    }
  }

  #migrate(migrations: readonly string[]): void {
    // Read again under the lock: another process may have migrated meanwhile.
    for (const migration of migrations.slice(versionOf(this.#connection, migrations))) {
      this.#connection.exec(migration);
    }
    this.#connection.pragma(`user_version = ${migrations.length}`);
  }
}

/** How many of `migrations` the file has had. It throws if a newer pkwn has given it more. */
export function versionOf(connection: Sqlite.Database, migrations: readonly string[]): number {
  const version = Number(connection.pragma("user_version", { simple: true }));
  if (version > migrations.length) {
    throw new PkwnError(
      "database_too_new",
      `${connection.name} was written by a newer pkwn (format ${version}; this one reads up to ` +
        `${migrations.length}). Upgrade pkwn, or set PKWN_HOME to another folder.`,
    );
  }
  return version;
}

export function connect(path: string, lockWaitMs: number): Sqlite.Database {
  try {
    if (path !== IN_MEMORY) {
      createPrivately(path);
    }
    return new Sqlite(path, { timeout: lockWaitMs });
  } catch (error) {
    throw explainFailure(error, path);
  }
}

/** SQLite would use mode 0644, and gives its side files the mode of this one. */
function createPrivately(path: string): void {
  try {
    // Never opens a file that exists: closing it would drop this process's locks on it.
    closeSync(openSync(path, "wx", 0o600));
  } catch (error) {
    if (!hasCode(error, "EEXIST")) {
      throw error;
    }
  }
}
