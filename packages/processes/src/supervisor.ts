import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import type { Readable, Writable } from "node:stream";
import type { Environment, ProcessLedger, ProcessRecord } from "@pkwn/protocol";
import { hasCode, messageOf, PkwnError } from "@pkwn/protocol/internal/system";
import { type Ban, banPaths, clearBannedPaths } from "./banned-paths.ts";
import { bufferOutput } from "./buffer-output.ts";
import { killTree, pidsOf } from "./kill-tree.ts";
import { type ListeningPort, listeningPorts } from "./listening-ports.ts";
import { createProcTable } from "./proc-table.ts";
import { psTable } from "./ps-table.ts";
import { withTag } from "./tags.ts";

export interface SupervisorOptions {
  /** Without a ledger, process trees are still killed, but cannot be found after a crash. */
  ledger?: ProcessLedger;
  /** The time between SIGTERM and SIGKILL. Default: 2000. */
  graceMs?: number;
}

export interface SpawnOptions {
  cwd: string;
  /** The child's whole environment, apart from its tags. */
  env: Environment;
  /** Kills the child and all it started. */
  signal?: AbortSignal;
  /** Real paths. Any file there is renamed once the process tree has ended, or after a crash. */
  bannedPaths?: readonly string[];
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** The banned paths at which a file was found, if any. */
  cleared?: string[];
}

export interface SupervisedProcess {
  readonly pid: number;
  /** End it if the child needs no input. Writes to a child that has exited are dropped. */
  readonly stdin: Writable;
  /** Read both or `resume()` them: a child blocks on a full pipe. */
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Resolves once the child has exited and all its descendants are dead. Never rejects. */
  readonly exited: Promise<Exit>;
  /** Kills the child and all it started, and resolves as `exited` does. */
  kill(): Promise<Exit>;
  /** The loopback ports on which the child, or anything it started, listens. Linux only. */
  ports?(): Promise<ListeningPort[]>;
}

export interface Supervisor {
  /** Rejects with `program_not_found`, `cwd_not_found` or `spawn_failed`. */
  spawn(
    command: string,
    args: readonly string[],
    options: SpawnOptions,
  ): Promise<SupervisedProcess>;
  /**
   * Kills what an earlier supervisor left in the ledger, and returns the banned paths it cleared.
   */
  reap(): Promise<string[]>;
  /** Kills every running child. */
  killAll(): Promise<void>;
  /** Like `bannedPaths`, for one piece of work inside a longer-lived child. */
  ban?(paths: readonly string[]): Ban;
}

export function createSupervisor({ ledger, graceMs = 2000 }: SupervisorOptions = {}): Supervisor {
  const table = process.platform === "linux" ? createProcTable() : psTable;
  const running = new Map<string, SupervisedProcess>();

  async function end(record: ProcessRecord, ownsGroup: boolean): Promise<string[]> {
    const isDead = await killTree(record, { table, graceMs, ownsGroup });
    const cleared = await clearBannedPaths(record.bannedPaths);
    if (isDead) {
      ledger?.remove(record.tag);
    }
    return cleared;
  }

  function supervise(
    child: ChildProcessWithoutNullStreams,
    record: ProcessRecord & { pid: number },
    signal: AbortSignal | undefined,
  ): SupervisedProcess {
    const rootExited = new Promise<Exit>((resolve) => {
      child.once("exit", (code, exitSignal) => resolve({ code, signal: exitSignal }));
    });
    const killRequested = Promise.withResolvers<void>();
    const requestKill = (): void => killRequested.resolve();
    signal?.addEventListener("abort", requestKill);
    child.stdin.on("error", () => {});
    const stdout = bufferOutput(child.stdout);
    const stderr = bufferOutput(child.stderr);

    async function finish(): Promise<Exit> {
      await Promise.race([rootExited, killRequested.promise]);
      // On a failure the record stays in the ledger, and the next `reap` tries again.
      const cleared = await end(record, true).catch(() => {
        child.kill("SIGKILL");
        return clearBannedPaths(record.bannedPaths);
      });
      const exit = await rootExited;
      signal?.removeEventListener("abort", requestKill);
      running.delete(record.tag);
      stdout.endSoon();
      stderr.endSoon();
      return { ...exit, ...(cleared.length > 0 && { cleared }) };
    }

    const exited = finish();
    return {
      pid: record.pid,
      stdin: child.stdin,
      stdout: stdout.stream,
      stderr: stderr.stream,
      exited,
      kill(): Promise<Exit> {
        requestKill();
        return exited;
      },
      ports: async () => listeningPorts(await pidsOf(record, table)),
    };
  }

  return {
    async spawn(command, args, { cwd, env, signal, bannedPaths }): Promise<SupervisedProcess> {
      signal?.throwIfAborted();
      const tag = randomUUID();
      // Store the tag first, so that the child can be found even after a crash before its pid is
      // stored.
      ledger?.put({ tag, bannedPaths });

      let child: ChildProcessWithoutNullStreams;
      try {
        child = spawn(command, args, { cwd, env: withTag(env, tag), detached: true });
        if (child.pid === undefined) {
          throw (await once(child, "error"))[0];
        }
      } catch (error) {
        ledger?.remove(tag);
        throw spawnError(error, command, cwd);
      }

      const { pid } = child;
      const record = { tag, bannedPaths, pid, startTime: table.startTimeOf(pid) };
      const supervised = supervise(child, record, signal);
      running.set(tag, supervised);
      try {
        ledger?.put(record);
      } catch (error) {
        await supervised.kill();
        throw error;
      }
      return supervised;
    },

    async reap(): Promise<string[]> {
      const orphans = ledger?.list().filter(({ tag }) => !running.has(tag)) ?? [];
      const cleared: string[] = [];
      // Bans have no pid. Clear them last, once the processes that could break them are dead.
      const hasPid = ({ pid }: ProcessRecord): boolean => pid !== undefined;
      for (const records of [orphans.filter(hasPid), orphans.filter((each) => !hasPid(each))]) {
        cleared.push(...(await Promise.all(records.map((record) => end(record, false)))).flat());
      }
      return cleared;
    },

    ban: (paths) => banPaths(paths, ledger),

    async killAll(): Promise<void> {
      await Promise.all([...running.values()].map((child) => child.kill()));
    },
  };
}

function spawnError(cause: unknown, command: string, cwd: string): PkwnError {
  if (!existsSync(cwd)) {
    const message = `The folder ${cwd} does not exist. Create it or choose another.`;
    return new PkwnError("cwd_not_found", message, { cause });
  }
  if (hasCode(cause, "ENOENT")) {
    const message = `${command} was not found. Install it or add its folder to PATH.`;
    return new PkwnError("program_not_found", message, { cause });
  }
  return new PkwnError("spawn_failed", `Cannot start ${command}: ${messageOf(cause)}`, { cause });
}
