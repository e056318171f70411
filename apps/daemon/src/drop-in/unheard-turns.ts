import { hash } from "node:crypto";
import type { FastifyReply, FastifyRequest } from "fastify";
import { whenClientLeaves } from "../http/event-stream.ts";
import type { Mode } from "./mode.ts";
import type { StartedTurn } from "./start-turn.ts";

/** Well over the SDKs' longest pause between two attempts. */
const KEPT_AFTER_END_MS = 60_000;

/**
 * Agent turns whose client left before the answer. The official SDKs give up on a long turn and
 * send the request again by themselves, and a second turn would run its tools twice.
 */
export class UnheardTurns {
  readonly #turns = new Map<string, { turn: Promise<StartedTurn> }>();

  /** The turn that this request began, if it is an SDK's repeat of one, and otherwise a new one. */
  turnFor(
    reply: FastifyReply,
    mode: Mode,
    start: () => Promise<StartedTurn>,
  ): Promise<StartedTurn> {
    if (mode.isEphemeral) {
      return start();
    }
    const { request } = reply;
    const isRepeat = Number(request.headers["x-stainless-retry-count"]) > 0;
    const earlier = isRepeat ? this.#turns.get(keyOf(request, mode)) : undefined;
    const turn = earlier?.turn ?? start();

    // The client may leave, and be back, before the turn's start is stored.
    const keep = (): void => this.#keep(keyOf(request, mode), turn);
    const left = whenClientLeaves(reply);
    left.addEventListener("abort", keep);
    if (left.aborted) {
      keep();
    }
    return turn;
  }

  #keep(key: string, turn: Promise<StartedTurn>): void {
    const kept = { turn };
    this.#turns.set(key, kept);
    const forget = (): boolean => this.#turns.get(key) === kept && this.#turns.delete(key);
    const forgetSoon = (): unknown => setTimeout(forget, KEPT_AFTER_END_MS).unref();
    turn.then(
      ({ sessions, receipt }) => sessions.result(receipt).then(forgetSoon, forgetSoon),
      forget,
    );
  }
}

function keyOf({ url, body }: FastifyRequest, mode: Mode): string {
  return hash("sha256", JSON.stringify([url, mode, body]));
}
