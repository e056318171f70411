import { type Environment, PkwnError } from "@pkwn/protocol";
import type { Agent } from "../agents/agent.ts";
import { inheritable } from "../programs/environment.ts";
import { findProgram, searchPath } from "../programs/find-program.ts";
import type { AgentSettings } from "./options.ts";

export interface Program {
  /** Absent if it is not installed. */
  path?: string;
  env: Environment;
}

export function locate(
  agent: Agent,
  settings: AgentSettings,
  hostEnv: Environment,
  callerPath?: string,
): Program {
  const PATH = settings.env?.PATH ?? searchPath(hostEnv, callerPath);
  const name = settings.command ?? agent.program;
  return {
    path: findProgram(name, PATH),
    env: { ...inheritable(hostEnv, agent.ownVariables), PATH, ...settings.env },
  };
}

export function notInstalled(agent: Agent, settings: AgentSettings): PkwnError {
  const message = `The program ${settings.command ?? agent.program} was not found. ${agent.install}, or add its folder to PKWN_EXTRA_PATH.`;
  return new PkwnError("not_installed", message);
}
