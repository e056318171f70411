import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { createSupervisor } from "@pkwn/processes";
import type { Environment } from "@pkwn/protocol";
import { oneLine } from "@pkwn/protocol/internal";
import { type Jail, openJail, sandboxStatus } from "@pkwn/tools";
import { runProgram } from "@pkwn/workspaces/internal";
import { inheritable } from "../programs/environment.ts";
import { commandSockets } from "../runs/confinement.ts";
import type { Task } from "./tasks.ts";

const TIMEOUT_MS = 120_000;
const REASON_CHARACTERS = 300;
const STACK_FRAME = /^[ \t]+at .*$/gm;

export interface VerifyOptions {
  env: Environment;
  protectedPaths: readonly string[];
}

/** The end of the output, without the stack frames that would push the error out of it. */
function endOf(output: string): string {
  const line = oneLine(stripVTControlCharacters(output).replace(STACK_FRAME, ""));
  return line.length > REASON_CHARACTERS ? `…${line.slice(-REASON_CHARACTERS)}` : line;
}

/** Returns why the work fails the task, or `undefined`. Sandboxed, as it runs the agent's code. */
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
    const argv = [...(jail?.argv ?? []), "bash", task.verifyPath];
    const { exitCode, output } = await runProgram(createSupervisor(), argv, {
      cwd,
      env: { ...inheritable(env, ["PATH"]), TMPDIR: temp },
      bannedPaths: jail?.bannedPaths,
      timeoutMs: TIMEOUT_MS,
    });
    return exitCode === 0
      ? undefined
      : `verify.sh failed (${exitCode ?? "killed"}): ${endOf(output)}`;
  } finally {
    jail?.release();
    await rm(temp, { recursive: true, force: true });
  }
}
