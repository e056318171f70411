import type { Session } from "@pkwn/protocol";
import type { StoredTurn } from "@pkwn/store";
import type { Host } from "./options.ts";
import type { TurnStopped } from "./stop-cause.ts";
import type { TurnWriter } from "./turn-writer.ts";
import type { Waits } from "./waits.ts";

/** What every part of one running turn is built from. */
export interface TurnParts {
  host: Host;
  /** The session when the turn began, with the turn's terms applied. */
  session: Session;
  turn: StoredTurn;
  /** Whether the session works for a task, as its agent, its reviewer or a subagent of either. */
  isTask: boolean;
  writer: TurnWriter;
  waits: Waits;
  signal: AbortSignal;
  /** Aborts `signal`. Only the first cause is kept. */
  stop(cause: TurnStopped): void;
}
