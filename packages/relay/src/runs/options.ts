import type { Supervisor } from "@pkwn/processes";
import type { Environment, Turn } from "@pkwn/protocol";

export interface AgentSettings {
  /** A name on `PATH` or an absolute path. A new agent's speaks the Agent Client Protocol. */
  command?: string;
  /** Put before pkwn's own arguments. */
  args?: readonly string[];
  /** Given to the program on purpose, over what it would inherit. */
  env?: Environment;
  /** Lets it run any command in `edit`, inside the sandbox and with the network. */
  shell?: boolean;
  /** `false` leaves a tier to the agent's own flags. */
  sandbox?: boolean;
  /** More files and folders that it needs to write to work. */
  ownPaths?: readonly string[];
}

/** A run's way back to its host. */
export interface Callback {
  env: Environment;
  /** Called once the program has ended. */
  close(): void | Promise<void>;
}

export interface RelayOptions {
  supervisor: Supervisor;
  /** The host's environment. No agent inherits a key that pkwn uses from it. */
  env: Environment;
  /** By agent. A name that is not built in, with a `command`, adds an agent. */
  agents?: Readonly<Record<string, AgentSettings>>;
  /** What no agent may read below `full`, apart from its own login. */
  protectedPaths: readonly string[];
  /** The host's own secrets, which are no agent's login. */
  privatePaths: readonly string[];
  /** Whether the host obeys anyone on loopback. No tier below `full` can hold then. */
  isHostOpen?: boolean;
  /** Writable in `edit`, as well as the working folder. */
  writablePaths?: readonly string[];
  /** Holds each run's own files while it lasts. It may lie inside a protected path. */
  scratchDir: string;
  /** A JSON file that extends the model catalog. It is read for each turn. */
  catalogPath?: string;
  /** pkwn's, for the programs that are told. */
  version: string;
  openCallback?(turn: Turn): Callback | undefined;
}
