import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "@pkwn/protocol";
import { homeOf } from "@pkwn/protocol/internal";
import type { GatewayStatus } from "@pkwn/telegram";

export interface RunningGateway extends GatewayStatus {
  pid: number;
}

export function statusPath(env: Environment): string {
  return join(homeOf(env), "telegram-gateway.json");
}

export function readStatus(env: Environment): RunningGateway | undefined {
  try {
    const status: RunningGateway = JSON.parse(readFileSync(statusPath(env), "utf8"));
    process.kill(status.pid, 0);
    return status;
  } catch {
    // There is none, or a crash left it behind.
    return undefined;
  }
}

export function describeStatus({ bot, problem }: GatewayStatus): string {
  if (problem) {
    return `${problem} The gateway keeps trying.`;
  }
  return bot ? `The gateway is listening as @${bot}.` : "The gateway is starting.";
}
