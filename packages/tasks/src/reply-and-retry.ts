import { hash } from "node:crypto";
import { ConflictError, InputError, type RetryTaskBody } from "@pkwn/protocol";
import { keyReused } from "@pkwn/protocol/internal";
import { Repository } from "@pkwn/workspaces/internal";
import { checkLimits, findParents, findTarget } from "./add/planner.ts";
import { chooseReviewer } from "./add/reviewer.ts";
import { updateRedBase } from "./base-check.ts";
import { usageOf } from "./budget.ts";
import type { Host } from "./options.ts";
import { continuePrompt } from "./prompts.ts";
import { type Patch, shortId, type TaskRecord } from "./record.ts";

/** Differs from every list of commits, so that the task's work is moved to a new base. */
const OUTDATED = "outdated";

export function refuseIfLanding({ id, status }: TaskRecord): void {
  if (status === "landed") {
    throw new ConflictError("task_landed", `Task ${shortId(id)} has landed. Add a new task.`);
  }
  if (status === "landing") {
    throw new ConflictError("task_busy", `Task ${shortId(id)} is landing. Wait for that to end.`);
  }
}

/** Fresh rounds and a fresh budget. A task at rest goes back to the queue. */
function freshStart(host: Host, task: TaskRecord): Patch {
  const granted = { roundsLeft: task.maxRounds, usageBefore: usageOf(host, task) };
  if (task.step !== null) {
    return granted;
  }
  return {
    ...granted,
    status: "queued",
    step: "prepare",
    waitingFor: null,
    error: null,
    stepAfterParents: undefined,
    clashingCommits: undefined,
    after: task.after.filter((id) => host.records.find(id)),
  };
}

/**
 * Delivers a reply once for each key. Returns true if it answered an open question or approval.
 * Calls for one task must not overlap.
 */
export async function deliverReply(
  host: Host,
  task: TaskRecord,
  text: string,
  key: string | undefined,
): Promise<boolean> {
  const { records, sessions } = host;
  const { question, approval, turn, replyKeys = [] } = task;
  const digest = hash("sha256", text);
  const earlier = replyKeys.find((each) => each.key === key);
  if (earlier && earlier.digest !== digest) {
    throw keyReused("reply");
  }
  if (earlier) {
    return false;
  }

  const keys = key === undefined ? {} : { replyKeys: [...replyKeys, { key, digest }] };
  if (!turn || !(question || approval) || task.step === "rest") {
    refuseIfLanding(task);
    records.update(task.id, { ...withReply(host, task, text), ...keys });
    return false;
  }
  if (question) {
    await sessions.answerQuestion(turn.sessionId, question.id, text);
  } else if (approval) {
    await sessions.answerApproval(turn.sessionId, approval.id, "deny", { reason: text });
  }
  // Stored after the answer, so that a crash between the two repeats a reply and never loses one.
  records.update(task.id, keys);
  return true;
}

function withReply(host: Host, task: TaskRecord, text: string): Patch {
  const isUnderWay = task.step !== null;
  return {
    ...(isUnderWay && task.rounds === 0 ? {} : freshStart(host, task)),
    replies: [...task.replies, text],
    hasLateReply: isUnderWay,
    wantsNewestBase: task.wantsNewestBase || task.baseCheck?.passed === false,
    repliedCommit: task.commit ?? undefined,
    repliedBase: task.baseCommit ?? undefined,
    // One that waits to be replayed has to go to its agent now.
    ...(task.status === "queued" && task.step === "replay" && { step: "prepare" }),
  };
}

export async function retry(host: Host, id: string, body: RetryTaskBody): Promise<TaskRecord> {
  const { records, sessions, store } = host;
  const { backend, agent, model, effort, reviewer, after, check, setup, ...fields } = body;
  if (fields.target !== undefined) {
    await findTarget(new Repository(records.get(id).place, host.git), fields.target);
  }
  const before = records.get(id);
  refuseIfLanding(before);
  if (before.step === "rest" || (before.step !== null && before.status !== "queued")) {
    const message = `Task ${shortId(before.id)} is at work. Reply to it, or cancel it first.`;
    throw new ConflictError("task_busy", message);
  }

  const models = { backend, agent, model, effort };
  const settings = sessions.settingsAfter(before.settings, models);
  const keepsReviewer = reviewer === undefined && before.isReviewerChosen;
  const task: TaskRecord = {
    ...before,
    ...fields,
    ...(check !== undefined && { check, checkSource: "task" }),
    ...(setup !== undefined && { setup, setupSource: "task" }),
    settings,
    reviewer: keepsReviewer ? before.reviewer : chooseReviewer(host, settings, reviewer),
    isReviewerChosen: keepsReviewer || reviewer !== undefined,
    pause: undefined,
  };
  checkLimits(settings, task);
  task.after = findParents(host, task, after ?? task.after.filter((each) => records.find(each)));
  refuseCycle(host, task);

  return records.update(task.id, () => {
    if (task.sessionId !== null && store.sessions.get(task.sessionId)) {
      sessions.update(task.sessionId, models);
    }
    // What made the base red may have passed, such as a database that was down.
    updateRedBase(host, task, { isStale: true });
    return {
      ...task,
      ...freshStart(host, task),
      wantsNewestBase: true,
      // The queued review may be by a reviewer, or of a check, that the retry has replaced.
      ...(task.step === "review" && { step: "check", turn: undefined, receipt: null }),
      ...(task.target !== before.target && { parentCommits: OUTDATED }),
      // Without a receipt, the commit is checked again even if the agent leaves it as it is.
      ...(task.step === null && {
        nextMessage: task.nextMessage ?? continuePrompt(task),
        receipt: null,
      }),
    };
  });
}

function refuseCycle({ records }: Host, task: TaskRecord): void {
  const ancestors = new Set(task.after);
  for (const id of ancestors) {
    if (id === task.id) {
      const message = `Task ${shortId(id)} would wait for itself: \`after\` makes a cycle.`;
      throw new InputError("after_cycle", message);
    }
    for (const parent of records.find(id)?.after ?? []) {
      ancestors.add(parent);
    }
  }
}
