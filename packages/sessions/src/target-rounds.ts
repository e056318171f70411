import type { ErrorInfo, SessionSettings, TurnEnd } from "@pkwn/protocol";
import type { SpentQuota } from "@pkwn/store";
import type { Host, Target } from "./options.ts";
import { firstUnspent, spentQuotas } from "./spent-quotas.ts";
import { labelOf, mainTarget, targetsOf } from "./targets.ts";

export type Failure = TurnEnd & { error: ErrorInfo };

/** Which of a turn's targets to try next. A round tries each of them once. */
export class TargetRounds {
  readonly #host: Host;

  // The sets and maps below are keyed by target label.
  readonly #triedInRound = new Set<string>();
  readonly #triedInTurn = new Set<string>();
  /** Targets whose last failure was transient. */
  readonly #down = new Map<string, Failure>();
  /** Targets that a request gate refused in this turn. Other turns may still use them. */
  readonly #refused = new Map<string, SpentQuota>();

  constructor(host: Host) {
    this.#host = host;
  }

  /** With the gates' refusals. Sorted by reset time, soonest first. */
  spentQuotas(): SpentQuota[] {
    const host = this.#host;
    const refused = [...this.#refused.values()].filter(({ until }) => until > host.now());
    return [...spentQuotas(host), ...refused].sort((a, b) => a.until.localeCompare(b.until));
  }

  /** Returns `undefined` at the end of a round. */
  next(settings: SessionSettings, spent: readonly SpentQuota[]): Target | undefined {
    const listed = targetsOf(settings);
    const untried = listed.filter((target) => !this.#triedInRound.has(labelOf(target)));
    // A throttle with no reset time blocks only other turns. This turn uses its own backoff.
    const blocking = spent.filter(
      ({ modelRef, error }) => error.resetAt || !this.#down.has(modelRef),
    );
    const unspent = firstUnspent(untried, listed, blocking);

    // Try the exhausted model once before failing: the user may have bought more quota.
    const main = mainTarget(settings);
    const mayAskAnyway = !settings.waitForQuota && !this.wasTried(main);
    return unspent ?? (mayAskAnyway ? main : undefined);
  }

  startRound(): void {
    this.#triedInRound.clear();
  }

  /** Also clears the target's last failure or refusal. */
  markTried(target: Target): void {
    const label = labelOf(target);
    this.#triedInRound.add(label);
    this.#triedInTurn.add(label);
    this.#down.delete(label);
    this.#refused.delete(label);
  }

  /** In any round of this turn. */
  wasTried(target: Target): boolean {
    return this.#triedInTurn.has(labelOf(target));
  }

  retryInRound(target: Target): void {
    this.#triedInRound.delete(labelOf(target));
  }

  markDown(target: Target, failure: Failure): void {
    this.#down.set(labelOf(target), failure);
  }

  /** Returns `undefined` unless the target is down. */
  failureOf(target: Target): Failure | undefined {
    return this.#down.get(labelOf(target));
  }

  markRefused(target: Target, quota: SpentQuota): void {
    this.#refused.set(labelOf(target), quota);
  }

  refusalOf(target: Target): SpentQuota | undefined {
    return this.#refused.get(labelOf(target));
  }
}
