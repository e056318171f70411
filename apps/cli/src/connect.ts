import { type Locate, localDaemon, PkwnClient } from "@pkwn/client";
import type { Session } from "@pkwn/protocol";
import { DAEMON_NODE_FLAGS } from "./daemon-flags.ts";
import { warn } from "./output/streams.ts";
import { hasService } from "./service/units.ts";
import { VERSION } from "./version.ts";

/** Long enough for a restart, and short enough that a script does not hang on a dead daemon. */
export const RECONNECT_MS = 15_000;

/** What runs this same program. */
export function ownCommand(): [program: string, script: string] {
  const [, script = "pkwn"] = process.argv;
  return [process.execPath, script];
}

/** Finds the home's daemon, or starts one: its service if it has one, and else this same program. */
export function locateDaemon(onNotice: (message: string) => void = warn): Locate {
  const [node, script] = ownCommand();
  const start = hasService(process.env)
    ? [script, "service", "start"]
    : [...DAEMON_NODE_FLAGS, script, "daemon"];
  return localDaemon({
    env: process.env,
    command: [node, ...start],
    version: VERSION,
    onNotice,
  });
}

export function connect(): PkwnClient {
  return new PkwnClient(locateDaemon(), { reconnectMs: RECONNECT_MS });
}

/** For a command that takes a session's id, or a prefix of it. */
export async function connectTo(prefix: string): Promise<{ client: PkwnClient; session: Session }> {
  const client = connect();
  return { client, session: await client.sessions.resolve(prefix) };
}
