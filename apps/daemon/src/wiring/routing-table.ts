import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type AgentChoice, InputError, messageOf, RoutingTable, validate } from "@pkwn/protocol";
import type { Config } from "../config/index.ts";

const NO_ROUTE = "no_route";

/** What the agent `auto` stands for. The table is read each time, as a benchmark may replace it. */
export function routeByTable({ home }: Config, taskClass: string | undefined): AgentChoice {
  const path = join(home, "bench", "routing-table.json");
  const table = validate(RoutingTable, readJson(path), path, NO_ROUTE);
  const classes = new Map(Object.entries(table.classes));
  const choice = taskClass === undefined ? table.default : classes.get(taskClass);
  if (!choice) {
    const known = [...classes.keys()].join(", ") || "none";
    const message = `${path} names no agent for ${taskClass ?? "work of no class"}. Its classes: ${known}. Name an agent, or run \`pkwn bench\` until one passes.`;
    throw new InputError(NO_ROUTE, message);
  }
  return choice;
}

function readJson(path: string): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (cause) {
    const message = `The agent auto needs a routing table (${messageOf(cause)}). Run \`pkwn bench\` to make one.`;
    throw new InputError(NO_ROUTE, message, { cause });
  }
}
