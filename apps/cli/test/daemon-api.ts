import { execFileSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { localDaemon, PkwnClient } from "@pkwn/client";
import { onTestFailed } from "vitest";

/** It finds the daemon again after a restart, and never starts one. */
export function clientOf(pkwn) {
  return new PkwnClient(localDaemon({ env: pkwn.env }));
}

export function storedEvents(client, sessionId) {
  return Array.fromAsync(client.events.all(sessionId));
}

/** A command that outlasts every wait of a test, and that can be told from all others in `ps`. */
export function longSleep() {
  const command = `sleep 120.${randomInt(1e9)}`;

  function survivors() {
    const table = execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8" });
    return [...table.matchAll(/^ *(\d+) +(.*)$/gm)]
      .map(([, pid, args]) => ({ pid: Number(pid), args }))
      .filter(({ args }) => args.includes(command));
  }

  onTestFailed(() => {
    for (const { pid } of survivors().filter(({ args }) => args === command)) {
      process.kill(pid, "SIGKILL");
    }
  });
  return { command, survivors };
}
