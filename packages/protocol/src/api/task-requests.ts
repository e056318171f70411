import { z } from "zod";
import { TASK_STATUSES } from "./names.ts";
import { SessionSettings } from "./sessions.ts";
import { NotifyTargets } from "./subscriptions.ts";

const MAX_PROMPT_LENGTH = 100_000;

const Model = z.string().min(1).max(256);
const Command = z
  .string()
  .max(10_000)
  .regex(/\S/, "Give a command, or null for none")
  .refine((text) => !text.includes("\0"), "Remove the NUL character");

export const CreateTaskBody = SessionSettings.partial()
  .required({ cwd: true })
  .extend({
    prompt: z.string().max(MAX_PROMPT_LENGTH).regex(/\S/, "Say what is to change"),
    title: z.string().max(200).optional().describe("By default, the first line of the prompt"),
    check: Command.nullish().describe(
      "A shell command. `null` for an unchecked task. By default, the project's",
    ),
    setup: Command.nullish().describe(
      "A shell command. `null` for none. By default, the project's",
    ),
    target: z
      .string()
      .min(1)
      .max(256)
      .optional()
      .describe("The branch to land on. By default, the one that is checked out in `cwd`"),
    after: z
      .array(z.string().min(1).max(64))
      .max(64)
      .optional()
      .describe("The ids of the tasks that this one builds on"),
    reviewer: Model.nullish().describe("A model. `null` for no review"),
    maxRounds: z.int().min(1).max(100).optional(),
    maxCostUsd: z.number().positive().optional(),
    maxTokens: z.int().positive().optional(),
    timeoutMs: z.int().min(0).optional().describe("The limit of one round's turn. 0 for none"),
    notBefore: z.iso
      .datetime({ offset: true, error: "Give a time such as 2030-01-31T02:00:00Z" })
      .optional(),
    notify: NotifyTargets.optional().describe(
      "Told when the task is ready, needs input, fails or lands",
    ),
    skipDuplicate: z
      .boolean()
      .optional()
      .describe(
        "Adds nothing if the repository has a task with this prompt, and answers with that task",
      ),
  });
export type CreateTaskBody = z.infer<typeof CreateTaskBody>;

/** Tasks come newest first. */
export const ListTasksQuery = z.object({
  status: z
    .string()
    .refine(
      (list) => list.split(",").every((name) => TASK_STATUSES.some((status) => status === name)),
      `Use ${TASK_STATUSES.join(", ")}`,
    )
    .optional()
    .describe("One status, or several with commas between them"),
  cwd: z.string().optional().describe("Any folder of the repository"),
  idPrefix: z.string().optional(),
  sessionId: z.string().optional(),
  limit: z.coerce.number().int().min(1).max(1000).optional(),
  cursor: z.string().optional().describe("The `nextCursor` of the page before"),
});
export type ListTasksQuery = z.infer<typeof ListTasksQuery>;

const LineComment = z.strictObject({
  path: z.string().min(1).max(4096),
  line: z.int().min(1).describe("In the file as the task's commit has it"),
  text: z.string().max(MAX_PROMPT_LENGTH).regex(/\S/, "The comment is empty"),
});

export const ReplyToTaskBody = z
  .strictObject({
    text: z.string().max(MAX_PROMPT_LENGTH).optional(),
    comments: z.array(LineComment).max(1000).optional(),
  })
  .refine((body) => Boolean(body.text?.trim()) || Boolean(body.comments?.length), {
    path: ["text"],
    message: "The reply is empty. Send some text or a comment",
  });
export type ReplyToTaskBody = z.infer<typeof ReplyToTaskBody>;

export const LandTaskBody = z.strictObject({
  commit: z
    .string()
    .regex(/^[0-9a-f]{7,64}$/, "Give the task's `commit`")
    .describe("The commit that the owner saw, or 7 or more of its first characters"),
  pr: z.boolean().optional().describe("Pushes the branch and opens a pull request instead"),
});
export type LandTaskBody = z.infer<typeof LandTaskBody>;

/** Each field that is set replaces the task's old value. */
export const RetryTaskBody = CreateTaskBody.pick({
  backend: true,
  agent: true,
  model: true,
  effort: true,
  reviewer: true,
  check: true,
  setup: true,
  target: true,
  after: true,
  maxRounds: true,
  maxCostUsd: true,
  maxTokens: true,
});
export type RetryTaskBody = z.infer<typeof RetryTaskBody>;

export const TaskDiffQuery = z.object({
  since: z
    .literal("reply")
    .optional()
    .describe("With `reply`, only what has changed since `repliedCommit`"),
});
export type TaskDiffQuery = z.infer<typeof TaskDiffQuery>;

export const TaskReportsQuery = z.object({ cwd: z.string().optional() });
export type TaskReportsQuery = z.infer<typeof TaskReportsQuery>;
