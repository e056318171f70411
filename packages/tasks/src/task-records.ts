import { EventEmitter, once } from "node:events";
import { InputError, NotFoundError } from "@pkwn/protocol";
import type { SessionStore } from "@pkwn/store";
import { notificationOf } from "./notifications.ts";
import { followParents } from "./parents.ts";
import type { Patch, TaskRecord } from "./record.ts";

/**
 * The one place where tasks are written. A change, its notification and what follows from it for
 * the task's children share a transaction.
 */
export class TaskRecords {
  readonly #store: SessionStore;
  readonly #now: () => string;
  /** The tasks that have a step to run, cached as the queue reads them all at each change. */
  readonly #active = new Map<string, TaskRecord>();
  readonly #changes = new EventEmitter().setMaxListeners(0);

  constructor(store: SessionStore, now: () => string) {
    this.#store = store;
    this.#now = now;
    for (const task of store.tasks.active() as TaskRecord[]) {
      this.#active.set(task.id, task);
    }
  }

  /** In the order in which they became active. */
  active(): Iterable<TaskRecord> {
    return this.#active.values();
  }

  find(id: string): TaskRecord | undefined {
    return this.#active.get(id) ?? (this.#store.tasks.get(id) as TaskRecord | undefined);
  }

  /** Takes an id, or a prefix that only one has. */
  get(id: string): TaskRecord {
    const exact = this.find(id);
    if (exact) {
      return exact;
    }
    const [match, other] = this.#store.tasks.list({ idPrefix: id, limit: 2 }).data;
    if (!match || id === "") {
      const message = `There is no task ${JSON.stringify(id)}. \`pkwn tasks list\` shows them.`;
      throw new NotFoundError("task_not_found", message);
    }
    if (other) {
      throw new InputError(
        "ambiguous_id",
        `Several tasks' ids start with "${id}". Give more of it.`,
      );
    }
    return match as TaskRecord;
  }

  insert(task: TaskRecord): TaskRecord {
    this.#transaction((written) => this.#write(undefined, task, written));
    return this.get(task.id);
  }

  /** If `patch` is a function, its own writes to the store join the transaction. */
  update(id: string, patch: Patch | (() => Patch)): TaskRecord {
    this.#transaction((written) => {
      const before = this.get(id);
      const changes = typeof patch === "function" ? patch() : patch;
      this.#write(before, { ...before, ...changes }, written);
    });
    return this.get(id);
  }

  delete({ id, status }: TaskRecord): void {
    this.#transaction((written) => {
      this.#store.tasks.delete(id);
      for (const child of this.#childrenOf(id)) {
        // The target holds a landed parent's work, so its children lose nothing.
        const after = child.after.filter((parent) => parent !== id || status !== "landed");
        this.#write(child, { ...child, after }, written);
      }
    });
  }

  /** Called after each change has been stored. */
  onChange(listener: (task: TaskRecord) => void): void {
    this.#changes.on("change", listener);
  }

  async waitUntil(
    id: string,
    isReached: (task: TaskRecord) => boolean,
    signal: AbortSignal,
  ): Promise<TaskRecord> {
    while (!isReached(this.get(id))) {
      await once(this.#changes, id, { signal }).catch(() => signal.throwIfAborted());
    }
    return this.get(id);
  }

  #childrenOf(id: string): TaskRecord[] {
    return this.#store.tasks.childrenOf(id) as TaskRecord[];
  }

  #transaction(write: (written: Map<string, TaskRecord>) => void): void {
    const written = new Map<string, TaskRecord>();
    this.#store.transaction(() => write(written));
    for (const task of written.values()) {
      if (task.step === null) {
        this.#active.delete(task.id);
      } else {
        this.#active.set(task.id, task);
      }
    }
    for (const task of written.values()) {
      this.#changes.emit(task.id);
      this.#changes.emit("change", task);
    }
  }

  #write(
    before: TaskRecord | undefined,
    wanted: TaskRecord,
    written: Map<string, TaskRecord>,
  ): void {
    const { tasks, outbox } = this.#store;
    const stored = (id: string): TaskRecord | undefined => tasks.get(id) as TaskRecord | undefined;
    const task = { ...wanted, ...followParents(wanted, stored), updatedAt: this.#now() };
    tasks.put(task);
    written.set(task.id, task);

    const notification = notificationOf(before, task);
    if (notification) {
      // A program can drop a repeat by its id, but a chat would show both.
      const muted = task.notify.filter(({ kind }) => kind === "telegram");
      outbox.add(notification, { standing: true, muted, targets: task.notify });
      if (task.status !== "landed" && !before?.replayed) {
        tasks.addNews(task.place.gitDir);
      }
    }
    if (before?.status === task.status) {
      return;
    }
    for (const { id } of this.#childrenOf(task.id)) {
      // Read again, as it may also be the child of a sibling that was just written.
      const child = stored(id);
      if (child && followParents(child, stored)) {
        this.#write(child, child, written);
      }
    }
  }
}
