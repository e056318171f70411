import {
  InputError,
  ModelError,
  type ModelReply,
  pendingCalls,
  type Turn,
  type TurnEnd,
  textOf,
  toErrorInfo,
} from "@pkwn/protocol";
import { isRateLimit } from "./request.ts";
import { runToolCalls } from "./tool-calls.ts";

/**
 * Carries a turn on from the end of its history: pending calls, a reply, its calls, and so on.
 * `takeStep` gets the model's next reply and logs it.
 */
export async function runSteps(
  turn: Turn,
  takeStep: () => Promise<Omit<ModelReply, "usage">>,
  maxSteps = 200,
): Promise<TurnEnd> {
  const last = turn.log.history().at(-1);
  let calls = pendingCalls(turn.log.history());
  if (last?.role === "assistant" && calls.length === 0) {
    return { outcome: "done", text: textOf(last) };
  }

  let textBeforePause = "";
  for (let step = 1; ; step++) {
    await runToolCalls(turn, calls);
    turn.signal.throwIfAborted();
    if (step > maxSteps) {
      return runaway(maxSteps);
    }
    const { message, stopReason, stopDetail } = await takeStep();
    const text = textBeforePause + textOf(message);
    calls = pendingCalls([message]);
    if (calls.length === 0 && stopReason !== "paused") {
      return { outcome: "done", text, stopReason, stopDetail };
    }
    textBeforePause = calls.length === 0 ? text : "";
  }
}

/** Turns an abort and a model's failures into outcomes. Any other failure is the host's to see. */
export async function settleTurn(
  turn: Turn,
  job: (turn: Turn) => Promise<TurnEnd>,
): Promise<TurnEnd> {
  try {
    const end = await job(turn);
    return turn.signal.aborted ? { outcome: "cancelled", text: end.text } : end;
  } catch (error) {
    if (turn.signal.aborted) {
      return { outcome: "cancelled", text: "" };
    }
    if (!(error instanceof ModelError || error instanceof InputError)) {
      throw error;
    }
    const outcome = error instanceof ModelError && isRateLimit(error) ? "rate_limited" : "error";
    return { outcome, text: "", error: toErrorInfo(error) };
  }
}

function runaway(maxSteps: number): TurnEnd {
  const message = `The turn took ${maxSteps} steps without an answer. Send a message to go on, or raise maxStepsPerTurn.`;
  return { outcome: "error", text: "", error: { code: "too_many_steps", message } };
}
