import { addUsage, NO_USAGE, type Usage, type UsageQuery, type UsageReport } from "@pkwn/protocol";
import type { Database } from "./database.ts";
import { KEY } from "./session-key.ts";
import { WITH_FAMILY } from "./session-table.ts";

type UsageRow = Omit<Usage, "costUsd"> & { name: string; costUsd: number | null };

export class UsageTable {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add(sessionId: string, backend: string, usage: Usage, at: string): void {
    this.#db
      .sql(`INSERT INTO usage VALUES (${KEY}, ?, date(?), ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET
          input_tokens = input_tokens + excluded.input_tokens,
          cache_read_tokens = cache_read_tokens + excluded.cache_read_tokens,
          cache_write_tokens = cache_write_tokens + excluded.cache_write_tokens,
          output_tokens = output_tokens + excluded.output_tokens,
          cost_usd = coalesce(cost_usd + excluded.cost_usd, cost_usd, excluded.cost_usd)`)
      .run(
        sessionId,
        backend,
        at,
        // The columns are strict, and a vendor's odd figure must not fail a commit.
        Math.round(usage.inputTokens) || 0,
        Math.round(usage.cacheReadTokens) || 0,
        Math.round(usage.cacheWriteTokens) || 0,
        Math.round(usage.outputTokens) || 0,
        usage.costUsd ?? null,
      );
  }

  report(query: UsageQuery = {}): UsageReport {
    const backends = this.#sumBy("backend", query);
    return {
      total: backends.map(([, usage]) => usage).reduce(addUsage, NO_USAGE),
      byBackend: backends.map(([backend, usage]) => ({ backend, ...usage })),
      byDay: this.#sumBy("day", query).map(([day, usage]) => ({ day, ...usage })),
    };
  }

  #sumBy(column: "backend" | "day", { sessionId, since }: UsageQuery): [string, Usage][] {
    const ofSession = sessionId === undefined ? "" : "AND session_key IN (SELECT key FROM family)";
    return this.#db
      .sql<UsageRow>(`${WITH_FAMILY}
        SELECT ${column} AS name, sum(input_tokens) AS inputTokens,
          sum(cache_read_tokens) AS cacheReadTokens, sum(cache_write_tokens) AS cacheWriteTokens,
          sum(output_tokens) AS outputTokens, sum(cost_usd) AS costUsd
        FROM usage WHERE day >= @since ${ofSession} GROUP BY name ORDER BY name`)
      .all({ sessionId: sessionId ?? null, since: since ?? "" })
      .map(({ name, costUsd, ...tokens }) => [
        name,
        costUsd === null ? tokens : { ...tokens, costUsd },
      ]);
  }
}
