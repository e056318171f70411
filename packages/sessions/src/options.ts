import type {
  AgentChoice,
  Clock,
  Driver,
  ErrorInfo,
  FileDiff,
  Message,
  NotRestored,
  Session,
  Tool,
  TurnLog,
  TurnReceipt,
} from "@pkwn/protocol";
import type { SessionStore, StoredContext } from "@pkwn/store";
import type { Journal } from "./journal.ts";

export type TurnId = Pick<TurnReceipt, "sessionId" | "turnId">;

/** Who does a turn's work: a backend's model, another agent's program, or an open terminal. */
export interface Target {
  kind: "backend" | "agent" | "terminal";
  name: string;
  /** Absent for the driver's default. */
  model?: string;
}

export interface DriverSource {
  backends: readonly string[];
  agents: readonly string[];
  /** For a session that names neither a backend nor an agent. Throws if none is available. */
  defaultBackend(): string;
  /** For a session that names the agent `auto`. Throws if there is none to choose. */
  autoAgent?(taskClass: string | undefined): AgentChoice;
  /** Called for each turn, so that a new login takes effect at once. */
  driverFor(target: Target): Driver | Promise<Driver>;
  /**
   * Whether the prefix of the model `<prefix>:…` names a backend. `backend` is the one that the
   * request named separately. Default: whether the prefix is in `backends`.
   */
  isBackendPrefix?(prefix: string, backend?: string): boolean;
  /** A digest of a backend's current login. A quota spent by a different login is ignored. */
  credentialOf?(backend: string): string | undefined;
}

export interface Equipment {
  system: string;
  /** Tools that need more than the session's permission tier are left out. */
  tools: readonly Tool[];
  /** Adds `spawn_subagent` and `delegate`, unless the session is a child itself. */
  subagents?: boolean;
  /** Shown to the user as `notice` events. */
  notices?: readonly { code: string; message: string }[];
}

/** The part of a turn that `equip` may use. */
export interface TurnAccess extends Pick<TurnLog, "history" | "emit"> {
  /** Saves the context in the next commit, for `store.sessions.context`. A fork gets a copy. */
  saveContext(context: StoredContext): void;
}

/** Snapshots of a folder's files, for undo. `@pkwn/snapshots` implements this. */
export interface FileSnapshots {
  /** Warms up a folder's first capture, without storing a snapshot. */
  prepare?(cwd: string, signal?: AbortSignal): Promise<void>;
  capture(
    sessionId: string,
    cwd: string,
    options?: { signal?: AbortSignal; onLargeChange?(path: string): void },
  ): Promise<string>;
  restore(
    sessionId: string,
    cwd: string,
    ids: { before: string; after: string },
  ): Promise<string[]>;
  /** Adds files that a capture does not cover, such as ignored ones, and returns its new id. */
  include?(
    sessionId: string,
    cwd: string,
    id: string,
    realPaths: readonly string[],
  ): Promise<string>;
  /** The changes between two captures that `restore` cannot revert. */
  notRestored?(
    sessionId: string,
    cwd: string,
    ids: { before: string; after: string },
  ): Promise<NotRestored[]>;
  /** For each file that changed in any of the spans, given oldest first, its net change. */
  diff?(
    sessionId: string,
    cwd: string,
    spans: readonly { before: string; after: string }[],
  ): Promise<FileDiff[]>;
  forget(sessionId: string): Promise<void>;
}

/** A model request that is about to start. A relayed agent's whole run counts as one. */
export interface PlannedRequest {
  session: Session;
  turnId: string;
  target: Target;
  /** Whether the session works for a task. */
  isTask: boolean;
}

export interface RequestRefusal extends Pick<ErrorInfo, "code" | "message" | "resetAt"> {
  /**
   * `end` ends the turn: as `rate_limited` with a `resetAt`, and otherwise as an `error`.
   * `fall_back` treats the target's quota as spent, for this turn only.
   */
  action: "end" | "fall_back";
}

/** Returns undefined to let the request start. */
export type RequestGate = (
  request: PlannedRequest,
) => RequestRefusal | undefined | Promise<RequestRefusal | undefined>;

export interface SessionsOptions {
  store: SessionStore;
  drivers: DriverSource;
  /** The system prompt and tools for a turn that is starting. The signal is the turn's. */
  equip(session: Session, signal: AbortSignal, turn?: TurnAccess): Equipment | Promise<Equipment>;
  /** A reminder to put ahead of each message but a session's first, where pkwn runs the tools. */
  preface?(session: Session, history: readonly Message[]): Promise<string | undefined>;
  /** Without it, undo cannot take back changes to files. */
  snapshots?: FileSnapshots;
  /** Stops and deletes the host's resources for a deleted session. May run again after a crash. */
  onDeleted?(sessionId: string): Promise<void>;
  /** The repository that a folder belongs to, for remembered approvals. Default: the folder. */
  repositoryOf?(folder: string): string;
  /** Default: 20 minutes. 0 for no limit. */
  defaultTurnTimeoutMs?: number;
  /** How long a turn waits for a vendor that is down or throttles it. Default: 0, not at all. */
  outageMs?: number;
  /** Asked in order before each model request, once the turn's usage so far is stored. */
  requestGates?: readonly RequestGate[];
  /** The fallback list for sessions that are created without one. */
  defaultFallback?: readonly string[];
  /** Whether `start` resumes interrupted work, three times in a row at most. */
  autoResume?: boolean;
  clock?: Clock;
  /** Receives errors from background work, which has no caller to throw to. */
  onError?(error: unknown): void;
}

export type SessionDefaults = Pick<
  SessionsOptions,
  "defaultTurnTimeoutMs" | "outageMs" | "defaultFallback"
>;

/** What the parts of this package share. */
export interface Host extends SessionsOptions {
  clock: Clock;
  journal: Journal;
  /** The time, in ISO 8601. */
  now(): string;
}
