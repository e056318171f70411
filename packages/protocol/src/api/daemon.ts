/** What a daemon writes to `daemon.json` once it listens. */
export interface DaemonInfo {
  pid: number;
  url: string;
  version: string;
}

/** The answer of `GET /healthz`. */
export interface Health {
  status: "ok";
  name: "pkwn";
  version: string;
  pid: number;
}
