import {
  type Driver,
  InputError,
  PkwnError,
  type Session,
  type SessionSettings,
  type TurnEnd,
  type TurnResult,
  toErrorInfo,
  turnCloudEvent,
  type WaitingFor,
} from "@pkwn/protocol";
import type { StoredTurn } from "@pkwn/store";
import { announce } from "./announce.ts";
import { Approvals } from "./approvals.ts";
import { capabilitiesOf } from "./capabilities.ts";
import { clientToolEvents } from "./client-tool-events.ts";
import { DriverLog } from "./driver-log.ts";
import { Failover } from "./failover.ts";
import type { Host, Target } from "./options.ts";
import { Questions } from "./questions.ts";
import type { PromptOwner, RunningTurn, RunningTurns } from "./running-turns.ts";
import { Steers } from "./steers.ts";
import { cancelled, failed, interrupted, type TurnStopped, timedOut } from "./stop-cause.ts";
import { Children } from "./subagents/children.ts";
import { mainTarget, modelOf } from "./targets.ts";
import { applyTerms } from "./terms.ts";
import { TimeBudget } from "./time-budget.ts";
import { TurnBuilder } from "./turn-builder.ts";
import type { TurnParts } from "./turn-parts.ts";
import { SnapshotTaker } from "./turn-snapshots.ts";
import { ignoreFailure, TurnWriter } from "./turn-writer.ts";
import { closeInterruptedCalls, openingMessages } from "./unstarted-calls.ts";
import { Waits } from "./waits.ts";

const DEFAULT_TURN_TIMEOUT_MS = 20 * 60_000;

export interface TurnRunOptions {
  session: Session;
  turn: StoredTurn;
  /**
   * For a session and a turn that are not stored yet. They are written in the turn's first commit.
   */
  creation?: { write(): void; onCommit(stored: Promise<void>): void };
}

/** One turn, from its `turn_started` to its `turn_ended`. */
export class TurnRun implements RunningTurn {
  readonly turn: StoredTurn;
  readonly children: Children;
  readonly steers: Steers;
  readonly #parts: TurnParts;
  readonly #approvals: Approvals;
  readonly #questions: Questions;
  /** The turn under way in the parent. */
  readonly #parentRun: RunningTurn | undefined;
  readonly #stop = new AbortController();
  readonly #budget: TimeBudget;
  readonly #snapshots: SnapshotTaker;
  readonly #failover: Failover;
  readonly #driverLog: DriverLog;
  readonly #builder: TurnBuilder;
  readonly #startedAt: number;
  readonly #creation: TurnRunOptions["creation"];
  #hasStarted: boolean;
  #isSuspended = false;

  constructor(
    host: Host,
    runner: RunningTurns,
    { session: stored, turn, creation }: TurnRunOptions,
  ) {
    const { parentSessionId } = stored;
    const parentRun = parentSessionId ? runner.current(parentSessionId) : undefined;
    const storedParent = parentSessionId ? host.store.sessions.get(parentSessionId) : undefined;
    const parent =
      storedParent && parentRun ? applyTerms(storedParent, parentRun.turn) : storedParent;
    const session = applyTerms(stored, turn, parent);
    this.turn = turn;
    this.#parentRun = parentRun;
    this.#creation = creation;
    this.#hasStarted = turn.state !== "queued";
    this.#startedAt = turn.startedAt ? Date.parse(turn.startedAt) : host.clock.now();

    const { hasDefaultTimeout, outlivesDaemon } = capabilitiesOf(session);
    const defaultMs = host.defaultTurnTimeoutMs ?? DEFAULT_TURN_TIMEOUT_MS;
    const limitMs = turn.options.timeoutMs ?? (hasDefaultTimeout ? defaultMs : 0);
    const stop = (cause: TurnStopped): void => this.stop(cause);
    const budget = new TimeBudget(host.clock, limitMs, () => stop(timedOut(limitMs)));
    const writer = new TurnWriter(host, turn, (error) => stop(failed(error)));
    if (stored.lastSeq > 0) {
      writer.state.load(host.store, stored.id);
    }
    const waits = new Waits({ host, turn, writer, budget });
    const isTask = !creation && host.store.tasks.idForSession(stored.id) !== undefined;
    const { signal } = this.#stop;
    const parts = { host, session, turn, isTask, writer, waits, stop, signal };

    this.#parts = parts;
    this.#budget = budget;
    this.#snapshots = new SnapshotTaker(parts);
    this.#approvals = new Approvals(parts);
    this.#questions = new Questions(parts);
    this.#failover = new Failover(parts);
    this.steers = new Steers(parts, runner);
    this.children = new Children(parts, runner);
    this.#driverLog = new DriverLog({
      ...parts,
      approvals: this.#approvals,
      questions: this.#questions,
      failover: this.#failover,
      steers: this.steers,
      children: this.children,
      beforeChange: (realPath) => this.beforeChange(realPath),
    });
    this.#builder = new TurnBuilder({
      ...parts,
      parent,
      log: this.#driverLog.log,
      subagentTools: () => runner.subagentTools(),
    });

    if (turn.state === "running" && !outlivesDaemon) {
      // It was under way when the daemon died.
      this.stop(interrupted());
    } else if (turn.input?.cancelled) {
      this.stop(cancelled());
    }
  }

  get waitingFor(): WaitingFor | undefined {
    return this.#parts.waits.current;
  }

  /** Only the first cause is kept. */
  stop(cause: TurnStopped): void {
    this.#stop.abort(cause);
  }

  /** Stops the turn for a restart, after which it goes on from its log. */
  suspend(): void {
    // A model request dies with its connection, and a child's parent decides whether to rerun it.
    const canGoOn = this.turn.kind !== "model" && !this.#parentRun;
    const { outlivesDaemon } = capabilitiesOf(this.#parts.session);
    this.#isSuspended = canGoOn && !outlivesDaemon && !this.#stop.signal.aborted;
    this.stop(interrupted());
  }

  /** The approval or the question may be open in a subagent's turn. */
  promptOwnerOf(id: string): PromptOwner | undefined {
    return this.#parts.waits.awaitsAnswer(id)
      ? { approvals: this.#approvals, questions: this.#questions, id }
      : this.children.promptOwnerOf(id);
  }

  updateSettings(settings: SessionSettings): void {
    this.#failover.updateSettings(settings);
  }

  /** A child's changes are its parent's too. */
  async beforeChange(realPath?: string): Promise<void> {
    await this.#parentRun?.beforeChange(realPath);
    await this.#snapshots.beforeChange(this.#parts.session.cwd, realPath);
  }

  /** Does the work. Returns undefined if the turn is left waiting for the daemon's next start. */
  async work(): Promise<TurnResult | undefined> {
    const { host } = this.#parts;
    let end: TurnEnd;
    try {
      end = await this.#drive();
    } catch (error) {
      if (!(error instanceof PkwnError) && !this.#stop.signal.aborted) {
        host.onError?.(error);
      }
      end = { outcome: "error", text: "", error: toErrorInfo(error) };
    }
    this.#budget.pause();

    if (this.#cause?.outcome === "interrupted" && this.#resumesAfterRestart(end)) {
      return undefined;
    }
    if (this.#isSuspended && end.outcome !== "done") {
      await this.#storeSuspended();
      return undefined;
    }
    // Skip the snapshot after a crash, as the folder may hold someone else's later edits.
    if (this.turn.state !== "running") {
      await this.#snapshots.afterChanges().catch((error: unknown) => host.onError?.(error));
    }
    const cause = this.#cause;
    const wasCutShort = cause && (end.outcome !== "done" || cause.outcome === "error");
    // If the driver could not stop its work, report that instead of the stop's cause.
    const error = end.error?.code === "cancel_failed" ? end.error : cause?.info;
    return this.#resultOf(
      wasCutShort ? { outcome: cause.outcome, text: end.text, refused: end.refused, error } : end,
    );
  }

  /** Stores the turn's end. Can be called again after a storage error. */
  async end(result: TurnResult): Promise<void> {
    const { host, writer } = this.#parts;
    const { outcome, text, error } = result;
    await this.#start();
    await closeInterruptedCalls(this.#parts);
    const isClientAnswer = this.turn.kind === "model" && outcome === "done";
    const calls = isClientAnswer ? clientToolEvents(writer.state.history.slice(-1)) : [];
    await writer.commit({
      events: [
        ...this.#approvals.closingEvents,
        ...this.#questions.closingEvents,
        ...calls,
        { type: "turn_ended", outcome, text, ...(error && { error }) },
      ],
      writeAfter: (at) => {
        host.store.endTurn(this.turn, result, at);
        announce(host.store, this.turn, turnCloudEvent(result, at));
      },
    });
  }

  get #cause(): TurnStopped | undefined {
    return this.#stop.signal.reason;
  }

  async #drive(): Promise<TurnEnd> {
    await this.#start();
    await this.children.rejoin();
    if (!this.children.anyDeferred) {
      await closeInterruptedCalls(this.#parts);
    }
    this.#stop.signal.throwIfAborted();
    if (!this.#questions.waitingFor) {
      this.#budget.run();
    }
    return this.#failover.run((target, driver) => this.#attempt(target, driver));
  }

  async #start(): Promise<void> {
    const { host, session, writer } = this.#parts;
    if (this.#hasStarted) {
      return;
    }
    const { input } = this.turn;
    const target = mainTarget(session);
    const model = await modelOf(target, host.drivers);
    const messages = await this.#builder.withPreface(openingMessages(this.#parts));
    const { resumesTurnId, isWithdrawn } = this.turn.options;
    const resume = this.turn.kind === "resume" && { isResume: true as const, resumesTurnId };
    this.#hasStarted = true;
    const stored = writer.open({
      writeBefore: this.#creation?.write,
      edits: input?.edits,
      messages,
      events: [
        {
          type: "turn_started",
          text: input?.text ?? "",
          backend: target.name,
          model,
          ...resume,
          ...(isWithdrawn && { isWithdrawn }),
        },
        ...(input?.modelMode ? clientToolEvents(messages) : []),
      ],
      writeAfter: (at) => host.store.setWorkState(this.turn, "running", at),
    });
    this.#creation?.onCommit(stored);
    // A model request has no side effect, so it need not wait for the commit.
    await (this.turn.kind === "model" ? ignoreFailure(stored) : stored);
  }

  async #attempt(target: Target, driver: Driver): Promise<TurnEnd> {
    const { writer, waits } = this.#parts;
    if (this.turn.state === "waiting" && !this.waitingFor) {
      // The wait ended while the daemon was down.
      await waits.commit({});
    }
    this.#driverLog.hasOwnTools = driver.hasOwnTools ?? false;
    writer.account = { backend: target.name, model: target.model ?? driver.defaultModel };
    const turn = await this.#builder.build(target, driver, this.#driverLog.stepsTaken);
    if (this.turn.kind !== "compact") {
      if (turn.tools.some(({ effects }) => effects === "write")) {
        this.#snapshots.prepare(turn.cwd);
      }
      return driver.runTurn(turn);
    }
    if (!driver.compact) {
      const message = `${target.name} keeps its own context and compacts it by itself.`;
      throw new InputError("compaction_unsupported", message);
    }
    return driver.compact(turn);
  }

  /**
   * Stores the turn as `waiting`, so the next start resumes it. `retrying` discards the partial
   * text.
   */
  #storeSuspended(): Promise<void> {
    const { host, writer } = this.#parts;
    const error = { code: "restarting", message: "The daemon is restarting." };
    return writer.commit({
      events: [{ type: "retrying", attempt: 1, delayMs: 0, error }],
      writeAfter: (at) => host.store.setWorkState(this.turn, "waiting", at),
    });
  }

  #resumesAfterRestart(end: TurnEnd): boolean {
    const { host, session } = this.#parts;
    if (capabilitiesOf(session).outlivesDaemon) {
      return end.outcome !== "done";
    }
    return host.store.turns.get(this.turn)?.state === "waiting";
  }

  #resultOf(end: TurnEnd): TurnResult {
    const { host, writer } = this.#parts;
    const refused = [...(end.refused ?? []), ...this.#approvals.refused, ...this.children.refused];
    const { usage, notices } = writer.state;
    const { resumesTurnId } = this.turn.options;
    return {
      sessionId: this.turn.sessionId,
      turnId: this.turn.id,
      ...(resumesTurnId && { resumesTurnId }),
      ...end,
      usage,
      wallMs: host.clock.now() - this.#startedAt,
      ...(refused.length > 0 && { refused }),
      ...(notices.length > 0 && { notices }),
    };
  }
}
