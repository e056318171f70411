import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createSupervisor } from "@pkwn/processes";
import type { Environment } from "@pkwn/protocol";
import { tailOf } from "@pkwn/protocol/internal";
import { type Jail, openJail, sandboxStatus } from "@pkwn/tools";
import { inheritable } from "../programs/environment.ts";
import { commandSockets } from "../runs/confinement.ts";
import type { Task } from "./tasks.ts";

const TIMEOUT_MS = 120_000;

export interface VerifyOptions {
  env: Environment;
  protectedPaths: readonly string[];
}

/** Says why the work fails the task, if it does. The check runs the agent's code, so it is jailed. */
export async function verify(
  task: Task,
  cwd: string,
  { env, protectedPaths }: VerifyOptions,
): Promise<string | undefined> {
  const temp = await realpath(await mkdtemp(join(tmpdir(), "pkwn-verify-")));
  let jail: Jail | undefined;
  try {
    const canJail = process.platform === "linux" && (await sandboxStatus(env)).available;
    jail = canJail
      ? await openJail({
          cwd,
          mayEdit: true,
          writablePaths: [temp],
          protectedPaths: [...protectedPaths, ...commandSockets(env)],
          ownPaths: [],
          readOnlyPaths: [],
          givenPaths: [dirname(task.verifyPath)],
        })
      : undefined;
    const [program, ...args] = [...(jail?.argv ?? []), "bash", task.verifyPath];
    const child = await createSupervisor().spawn(program, args, {
      cwd,
      env: { ...inheritable(env, ["PATH"]), TMPDIR: temp },
      bannedPaths: jail?.bannedPaths,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    child.stdin.end();
    const [stdout, stderr] = await Promise.all([tailOf(child.stdout), tailOf(child.stderr)]);
    const { code, signal } = await child.exited;
    return code === 0
      ? undefined
      : `verify.sh failed (${signal ?? code}): ${(stderr || stdout).slice(0, 300)}`;
  } finally {
    jail?.release();
    await rm(temp, { recursive: true, force: true });
  }
}
