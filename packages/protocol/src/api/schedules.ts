import { z } from "zod";
import { OUTCOMES } from "../events.ts";
import { UsageSchema } from "./common.ts";
import { lazySchema } from "./lazy-schema.ts";
import { CreateSessionBody, SessionSettings, UpdateSessionBody } from "./sessions.ts";
import { TelegramChatId } from "./subscriptions.ts";
import { CreateTaskBody } from "./task-requests.ts";
import { TurnOptions } from "./turns.ts";

const MAX_PROMPT_LENGTH = 100_000;

const ScheduledTask = CreateTaskBody.pick({
  check: true,
  setup: true,
  target: true,
  reviewer: true,
  maxRounds: true,
  maxCostUsd: true,
  maxTokens: true,
});

/** What a schedule does, and when. */
const ScheduleJob = TurnOptions.omit({ mute: true }).extend({
  cron: z.string().max(1000).describe("Minute, hour, day of the month, month and day of the week"),
  timezone: z.string().min(1).max(100).describe("An IANA name"),
  prompt: z.string().max(MAX_PROMPT_LENGTH).regex(/\S/, "Say what the agent is to do"),
  title: z.string().max(200).optional(),
  worktree: z.boolean().describe("Works in a git worktree of its own, not in `cwd`"),
  task: z
    .union([z.boolean(), ScheduledTask])
    .optional()
    .describe("Each fire adds a task, with these fields or with the defaults, in place of a turn"),
  notifyTelegramChatId: TelegramChatId.optional(),
  enabled: z.boolean(),
});
export type ScheduleJob = z.infer<typeof ScheduleJob>;

export const CreateScheduleBody = ScheduleJob.extend(SessionSettings.shape)
  .partial()
  .required({ cron: true, prompt: true })
  .extend({
    sessionId: z
      .string()
      .optional()
      .describe("A session to fire in. Without one, the schedule needs a `cwd` and makes its own"),
    followLinks: CreateSessionBody.shape.followLinks,
  });
export type CreateScheduleBody = z.infer<typeof CreateScheduleBody>;

/** `null` puts a field back to its default. */
export const UpdateScheduleBody = ScheduleJob.partial().extend(UpdateSessionBody.shape).extend({
  timeoutMs: TurnOptions.shape.timeoutMs.nullable(),
  notifyTelegramChatId: TelegramChatId.nullish(),
});
export type UpdateScheduleBody = z.infer<typeof UpdateScheduleBody>;

const RUN_OUTCOMES = [...OUTCOMES, "skipped"] as const;
export type RunOutcome = (typeof RUN_OUTCOMES)[number];

/** It has a session's settings unless it fires in a session that it was given. */
export const Schedule = lazySchema("Schedule", () =>
  z.object({
    ...ScheduleJob.shape,
    ...SessionSettings.partial().shape,
    id: z.string(),
    sessionId: z.string().nullable(),
    createdAt: z.iso.datetime(),
    running: z.boolean().describe("Whether a run is under way"),
    nextFireAt: z.iso.datetime().nullable().describe("`null` while it is not enabled"),
    lastFireAt: z.iso.datetime().nullable(),
    lastResult: z.enum(RUN_OUTCOMES).nullable().describe("The outcome of the run that ended last"),
    lastError: z.string().nullable(),
    pausedReason: z.string().nullable().describe("Why pkwn disabled it, if it did"),
  }),
);
export type Schedule = z.infer<typeof Schedule>;

export const ScheduleRun = lazySchema("ScheduleRun", () =>
  z.object({
    id: z.string(),
    scheduleId: z.string(),
    trigger: z
      .enum(["cron", "catch-up", "manual"])
      .describe("A `catch-up` stands for every fire that was missed since `dueAt`"),
    dueAt: z.iso.datetime(),
    startedAt: z.iso.datetime(),
    sessionId: z.string().optional(),
    turnId: z.string().optional(),
    taskId: z.string().optional().describe("The task that it added, if the schedule has `task`"),
    endedAt: z.iso
      .datetime()
      .optional()
      .describe("Absent until the run has ended, as are `outcome`, `summary` and `usage`"),
    outcome: z.enum(RUN_OUTCOMES).optional(),
    summary: z.string().optional().describe("The start of the answer"),
    error: z.string().optional(),
    usage: UsageSchema.optional().describe("It includes the compaction before the run"),
    skipped: z.int().optional().describe("How many fires in a row a `skipped` run stands for"),
  }),
);
export type ScheduleRun = z.infer<typeof ScheduleRun>;
