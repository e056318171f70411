import type { Supervisor } from "@pkwn/processes";
import type { Environment } from "@pkwn/protocol";
import { isAllowedCommand } from "./allowed-commands.ts";
import type { Confiner } from "./confiner.ts";
import { type SandboxStatus, sandboxStatus } from "./status.ts";

export interface SandboxOptions {
  supervisor: Supervisor;
  /** The shell's environment. */
  env: Environment;
  /** Files and folders that commands cannot read. */
  protectedPaths: readonly string[];
  /** Holds each project's temp and cache folders. It may lie inside a protected path. */
  scratchDir: string;
  /** Such as `example.com`, `*.example.com` or `example.com:443`. Default: `DEFAULT_ALLOWED_DOMAINS`. */
  allowedDomains?: readonly string[];
  /** Ports on this machine's loopback that commands may connect to. */
  allowedPorts?: readonly number[];
  /** Writable as well as the working folder. */
  writablePaths?: readonly string[];
  /** Folders inside protected paths that commands may read after all. */
  readablePaths?: readonly string[];
  /** Commands that run outside the sandbox unasked, by their first words. */
  allowCommands?: readonly string[];
  /** Variables that are passed in although their names look like those of secrets. */
  allowedEnv?: readonly string[];
}

export interface ConfinedCommand {
  argv: string[];
  env: Environment;
  /** For the supervisor: the files that it may not add to git folders. */
  bannedPaths: readonly string[];
  /** Call it once the command has ended. */
  release(): void;
}

export interface Sandbox {
  readonly allowCommands: readonly string[];
  status(): Promise<SandboxStatus>;
  /** How to run a bash command confined, or nothing if it is allowed out or no sandbox can run. */
  confine(command: string, cwd: string): Promise<ConfinedCommand | undefined>;
  close(): Promise<void>;
}

/** Loads and starts nothing until a command needs it. */
export function createSandbox(options: SandboxOptions): Sandbox {
  const { allowCommands = [] } = options;
  let knownStatus: SandboxStatus | undefined;
  let confiner: Promise<Confiner> | undefined;

  /** A sandbox that was missing may since have been installed. One that worked is insisted on. */
  async function status(): Promise<SandboxStatus> {
    const current = knownStatus ?? (await sandboxStatus(options.env));
    if (current.available) {
      knownStatus = current;
    }
    return current;
  }

  return {
    allowCommands,
    status,

    async confine(command: string, cwd: string): Promise<ConfinedCommand | undefined> {
      if (isAllowedCommand(command, allowCommands, cwd) || !(await status()).available) {
        return undefined;
      }
      confiner ??= import("./confiner.ts").then(({ createConfiner }) => createConfiner(options));
      return (await confiner).confine(command, cwd);
    },

    async close(): Promise<void> {
      await (await confiner)?.close();
    },
  };
}
