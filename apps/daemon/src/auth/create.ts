import type { Supervisor } from "@pkwn/processes";
import type { Environment } from "@pkwn/protocol";
import { lazy } from "@pkwn/protocol/internal";
import type { Relay } from "@pkwn/relay";
import type { Cleanup } from "../wiring/cleanup.ts";
import { openRelay } from "../wiring/relay.ts";
import { Credentials } from "./credentials.ts";
import { GeminiProgramRoute } from "./gemini-program-route.ts";
import { KeyRoute } from "./key-route.ts";
import { Logins } from "./logins.ts";
import { OAuthRoute, type OAuthRouteOptions } from "./oauth-route.ts";
import { ProgramRoute } from "./program-route.ts";
import { perBackend } from "./route.ts";

export interface LoginsOptions extends Omit<OAuthRouteOptions, "credentials"> {
  env: Environment;
  /** Where the backends' keys are read from. Default: `env`. */
  keyEnv?: Environment;
  supervisor: Supervisor;
  /** The daemon's relay. Without it, one is opened on first use. */
  relay?(): Promise<Relay>;
  cleanup: Cleanup;
}

/** Assembles the login routes, for both the daemon and `pkwn auth`. */
export function createLogins(options: LoginsOptions): Logins {
  const { config, env, cleanup } = options;
  const credentials = new Credentials(config);
  cleanup.add(() => credentials.close());
  const oauth = new OAuthRoute({ ...options, credentials });
  cleanup.add(() => oauth.settled());
  const key = new KeyRoute(config, options.keyEnv ?? env, credentials);
  const catalog = key.open.bind(key);
  const programs = new ProgramRoute({ ...options, catalog });
  cleanup.add(() => programs.close());
  const relay = options.relay ?? lazy(() => openRelay(options));
  const gemini = new GeminiProgramRoute({ config, env, relay, catalog });
  const cli = perBackend("cli", (id) => (id === "gemini" ? gemini : programs));

  return new Logins(config, credentials, { oauth, cli, "api-key": key });
}
