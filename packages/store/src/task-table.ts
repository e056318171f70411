import type { CheckResult, Page, TaskReport, TaskStatus } from "@pkwn/protocol";
import type { Database } from "./database.ts";

const BASE_CHECKS_KEPT = 1000;

/** The fields that tasks are queried by. `@pkwn/tasks` stores more in each record. */
export interface StoredTask {
  id: string;
  status: TaskStatus;
  /** `null` while the task has no step to run. */
  step: string | null;
  repository: string;
  settings: { cwd: string };
  place: { gitDir: string };
  after: string[];
  promptDigest: string;
  idempotencyKey?: string;
  updatedAt: string;
}

export interface TaskFilter {
  statuses?: readonly string[];
  gitDir?: string;
  idPrefix?: string;
  sessionId?: string;
  limit: number;
  cursor?: string;
}

export interface BaseCheck {
  result: CheckResult;
  /** The check must be run again before its result is trusted. */
  isStale?: boolean;
  /** The last task that failed on this red base. */
  failure?: { taskId: string; at: string };
}

export class TaskTable {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  put(task: StoredTask): void {
    const { id, status, promptDigest, idempotencyKey = null, updatedAt } = task;
    this.#db
      .sql(`INSERT INTO tasks
          (id, git_dir, status, is_active, prompt_digest, idempotency_key, updated_at, record)
        VALUES (@id, @gitDir, @status, @isActive, @promptDigest, @idempotencyKey, @updatedAt, @record)
        ON CONFLICT (id) DO UPDATE
          SET status = @status, is_active = @isActive, updated_at = @updatedAt, record = @record`)
      .run({
        id,
        gitDir: task.place.gitDir,
        status,
        isActive: Number(task.step !== null),
        promptDigest,
        idempotencyKey,
        updatedAt,
        record: JSON.stringify(task),
      });
    this.#db.sql("DELETE FROM task_parents WHERE task_id = ?").run(id);
    for (const parent of task.after) {
      this.#db.sql("INSERT INTO task_parents VALUES (?, ?)").run(id, parent);
    }
  }

  delete(id: string): void {
    this.#db.sql("DELETE FROM tasks WHERE id = ?").run(id);
  }

  get(id: string): StoredTask | undefined {
    return this.#where("id = ?", id)[0];
  }

  withIdempotencyKey(key: string): StoredTask | undefined {
    return this.#where("idempotency_key = ?", key)[0];
  }

  withPrompt(gitDir: string, promptDigest: string): StoredTask | undefined {
    return this.#where("prompt_digest = ? AND +git_dir = ?", promptDigest, gitDir).at(-1);
  }

  /** Tasks with a step to run, oldest first. */
  active(): StoredTask[] {
    return this.#where("is_active");
  }

  childrenOf(id: string): StoredTask[] {
    return this.#where("id IN (SELECT task_id FROM task_parents WHERE parent_id = ?)", id);
  }

  /** Tasks that are queued or waiting for the owner, and tasks that have changed since `time`. */
  toReport(gitDir: string, time: string): StoredTask[] {
    const isOpen = "status IN ('ready', 'needs_input', 'queued')";
    return this.#where(`git_dir = ? AND (${isOpen} OR updated_at > ?)`, gitDir, time);
  }

  /** The tasks of a stored report's repository that have been written since it was made. */
  updatedSince({ id, createdAt }: TaskReport): StoredTask[] {
    const gitDir = "SELECT git_dir FROM task_reports WHERE report ->> 'id' = ?";
    return this.#where(`git_dir = (${gitDir}) AND updated_at >= ?`, id, createdAt);
  }

  /** The newest first. */
  list({ statuses, gitDir, idPrefix, sessionId, limit, cursor }: TaskFilter): Page<StoredTask> {
    const conditions = [
      "position < @before",
      statuses && "status IN (SELECT value FROM json_each(@statuses))",
      gitDir !== undefined && "git_dir = @gitDir",
      idPrefix !== undefined && "id >= @idPrefix AND id < @idPrefix || '~'",
      sessionId !== undefined &&
        "id = (SELECT task_id FROM task_sessions WHERE session_id = @sessionId)",
    ];
    const rows = this.#db
      .sql<{ position: number; record: string }>(`SELECT position, record FROM tasks
        WHERE ${conditions.filter(Boolean).join(" AND ")} ORDER BY position DESC LIMIT @limit`)
      .all({
        before: cursor === undefined ? Number.MAX_SAFE_INTEGER : Number(cursor),
        statuses: JSON.stringify(statuses),
        gitDir,
        idPrefix,
        sessionId,
        limit: limit + 1,
      });
    const data = rows.slice(0, limit).map(({ record }) => JSON.parse(record));
    return rows.length > limit ? { data, nextCursor: String(rows[limit - 1]?.position) } : { data };
  }

  /** Whether a starting daemon has any task work to resume. */
  hasWork(): boolean {
    const any = this.#db.sql("SELECT 1 FROM tasks WHERE is_active LIMIT 1").get();
    return any !== undefined || this.dueReports().length > 0;
  }

  addSession(taskId: string, sessionId: string): void {
    this.#db.sql("INSERT INTO task_sessions VALUES (?, ?)").run(sessionId, taskId);
  }

  /** The task's agent session and its review sessions. */
  sessionsOf(taskId: string): string[] {
    return this.#db
      .sql<string>("SELECT session_id FROM task_sessions WHERE task_id = ?")
      .pluck()
      .all(taskId);
  }

  /** The task that a session belongs to, directly or through a parent. */
  idForSession(sessionId: string): string | undefined {
    // Every turn asks, and a recursive query would make a temporary table each time.
    const { taskId, parentId } = this.#db
      .sql(`SELECT (SELECT task_id FROM task_sessions WHERE session_id = @sessionId) AS taskId,
        (SELECT parent_id FROM sessions WHERE id = @sessionId) AS parentId`)
      .get({ sessionId }) as { taskId: string | null; parentId: string | null };
    return taskId ?? (parentId === null ? undefined : this.idForSession(parentId));
  }

  /** Sessions of tasks that have not landed, which must not be pruned. */
  sessionsOfUnlanded(): string[] {
    return this.#db
      .sql<string>(`SELECT session_id FROM task_sessions JOIN tasks ON id = task_id
        WHERE status <> 'landed'`)
      .pluck()
      .all();
  }

  /** What all tasks have used on the UTC day of `time`, with their reviews and subagents. */
  spentOn(time: string): { tokens: number; costUsd: number } {
    const row = this.#db
      .sql<{ tokens: number; costUsd: number }>(`WITH RECURSIVE family (id) AS (
          SELECT session_id FROM tasks CROSS JOIN task_sessions ON task_id = id
            WHERE updated_at >= date(@time) OR is_active
          UNION ALL SELECT sessions.id FROM family CROSS JOIN sessions ON parent_id = family.id
        ) SELECT total(cost_usd) AS costUsd,
          total(input_tokens + cache_read_tokens + cache_write_tokens + output_tokens) AS tokens
        FROM family CROSS JOIN sessions USING (id) CROSS JOIN usage ON session_key = key
        WHERE day = date(@time)`)
      .get({ time });
    return row ?? { tokens: 0, costUsd: 0 };
  }

  baseCheck(key: string): BaseCheck | undefined {
    const record = this.#db
      .sql<string>("SELECT record FROM task_base_checks WHERE key = ?")
      .pluck()
      .get(key);
    return record === undefined ? undefined : JSON.parse(record);
  }

  putBaseCheck(key: string, check: BaseCheck): void {
    const { lastInsertRowid } = this.#db
      .sql("INSERT OR REPLACE INTO task_base_checks (key, record) VALUES (?, ?)")
      .run(key, JSON.stringify(check));
    this.#db
      .sql("DELETE FROM task_base_checks WHERE position <= ?")
      .run(Number(lastInsertRowid) - BASE_CHECKS_KEPT);
  }

  /** Counts one more unreported change for the repository's next report. */
  addNews(gitDir: string): void {
    this.#db
      .sql(`INSERT INTO task_reports (git_dir, news) VALUES (?, 1)
        ON CONFLICT DO UPDATE SET news = news + 1`)
      .run(gitDir);
  }

  dueReports(): { gitDir: string; news: number }[] {
    return this.#db
      .sql<{ gitDir: string; news: number }>(
        "SELECT git_dir AS gitDir, news FROM task_reports WHERE news > 0",
      )
      .all();
  }

  /** `news` is how many changes the report covers. Without a report, the previous one is kept. */
  putReport(gitDir: string, news: number, report: TaskReport | undefined): void {
    this.#db
      .sql(
        "UPDATE task_reports SET news = news - ?, report = coalesce(?, report) WHERE git_dir = ?",
      )
      .run(news, report ? JSON.stringify(report) : null, gitDir);
  }

  /** Each repository's latest report, newest first. */
  reports(gitDir?: string): TaskReport[] {
    return this.#db
      .sql<string>(`SELECT report FROM task_reports
        WHERE report IS NOT NULL AND git_dir = coalesce(?, git_dir)
        ORDER BY report ->> 'createdAt' DESC`)
      .pluck()
      .all(gitDir ?? null)
      .map((report) => JSON.parse(report));
  }

  #where(condition: string, ...values: string[]): StoredTask[] {
    return this.#db
      .sql<string>(`SELECT record FROM tasks WHERE ${condition} ORDER BY position`)
      .pluck()
      .all(...values)
      .map((record) => JSON.parse(record));
  }
}
