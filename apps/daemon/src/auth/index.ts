import { createSupervisor } from "@pkwn/processes";
import type { Environment } from "@pkwn/protocol";
import { lazy } from "@pkwn/protocol/internal";
import { loadConfig, openProxy } from "../config/index.ts";
import { Cleanup } from "../wiring/cleanup.ts";
import { createLogins } from "./create.ts";
import type { Logins } from "./logins.ts";

export type { PendingLogin } from "@pkwn/oauth";
export type { Logins };

/** Works on the home's credentials directly. A running daemon sees a change at its next turn. */
export async function withLogins<Result>(
  env: Environment,
  work: (logins: Logins) => Promise<Result>,
): Promise<Result> {
  const cleanup = new Cleanup();
  const proxy = lazy(() => openProxy(env));
  const log = { warn: (): void => {} };
  const supervisor = createSupervisor();
  try {
    const config = loadConfig(env);
    return await work(createLogins({ config, env, log, supervisor, proxy, cleanup }));
  } finally {
    await cleanup.run();
  }
}
