import type { DaemonInfo, Environment } from "@pkwn/protocol";
import { UnreachableError } from "../http.ts";
import type { Endpoint, Locate } from "../transport.ts";
import { findDaemon, recordedDaemon } from "./find.ts";
import { readHomeFile } from "./home.ts";
import type { DaemonCommand } from "./start.ts";

export interface LocalDaemonOptions {
  /** Names the home and perhaps the key, and is the environment of a daemon that is started. */
  env: Environment;
  /** Without it, no daemon is started. */
  command?: DaemonCommand;
  /** The caller's version of pkwn. An older daemon is mentioned to `onNotice`. */
  version?: string;
  onNotice?: (message: string) => void;
}

/** The daemon of this user's home, for `new PkwnClient(…)`. No other server is sent the key. */
export function localDaemon({ env, command, version, onNotice }: LocalDaemonOptions): Locate {
  // An agent that pkwn runs cannot see the home. It has an address with a token of its own.
  const callback = URL.parse(env.PKWN_CALLBACK ?? "");
  if (callback) {
    return async () => ({ url: callback.origin, apiKey: callback.hash.slice(1) });
  }
  let known: { pid: number; endpoint: Endpoint } | undefined;

  async function findOrStart(mayStart: boolean): Promise<DaemonInfo> {
    const running = await findDaemon(env);
    if (running) {
      return running;
    }
    if (!mayStart || !command) {
      throw new UnreachableError(
        "The daemon is not running. Start it with `pkwn daemon start --detach`.",
      );
    }
    const { startDaemon } = await import("./start.ts");
    return startDaemon(env, command);
  }

  return async (mayStart) => {
    if (known && known.pid === recordedDaemon(env)?.pid) {
      return known.endpoint;
    }
    const daemon = await findOrStart(mayStart);
    if (version && isOlder(daemon.version, version)) {
      onNotice?.(
        `The running daemon is version ${daemon.version}, older than ${version}. After \`pkwn daemon stop\`, the next command starts the new one.`,
      );
    }
    const apiKey = env.PKWN_API_KEY?.trim() || readHomeFile(env, "api-key");
    known = { pid: daemon.pid, endpoint: { url: daemon.url, apiKey } };
    return known.endpoint;
  };
}

function isOlder(version: string, than: string): boolean {
  // A collator takes milliseconds to load, so the usual case does without.
  return version !== than && version.localeCompare(than, "en", { numeric: true }) < 0;
}
