import {
  type Driver,
  type ErrorInfo,
  isTransient,
  PkwnError,
  type Retrying,
  type SessionSettings,
  type TurnEnd,
  toErrorInfo,
} from "@pkwn/protocol";
import { DRIVER_CAPABILITIES } from "@pkwn/protocol/internal";
import type { SpentQuota } from "@pkwn/store";
import { capabilitiesOf } from "./capabilities.ts";
import type { Target } from "./options.ts";
import { lastRetry, Outage } from "./outage.ts";
import { asSpentQuota, asStop, firstRefusal, refusalInfo } from "./request-gate.ts";
import { newSpentQuota, quotaErrorOf } from "./spent-quotas.ts";
import { SwitchAnnouncer } from "./switch-announcer.ts";
import { type Failure, TargetRounds } from "./target-rounds.ts";
import { labelOf, mainTarget, targetsOf } from "./targets.ts";
import type { TurnParts } from "./turn-parts.ts";
import { ignoreFailure } from "./turn-writer.ts";
import { VendorWaits } from "./vendor-waits.ts";

/**
 * How long to retry before falling back. Most outages are shorter, and a fallback's cache is cold.
 */
const FALLBACK_AFTER_MS = 20_000;
/** A relayed agent has no step limit, and could make one call and then fail on every restart. */
const MAX_AGENT_RECOVERIES = 10;

/** Errors specific to one model or its route, so the next fallback may still work. */
const UNUSABLE_CODES = new Set([
  "not_installed",
  "no_credential",
  "credential_rejected",
  "not_allowed",
  "unsupported_setting",
  "compaction_unsupported",
  "request_rejected",
]);

/** Continues the turn from the end of its history. */
type Attempt = (target: Target, driver: Driver) => Promise<TurnEnd>;

interface Attempting {
  target: Target;
  driver: Driver;
  hasOutput?: boolean;
}

/**
 * Moves a turn to the next model when one is out of quota or down. When a round has none left,
 * the turn waits for the outage to end or, with `waitForQuota`, for a quota.
 */
export class Failover {
  readonly #parts: TurnParts;
  readonly #rounds: TargetRounds;
  readonly #outage: Outage;
  readonly #vendorWaits: VendorWaits;
  readonly #switches: SwitchAnnouncer;
  #settings: SessionSettings;
  #attempting: Attempting | undefined;
  #lastFailure: Failure | undefined;
  #agentRecoveries = 0;

  /** The labels of the targets that accepted a connection, so that their address is right. */
  readonly #reached = new Set<string>();
  readonly #skipNotices = new Set<string>();

  constructor(parts: TurnParts) {
    const { host, session, turn, waits, signal } = parts;
    this.#parts = parts;
    this.#rounds = new TargetRounds(host);
    this.#settings = session;
    this.#switches = new SwitchAnnouncer(parts);
    // The client of a model request does its own retrying.
    const limitMs = turn.kind === "model" ? 0 : (host.outageMs ?? 0);
    this.#outage = new Outage(host.clock, limitMs);
    this.#vendorWaits = new VendorWaits(host, waits, signal);
  }

  /** Applies new settings, and wakes a turn that is waiting for a vendor so that it tries them. */
  updateSettings(settings: SessionSettings): void {
    this.#settings = settings;
    this.#vendorWaits.wake();
  }

  async run(attempt: Attempt): Promise<TurnEnd> {
    const { signal } = this.#parts;
    await this.#restoreOutage();
    while (true) {
      signal.throwIfAborted();
      const spent = this.#rounds.spentQuotas();
      const target = this.#rounds.next(this.#settings, spent);
      const end = await (target ? this.#try(target, spent, attempt) : this.#endRound(spent));
      if (end) {
        return end;
      }
    }
  }

  /** Asks the host's gates whether the next model request may start, and throws if it may not. */
  async beforeRequest(): Promise<void> {
    const { host, session, turn, isTask, writer, signal, stop } = this.#parts;
    const target = this.#attempting?.target;
    if (
      !target ||
      !DRIVER_CAPABILITIES[target.kind].isStartedByHost ||
      !host.requestGates?.length
    ) {
      return;
    }
    await writer.usageStored;
    const refusal = await firstRefusal(host, { session, turnId: turn.id, target, isTask });
    if (refusal?.action === "fall_back") {
      const quota = newSpentQuota(host, target, refusalInfo(refusal), undefined);
      this.#rounds.markRefused(target, quota);
      throw asSpentQuota(refusal);
    }
    if (refusal) {
      stop(asStop(refusal));
    }
    signal.throwIfAborted();
  }

  /** The driver is about to show or store something from its model. */
  noteOutput(): void {
    this.#switches.announcePending();
    const attempt = this.#attempting;
    if (attempt && !attempt.hasOutput) {
      attempt.hasOutput = true;
      this.#reached.add(labelOf(attempt.target));
    }
    this.#vendorWaits.end();
  }

  /** The turn made progress, so the next failure starts a new outage. */
  noteProgress(): void {
    this.noteOutput();
    const isAgentBack = this.#attempting?.driver.hasOwnTools && this.#outage.isLong;
    if (!isAgentBack || ++this.#agentRecoveries <= MAX_AGENT_RECOVERIES) {
      this.#outage.end();
    }
  }

  /** Logs a driver's own quick retry. */
  noteRetry(retry: Retrying): void {
    const attempt = this.#attempting;
    // An agent with its own tools could act at any moment, so a restart must not run it again.
    if (
      !attempt ||
      attempt.driver.hasOwnTools ||
      !this.#waitsOutOutages ||
      !isTransient(retry.error)
    ) {
      this.#parts.writer.emit(retry);
      return;
    }
    this.#noteTransient(attempt.target, retry.error);
    ignoreFailure(this.#vendorWaits.beginOutage(retry.error, [retry]));
  }

  /**
   * Whether the driver may retry by itself. Stalls and long outages are left to this class's
   * backoff.
   */
  mayRetry(error: ErrorInfo): boolean {
    const isLeftToHost = this.#outage.isLong || error.code === "stream_stalled";
    return !(this.#waitsOutOutages && isTransient(error) && isLeftToHost);
  }

  get #waitsOutOutages(): boolean {
    return this.#outage.limitMs > 0;
  }

  async #restoreOutage(): Promise<void> {
    const { turn, writer } = this.#parts;
    const retry = turn.state === "waiting" ? lastRetry(writer.earlierEvents) : undefined;
    if (!retry) {
      return;
    }
    this.#outage.restore(retry);
    await this.#vendorWaits.beginOutage(retry.error);
    const askedMs = this.#askedWaitMs(retry.error);
    if (retry.error.resetAt && askedMs > 0) {
      await this.#vendorWaits.pauseForRetry(this.#outage.nextRetry(retry.error, askedMs));
    }
  }

  /** Returns the turn's end, or undefined if the turn goes on. */
  async #try(
    target: Target,
    spent: readonly SpentQuota[],
    attempt: Attempt,
  ): Promise<TurnEnd | undefined> {
    const { host, writer, session, signal } = this.#parts;
    const label = labelOf(target);
    const isRepeat = this.#rounds.wasTried(target);
    this.#rounds.markTried(target);

    const credential =
      target.kind === "backend" ? host.drivers.credentialOf?.(target.name) : undefined;
    const driver = await this.#open(target);
    if (!driver) {
      return undefined;
    }
    await this.#beginAttempt(target, driver, isRepeat, spent);
    const end = await this.#runAttempt(target, driver, attempt);
    const refused = this.#rounds.refusalOf(target);
    if (refused) {
      this.#lastFailure = { outcome: "rate_limited", text: "", error: refused.error };
      return undefined;
    }
    if (end.error) {
      writer.voidDeltas(end.error);
    }
    if (end.outcome === "done" && spent.some((quota) => quota.modelRef === label)) {
      await writer.commit({ writeAfter: () => host.store.quotas.markUsable(label) });
    }
    if (end.outcome === "rate_limited") {
      const error = end.error ?? quotaErrorOf(target, []);
      const quota = newSpentQuota(host, target, error, credential);
      await writer.commit({ writeAfter: () => host.store.quotas.markSpent(quota) });
      this.#noteLimit(target, { ...end, error });
      return undefined;
    }

    const { error } = end;
    if (!error || signal.aborted || !capabilitiesOf(session).canRetry) {
      return end;
    }
    if (UNUSABLE_CODES.has(error.code) || this.#mayBeWrongAddress(target, error)) {
      return this.#skip(target, error) ? undefined : end;
    }
    if (!isTransient(error)) {
      return end;
    }
    await this.#afterOutage(target, { ...end, error });
    return undefined;
  }

  /** Returns undefined for a fallback that is unavailable, such as one with no login. */
  async #open(target: Target): Promise<Driver | undefined> {
    try {
      return await this.#parts.host.drivers.driverFor(target);
    } catch (error) {
      if (this.#skip(target, toErrorInfo(error))) {
        return undefined;
      }
      throw error;
    }
  }

  async #beginAttempt(
    target: Target,
    driver: Driver,
    isRepeat: boolean,
    spent: readonly SpentQuota[],
  ): Promise<void> {
    await this.#switches.prepare(
      target,
      (left) => this.#lastFailure?.error ?? quotaErrorOf(left, spent),
    );
    // While all targets are down, announce a switch only once the new target answers.
    const isShownLater = isRepeat && this.#outage.isLong && !driver.hasOwnTools;
    if (!isShownLater) {
      this.#switches.announcePending();
    }
    if (driver.hasOwnTools) {
      this.#vendorWaits.end();
    }
    this.#attempting = { target, driver };
  }

  async #runAttempt(target: Target, driver: Driver, attempt: Attempt): Promise<TurnEnd> {
    try {
      if (driver.hasOwnTools) {
        // The agent makes its own requests, so this is the only chance to check the gates.
        await this.beforeRequest();
      }
      return await attempt(target, driver);
    } catch (error) {
      if (!(error instanceof PkwnError)) {
        throw error;
      }
      return { outcome: "error", text: "", error: toErrorInfo(error) };
    } finally {
      this.#attempting = undefined;
      this.#switches.dropPending();
    }
  }

  /** An attended turn fails at once if it has never connected, as the address may be wrong. */
  #mayBeWrongAddress(target: Target, error: ErrorInfo): boolean {
    const { turn } = this.#parts;
    const failsFast = !this.#waitsOutOutages || (turn.options.attended && turn.state === "queued");
    return Boolean(failsFast) && neverConnected(error) && !this.#reached.has(labelOf(target));
  }

  /** Skips a fallback with a notice. Returns false for the main target, which is never skipped. */
  #skip(target: Target, error: ErrorInfo): boolean {
    if (labelOf(target) === labelOf(mainTarget(this.#settings))) {
      return false;
    }
    const message = `Skipped the fallback ${labelOf(target)}: ${error.message}`;
    if (!this.#skipNotices.has(message)) {
      this.#skipNotices.add(message);
      this.#parts.writer.emit({ type: "notice", code: "fallback_unusable", message });
    }
    return true;
  }

  #noteTransient(target: Target, error: ErrorInfo): void {
    this.#outage.noteFailure();
    if (!neverConnected(error)) {
      this.#reached.add(labelOf(target));
    }
  }

  #noteLimit(target: Target, failure: Failure): void {
    this.#lastFailure = failure;
    // With `waitForQuota`, a throttle is treated like a spent quota: the wait has no limit.
    if (
      isTransient(failure.error) &&
      !this.#settings.waitForQuota &&
      capabilitiesOf(this.#parts.session).canRetry
    ) {
      this.#noteTransient(target, failure.error);
      this.#rounds.markDown(target, failure);
    }
  }

  /** Early in an outage, the same target gets another try before any fallback does. */
  async #afterOutage(target: Target, failure: Failure): Promise<void> {
    const { error } = failure;
    this.#lastFailure = failure;
    this.#noteTransient(target, error);
    this.#rounds.markDown(target, failure);

    const outage = this.#outage;
    const untilFallbackMs = Math.min(FALLBACK_AFTER_MS, outage.limitMs / 2) - outage.waitedMs;
    const askedMs = this.#askedWaitMs(error);
    if (askedMs < untilFallbackMs && error.code !== "stream_stalled") {
      await this.#vendorWaits.pauseForRetry(outage.nextRetry(error, askedMs, untilFallbackMs));
      this.#rounds.retryInRound(target);
    }
  }

  /** Waits for the next round, or returns the turn's end if there will be no next round. */
  async #endRound(spent: readonly SpentQuota[]): Promise<TurnEnd | undefined> {
    const listed = targetsOf(this.#settings);
    const down = listed.flatMap((target) => this.#rounds.failureOf(target) ?? []);
    const [soonest] = down.toSorted(
      (a, b) => this.#askedWaitMs(a.error) - this.#askedWaitMs(b.error),
    );
    const labels = listed.map(labelOf);
    const quota = spent.find(({ modelRef }) => labels.includes(modelRef));
    const outage = this.#outage;

    if (soonest && outage.leftMs > this.#askedWaitMs(soonest.error)) {
      outage.begin();
      await this.#vendorWaits.pauseForRetry(
        outage.nextRetry(soonest.error, this.#askedWaitMs(soonest.error)),
      );
    } else if (this.#settings.waitForQuota && quota) {
      outage.end();
      await this.#vendorWaits.pauseForQuota(quota);
    } else if (soonest || !this.#settings.waitForQuota) {
      return this.#giveUp();
    }
    this.#rounds.startRound();
    return undefined;
  }

  /** Reports the main model's failure in preference to a fallback's. */
  #giveUp(): Failure {
    const main = mainTarget(this.#settings);
    const failure = this.#rounds.failureOf(main) ?? this.#lastFailure;
    if (!failure) {
      return { outcome: "rate_limited", text: "", error: quotaErrorOf(main, []) };
    }
    if (!this.#outage.isLong) {
      return failure;
    }
    const seconds = Math.round(this.#outage.waitedMs / 1000);
    const message = `${failure.error.message} pkwn tried for ${seconds} s (see outageMs). Resume the session to carry on.`;
    return { ...failure, error: { ...failure.error, message } };
  }

  #askedWaitMs({ resetAt, retryAfterMs = 0 }: ErrorInfo): number {
    const untilResetMs = resetAt ? Date.parse(resetAt) - this.#parts.host.clock.now() : 0;
    return Math.max(untilResetMs, retryAfterMs);
  }
}

function neverConnected({ code, wasConnected }: ErrorInfo): boolean {
  return code === "connection_failed" && !wasConnected;
}
