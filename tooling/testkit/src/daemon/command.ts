import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { join } from "node:path";
import { REPO_ROOT } from "../repo-root.ts";

export const PKWN_BIN = join(REPO_ROOT, "apps/cli/bin/pkwn.js");

export type Env = Record<string, string | undefined>;

export interface CommandResult {
  /** Null if a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface RunningCommand {
  child: ChildProcessWithoutNullStreams;
  /** All it has written so far. */
  output: { stdout: string; stderr: string };
  ended: Promise<CommandResult>;
}

export function spawnPkwn(args: readonly string[], cwd: string, env: Env): RunningCommand {
  const child = spawn(process.execPath, [PKWN_BIN, ...args], { cwd, env });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => {
      output[name] += text;
    });
  }
  // A command may end without reading its input.
  child.stdin.on("error", () => {});
  const ended = new Promise<CommandResult>((resolve, reject) => {
    child.once("error", reject);
    child.once("close", (code) => resolve({ code, ...output }));
  });
  return { child, output, ended };
}
