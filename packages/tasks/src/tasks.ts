import { hash } from "node:crypto";
import { resolve } from "node:path";
import {
  type AddedTask,
  ConflictError,
  type CreateTaskBody,
  isoTime,
  type LandTaskBody,
  type ListTasksQuery,
  type Page,
  PkwnError,
  type ReplyToTaskBody,
  type RetryTaskBody,
  systemClock,
  type Task,
  type TaskDiff,
  type TaskDiffQuery,
  type TaskPreview,
  type TaskReport,
  type TaskReportsQuery,
  type Tool,
} from "@pkwn/protocol";
import { KeyedQueue, keyReused, realPathOf } from "@pkwn/protocol/internal";
import type { PlannedRequest, RequestRefusal } from "@pkwn/sessions";
import { locate, Repository } from "@pkwn/workspaces/internal";
import { Planner } from "./add/planner.ts";
import { dropRefs } from "./branch.ts";
import { overDailyBudget, overOwnBudget } from "./budget.ts";
import { giveUpTool } from "./give-up.ts";
import type { Host, TasksOptions } from "./options.ts";
import { replyText } from "./prompts.ts";
import { Queue } from "./queue.ts";
import { type TaskRecord, toPlan, toTask } from "./record.ts";
import { deliverReply, refuseIfLanding, retry } from "./reply-and-retry.ts";
import { withChanges } from "./report.ts";
import { startLanding } from "./start-landing.ts";
import { diffOf } from "./task-diff.ts";
import { TaskRecords } from "./task-records.ts";
import { freeSlots, isAtWork, NO_SLOT, SLOT_WAIT, Waits } from "./waits.ts";

const PAGE_SIZE = 1000;
const CANCELLED = { code: "cancelled", message: "It was cancelled. Reply or retry to go on." };

/** Every task of one store. Call `start` after the sessions' own, and `close` before theirs. */
export class Tasks {
  readonly #host: Host;
  readonly #planner: Planner;
  readonly #queue: Queue;
  readonly #replies = new KeyedQueue();
  readonly #closing = new AbortController();

  constructor(options: TasksOptions) {
    const clock = options.clock ?? systemClock;
    const now = (): string => isoTime(clock.now());
    const records = new TaskRecords(options.store, now);
    this.#host = { ...options, clock, now, records, locks: new KeyedQueue() };
    this.#planner = new Planner(this.#host);
    this.#queue = new Queue(this.#host);
  }

  /** Resumes each task at its stored step. Reap the last run's processes first. */
  start(): void {
    this.#queue.start();
  }

  async close(): Promise<void> {
    const message = "The daemon is shutting down. Tasks go on when it starts again.";
    this.#closing.abort(new PkwnError("shutting_down", message));
    await this.#queue.close();
  }

  /** Calls the listener after each change to a task. */
  onChange(listener: (task: Task) => void): void {
    this.#host.records.onChange((task) => listener(this.#toApiTask(task)));
  }

  async preview(body: CreateTaskBody): Promise<TaskPreview> {
    const { task, warnings } = await this.#planner.plan(body);
    return { ...toPlan(task), warnings, duplicateOf: this.#duplicateOf(task)?.id ?? null };
  }

  async add(
    body: CreateTaskBody,
    { idempotencyKey }: { idempotencyKey?: string } = {},
  ): Promise<AddedTask> {
    const requestDigest = hash("sha256", JSON.stringify(body));
    const repeated = this.#repeated(idempotencyKey, requestDigest);
    if (repeated) {
      return { ...this.#toApiTask(repeated), warnings: [], isDuplicate: false };
    }
    const { task, warnings } = await this.#planner.plan(body);
    // Nothing is awaited from here on, so two requests at once cannot both add it.
    const duplicate = body.skipDuplicate ? this.#duplicateOf(task) : undefined;
    const stored =
      this.#repeated(idempotencyKey, requestDigest) ??
      duplicate ??
      this.#host.records.insert({ ...task, idempotencyKey, requestDigest });
    return { ...this.#toApiTask(stored), warnings, isDuplicate: stored === duplicate };
  }

  /** Like every method here, it takes an id or a prefix that only one has. */
  get(id: string): Task {
    return this.#toApiTask(this.#host.records.get(id));
  }

  async list({
    status,
    cwd,
    limit = PAGE_SIZE,
    ...query
  }: ListTasksQuery = {}): Promise<Page<Task>> {
    const gitDir = await this.#gitDirOf(cwd);
    const page = this.#host.store.tasks.list({
      ...query,
      statuses: status?.split(","),
      gitDir,
      limit,
    });
    const waits = new Waits(this.#host);
    return { ...page, data: page.data.map((task) => this.#toApiTask(task as TaskRecord, waits)) };
  }

  async reports({ cwd }: TaskReportsQuery = {}): Promise<TaskReport[]> {
    const reports = this.#host.store.tasks.reports(await this.#gitDirOf(cwd));
    return reports.map((report) => withChanges(this.#host, report));
  }

  diff(id: string, query: TaskDiffQuery = {}): Promise<TaskDiff> {
    return diffOf(this.#host, this.#host.records.get(id), query);
  }

  /** Answers an open question, refuses an open approval, or else sends the task back to work. */
  async reply(
    id: string,
    body: ReplyToTaskBody,
    { idempotencyKey }: { idempotencyKey?: string } = {},
  ): Promise<Task> {
    const { records } = this.#host;
    const found = records.get(id);
    const answered = await this.#replies.run(found.id, async () => {
      const task = records.get(found.id);
      const isAnswer = await deliverReply(this.#host, task, replyText(body), idempotencyKey);
      return isAnswer ? task : undefined;
    });
    if (!answered) {
      return this.get(found.id);
    }
    const isClosed = ({ question, approval }: TaskRecord): boolean =>
      question?.id !== answered.question?.id || approval?.id !== answered.approval?.id;
    return this.#toApiTask(await this.#until(found.id, isClosed));
  }

  async retry(id: string, body: RetryTaskBody): Promise<Task> {
    return this.#toApiTask(await retry(this.#host, id, body));
  }

  /** Resolves once the landing is stored. It continues even if the caller disconnects. */
  async startLanding(id: string, body: LandTaskBody): Promise<Task> {
    return this.#toApiTask(await startLanding(this.#host, id, body));
  }

  /** Resolves once the task has landed or gone back to work, and throws if it stays ready. */
  async land(id: string, body: LandTaskBody): Promise<Task> {
    const started = await this.startLanding(id, body);
    const task = await this.#until(started.id, ({ status }) => status !== "landing");
    if (task.status === "ready" && task.error) {
      throw new ConflictError(task.error.code, task.error.message);
    }
    return this.#toApiTask(task);
  }

  /** Resolves once its work is on its branch, and nothing of it runs. */
  async cancel(id: string): Promise<Task> {
    const { records } = this.#host;
    const task = records.get(id);
    if (task.status === "landed" || task.landing?.commit || task.landedCommit !== null) {
      refuseIfLanding(task);
    }
    if (task.step === null && (task.status === "cancelled" || task.status === "failed")) {
      return this.#toApiTask(task);
    }
    const ending = { status: "cancelled", error: CANCELLED } as const;
    records.update(task.id, { step: "rest", ending, stepAfterParents: undefined });
    this.#queue.interrupt(task.id);
    return this.#toApiTask(await this.#until(task.id, ({ step }) => step !== "rest"));
  }

  /** Its session stays, and so does a branch with work that has not landed. */
  async delete(id: string): Promise<void> {
    const { records, git, workspaces } = this.#host;
    const found = records.get(id);
    while (records.get(found.id).step !== null) {
      await this.cancel(found.id);
    }
    const task = records.get(found.id);
    const repository = new Repository(task.place, git);
    if (task.hasUnsavedWork && workspaces.exists(task.id, repository)) {
      throw new ConflictError(
        "work_unsaved",
        `The only copy of this task's work is in ${workspaces.pathOf(task.id, repository)}. Move or remove that folder first.`,
      );
    }
    records.delete(task);
    await workspaces.remove(task.id);
    if (repository.exists && task.baseCommit !== null) {
      await dropRefs(repository, task);
    }
  }

  /** Returns the extra tools of a task's own session. */
  toolsFor(sessionId: string): Tool[] {
    const task = this.#taskOf(sessionId);
    return task?.sessionId === sessionId ? [giveUpTool(this.#host, task.id)] : [];
  }

  /** Called before each model request of a task's sessions and their subagents. */
  async gate({ session, target }: PlannedRequest): Promise<RequestRefusal | undefined> {
    const host = this.#host;
    const task = this.#taskOf(session.id);
    if (!task?.turn) {
      return undefined;
    }
    const limit = overOwnBudget(host, task) ?? overDailyBudget(host);
    if (limit) {
      return { action: "end", ...limit };
    }
    // It gave its slot up when it asked a question. The turn is resumed when it has one again.
    if (session.id === task.sessionId && !isAtWork(task) && freeSlots(host) <= 0) {
      return { action: "end", code: NO_SLOT, message: "The task waits for a slot." };
    }
    if (target.kind !== "backend") {
      return undefined;
    }
    await host.models.refreshQuota(target.name);
    const kept = host.models.keptQuota({ backend: target.name, model: target.model });
    return kept && { action: "fall_back", ...kept };
  }

  #taskOf(sessionId: string): TaskRecord | undefined {
    const id = this.#host.store.tasks.idForSession(sessionId);
    return id === undefined ? undefined : this.#host.records.find(id);
  }

  #until(id: string, isReached: (task: TaskRecord) => boolean): Promise<TaskRecord> {
    return this.#host.records.waitUntil(id, isReached, this.#closing.signal);
  }

  /** Why a task is queued changes with the time and with other tasks, so it is not stored. */
  #toApiTask(record: TaskRecord, waits = new Waits(this.#host)): Task {
    const task = toTask(record);
    if (task.status !== "queued") {
      return task.status === "needs_input" ? { ...task, activity: null } : task;
    }
    const { waitingFor, activity } = waits.of(record) ?? SLOT_WAIT;
    return { ...task, waitingFor, activity };
  }

  #duplicateOf({ place, promptDigest }: TaskRecord): TaskRecord | undefined {
    return this.#host.store.tasks.withPrompt(place.gitDir, promptDigest) as TaskRecord | undefined;
  }

  #repeated(key: string | undefined, requestDigest: string): TaskRecord | undefined {
    const { tasks } = this.#host.store;
    const earlier =
      key === undefined ? key : (tasks.withIdempotencyKey(key) as TaskRecord | undefined);
    if (earlier && earlier.requestDigest !== requestDigest) {
      throw keyReused("task");
    }
    return earlier;
  }

  /** The tasks of a repository that has gone can still be asked for by its top folder. */
  async #gitDirOf(cwd: string | undefined): Promise<string | undefined> {
    if (cwd === undefined) {
      return undefined;
    }
    const place = await locate(cwd, this.#host.git).catch(() => undefined);
    return place?.gitDir ?? realPathOf(resolve(cwd, ".git"));
  }
}
