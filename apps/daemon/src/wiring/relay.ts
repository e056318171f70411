import { join } from "node:path";
import type { Supervisor } from "@pkwn/processes";
import { AGENT_NAMES, type Environment } from "@pkwn/protocol";
import { expandPath } from "@pkwn/protocol/internal";
import type { AgentSettings, Relay } from "@pkwn/relay";
import type { Config } from "../config/index.ts";
import { readVariable } from "../config/overrides.ts";
import { privatePathsOf, protectedPathsOf } from "../config/protected-paths.ts";
import type { RunTokens } from "../http/run-tokens.ts";
import { VERSION } from "../version.ts";

export interface OpenRelayOptions {
  config: Config;
  env: Environment;
  supervisor: Supervisor;
  runTokens?: RunTokens;
}

export function runsFolder({ home }: Config): string {
  return join(home, "runs");
}

export async function openRelay(options: OpenRelayOptions): Promise<Relay> {
  const { config, env, supervisor, runTokens } = options;
  const { Relay } = await import("@pkwn/relay");
  const expand = (path: string): string => expandPath(path, env, config.home);
  const catalog = readVariable(env, "PKWN_CATALOG");

  function settingsOf(name: string): [string, AgentSettings] {
    const {
      command,
      ownPaths,
      sandbox = config.sandbox.enabled,
      ...rest
    } = config.agents[name] ?? {};
    const program = command?.includes("/") ? expand(command) : command;
    const routeEnv = ["antigravity", "gemini"].includes(name) ? config.backends.gemini.env : {};
    return [
      name,
      {
        ...rest,
        sandbox,
        env: { ...routeEnv, ...rest.env },
        command: program,
        ownPaths: ownPaths?.map(expand),
      },
    ];
  }

  const agents = Object.fromEntries(
    [...AGENT_NAMES, ...Object.keys(config.agents)].map(settingsOf),
  );
  return new Relay({
    supervisor,
    env,
    agents,
    protectedPaths: await protectedPathsOf(config, env),
    privatePaths: privatePathsOf(config, env),
    isHostOpen: config.allowUnauthenticatedLoopback,
    writablePaths: config.sandbox.writablePaths.map((path) => expandPath(path, env)),
    scratchDir: runsFolder(config),
    catalogPath: catalog && expand(catalog),
    version: VERSION,
    openCallback: (turn) => runTokens?.issue(turn),
  });
}
