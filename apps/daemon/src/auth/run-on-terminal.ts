import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Environment } from "@pkwn/protocol";

interface Command {
  path: string;
  args: readonly string[];
  env: Environment;
}

/** Lends this process's terminal to a program. If that fails, gives its signal or status in words. */
export async function runOnTerminal({ path, args, env }: Command): Promise<string | undefined> {
  const [code, signal] = await once(spawn(path, args, { env, stdio: "inherit" }), "exit");
  return code === 0 ? undefined : (signal ?? `status ${code}`);
}
