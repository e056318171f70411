import { z } from "zod";
import { ApprovalRequestSchema, ErrorInfoSchema, QuestionSchema, UsageSchema } from "./common.ts";
import { lazySchema } from "./lazy-schema.ts";
import { TASK_STATUSES } from "./names.ts";
import { SessionSettings } from "./sessions.ts";
import { NotifyTarget } from "./subscriptions.ts";

export const CheckResult = lazySchema("CheckResult", () =>
  z.object({
    command: z.string(),
    passed: z.boolean(),
    exitCode: z.int().nullable().describe("`null` if it was killed, as it is at its time limit"),
    output: z.string().describe("The last part of what it printed"),
    wallMs: z.number(),
  }),
);
export type CheckResult = z.infer<typeof CheckResult>;

export const TaskFlag = lazySchema("TaskFlag", () =>
  z.object({
    code: z.enum([
      "tests_removed",
      "tests_skipped",
      "check_changed",
      "not_approved",
      "flaky",
      "secret_added",
      "large_file",
      "submodule_added",
    ]),
    path: z.string().nullable().describe("`null` for a flag that is about no one file"),
    message: z.string(),
  }),
);
export type TaskFlag = z.infer<typeof TaskFlag>;

export const TaskReview = lazySchema("TaskReview", () =>
  z.object({
    model: z.string(),
    verdict: z.enum(["approve", "revise"]),
    findings: z.array(z.string()),
  }),
);
export type TaskReview = z.infer<typeof TaskReview>;

export const ChangedFile = lazySchema("ChangedFile", () =>
  z.object({
    path: z.string(),
    oldPath: z.string().optional().describe("Where a renamed file was"),
    status: z.enum(["added", "modified", "deleted", "renamed"]),
    added: z.int().describe("In lines, like `removed`. Both are 0 for a binary file"),
    removed: z.int(),
    isBinary: z.literal(true).optional(),
  }),
);
export type ChangedFile = z.infer<typeof ChangedFile>;

/** What pkwn found out about one commit. */
export const Receipt = lazySchema("Receipt", () =>
  z.object({
    commit: z.string(),
    baseCommit: z.string(),
    check: CheckResult.nullable().describe("`null` for an unchecked task, as is `baseCheck`"),
    baseCheck: CheckResult.nullable(),
    testsFailOnBase: z
      .boolean()
      .nullable()
      .describe(
        "Whether the base fails the check once it has only the changed test files. `null` if no test changed or the base was red",
      ),
    flags: z.array(TaskFlag),
    review: TaskReview.nullable().describe("`null` if there is no reviewer, or it gave no verdict"),
    summary: z.string().describe("The agent's own account"),
    files: z.array(ChangedFile),
    rounds: z.int(),
    usage: UsageSchema.describe("Reviews included"),
    isConfined: z.boolean().describe("False if no sandbox could run"),
  }),
);
export type Receipt = z.infer<typeof Receipt>;

/** Why a task is `queued`, or what a task that `needs_input` needs. */
export const TaskWait = lazySchema("TaskWait", () =>
  z.enum([
    "slot",
    "after",
    "notBefore",
    "quota",
    "outage",
    "budget",
    "disk",
    "question",
    "approval",
    "decision",
  ]),
);
export type TaskWait = z.infer<typeof TaskWait>;

/** What a task is to do, with every default filled in. */
export const TaskPlan = lazySchema("TaskPlan", () =>
  z.object({
    ...SessionSettings.shape,
    title: z.string(),
    prompt: z.string(),
    repository: z.string().describe("The top folder of the checkout that `cwd` is in"),
    target: z.string(),
    check: z.string().nullable(),
    setup: z.string().nullable(),
    checkSource: z
      .string()
      .nullable()
      .describe("`task` if the command was given, or else the file that it was taken from"),
    setupSource: z.string().nullable(),
    after: z.array(z.string()),
    reviewer: z.string().nullable(),
    maxRounds: z.int(),
    maxCostUsd: z.number().optional(),
    maxTokens: z.int().optional(),
    timeoutMs: z.int().optional(),
    notBefore: z.string().nullable(),
    notify: z.array(NotifyTarget),
  }),
);
export type TaskPlan = z.infer<typeof TaskPlan>;

export const Task = lazySchema("Task", () =>
  TaskPlan.unwrap().extend({
    id: z.string(),
    status: z.enum(TASK_STATUSES),
    waitingFor: TaskWait.nullable(),
    activity: z
      .string()
      .nullable()
      .describe("What it is doing or waiting for, in a few words. `null` once it is at rest"),
    question: QuestionSchema.nullable().describe(
      "Open while `waitingFor` says so. `reply` answers a question",
    ),
    approval: ApprovalRequestSchema.nullable(),
    sessionId: z.string().nullable().describe("`null` until work starts"),
    branch: z
      .string()
      .describe("In the owner's repository, from the first commit until the task has landed"),
    commit: z.string().nullable(),
    baseCommit: z.string().nullable(),
    repliedCommit: z
      .string()
      .optional()
      .describe("The commit that it had when the owner last replied"),
    rounds: z.int().describe("Rounds that have started"),
    receipt: Receipt.nullable().describe(
      "About `commit`. A failed task can have one, with its red check",
    ),
    error: ErrorInfoSchema.nullable().describe("Why it failed, needs a decision, or did not land"),
    landedCommit: z.string().nullable().describe("The commit that the target gained"),
    pullRequestUrl: z.string().nullable(),
    usage: UsageSchema,
    createdAt: z.iso.datetime(),
    updatedAt: z.iso.datetime(),
  }),
);
export type Task = z.infer<typeof Task>;

/** A warning for the user who adds a task. */
export const TaskWarning = lazySchema("TaskWarning", () =>
  z.object({ code: z.string(), message: z.string() }),
);
export type TaskWarning = z.infer<typeof TaskWarning>;

export const AddedTask = lazySchema("AddedTask", () =>
  Task.unwrap().extend({
    warnings: z.array(TaskWarning),
    isDuplicate: z
      .boolean()
      .describe("True if `skipDuplicate` found this task, so that none was added"),
  }),
);
export type AddedTask = z.infer<typeof AddedTask>;

/** What adding a task would do. */
export const TaskPreview = lazySchema("TaskPreview", () =>
  TaskPlan.unwrap().extend({
    warnings: z.array(TaskWarning),
    duplicateOf: z
      .string()
      .nullable()
      .describe("The id of the repository's task that has the same prompt"),
  }),
);
export type TaskPreview = z.infer<typeof TaskPreview>;

export const TaskDiff = lazySchema("TaskDiff", () =>
  z.object({
    commit: z.string(),
    baseCommit: z.string(),
    files: z.array(
      ChangedFile.unwrap().extend({ patch: z.string(), isTruncated: z.literal(true).optional() }),
    ),
  }),
);
export type TaskDiff = z.infer<typeof TaskDiff>;

/** The state of a repository's tasks when its queue became empty. */
export const TaskReport = lazySchema("TaskReport", () =>
  z.object({
    id: z.string(),
    repository: z.string(),
    createdAt: z.iso.datetime(),
    summary: z.string().describe("The whole report as plain text"),
    tasks: z
      .array(
        Task.unwrap()
          .pick({ id: true, title: true, status: true, commit: true, error: true })
          .extend({ flags: z.array(TaskFlag.unwrap().shape.code), isChecked: z.boolean() }),
      )
      .describe(
        "Those that were ready, needed input or waited to start, and those that had ended since the report before",
      ),
    changes: z
      .array(
        Task.unwrap()
          .pick({ id: true, title: true })
          .extend({
            from: Task.unwrap().shape.status.nullable().describe("`null` if it is not in `tasks`"),
            to: Task.unwrap().shape.status.nullable().describe("`null` if it has been deleted"),
          }),
      )
      .describe("The tasks whose status or commit has changed since `createdAt`"),
    together: z
      .array(
        z.object({
          target: z.string(),
          taskIds: z.array(z.string()),
          passed: z.boolean().nullable().describe("False if any clash. `null` if none has a check"),
          check: CheckResult.nullable(),
          clashes: z
            .array(
              z.object({
                taskIds: z.array(z.string()),
                kind: z.enum(["conflict", "check"]),
                paths: z.array(z.string()),
                message: z.string(),
              }),
            )
            .describe("`taskIds` starts with the task that does not go with the others"),
        }),
      )
      .describe("The ready tasks of each target, merged and checked"),
  }),
);
export type TaskReport = z.infer<typeof TaskReport>;

/** The `data` of `dev.pkwn.task.<status>`. That of `dev.pkwn.task.report` is a `TaskReport`. */
export interface TaskNotificationData
  extends Pick<
    Task,
    | "title"
    | "status"
    | "repository"
    | "target"
    | "branch"
    | "commit"
    | "sessionId"
    | "receipt"
    | "error"
    | "question"
    | "approval"
    | "landedCommit"
  > {
  taskId: string;
  summary: string;
}
