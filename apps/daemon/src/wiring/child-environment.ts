import type { Environment } from "@pkwn/protocol";

/** For a program that the daemon runs. The tools are loaded only now, as they would slow its start. */
export async function childEnvironment(env: Environment): Promise<Environment> {
  const { withoutSecrets } = await import("@pkwn/tools");
  return withoutSecrets(env);
}
