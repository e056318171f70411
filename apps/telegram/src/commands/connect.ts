import { isAbsolute, resolve } from "node:path";
import { InputError, parseModelRef } from "@pkwn/protocol";
import { expandHome } from "@pkwn/protocol/internal";
import {
  type Choices,
  choicesOf,
  describeSession,
  findSession,
  startSession,
} from "../chat-session.ts";
import type { Gateway } from "../context.ts";
import { checkUnmoved } from "../folder.ts";
import type { CommandCall } from "../state/schema.ts";
import type { Command } from "./command.ts";

const USAGE = "<backend or agent> [folder] [model]";
/** Phones turn straight quotes into curly ones. */
const WORD = /["“„]([^"“”]*)["”“]|\S+/g;

export const CONNECT_COMMANDS: readonly Command[] = [
  {
    name: "connect",
    usage: USAGE,
    summary: "choose who works, and where, in a new session",
    run: connect,
  },
  {
    name: "new",
    summary: "start a new session with the same settings",
    run: (gateway, call) => startAfresh(gateway, call),
  },
];

async function connect(gateway: Gateway, call: CommandCall): Promise<string> {
  const words = Array.from(call.argument.matchAll(WORD), ([word, quoted]) => quoted ?? word);
  const [name, folder = ".", model, ...extra] = words;
  if (name === undefined) {
    return listTargets(gateway);
  }
  if (extra.length > 0) {
    const message = `Write /connect ${USAGE}, with a folder that has spaces in quotes.`;
    throw new InputError("invalid_argument", message);
  }
  const target = await targetNamed(gateway, name);
  const path = expandHome(folder, gateway.userHome);
  return startAfresh(gateway, call, { ...target, model: model ?? target.model }, path);
}

async function startAfresh(
  gateway: Gateway,
  { place }: CommandCall,
  changes: Choices = {},
  folder = ".",
): Promise<string> {
  const before = await findSession(gateway, { place });
  const kept = choicesOf(before);
  const base = kept.cwd ?? gateway.settings.cwd;
  if (!isAbsolute(folder)) {
    checkUnmoved(base);
  }
  const cwd = resolve(base, folder);
  const session = await startSession(gateway, place, { ...kept, ...changes, cwd });
  const wayBack = before?.lastSeq ? `\n/resume ${before.id} goes back to the last one.` : "";
  return `New session: ${describeSession(session)}.${wayBack}`;
}

/** Where a backend and an agent share a name, the agent is written `agent/<name>`. */
async function targetNamed({ client, path }: Gateway, written: string): Promise<Choices> {
  const { backend: given, model } = parseModelRef(written);
  const name = given.toLowerCase();
  if ((await client.auth.status()).some(({ id }) => id === name)) {
    return { backend: name, agent: undefined, model };
  }
  const agents = await client.agents.list({ path });
  const agent = agents.find((known) => known.name === given.replace(/^agent\//, ""));
  if (!agent) {
    const message = `There is no backend or agent "${given}". /connect lists them.`;
    throw new InputError("unknown_backend", message);
  }
  if (agent.state !== "ready") {
    const message = `${agent.name} is ${agent.state.replaceAll("_", " ")}. ${agent.fix ?? ""}`;
    throw new InputError("agent_not_ready", message);
  }
  return { backend: undefined, agent: agent.name, model };
}

async function listTargets({ client, path }: Gateway): Promise<string> {
  const [backends, agents] = await Promise.all([
    client.auth.status(),
    client.agents.list({ path }),
  ]);
  const backendNames = backends.map(({ id, state }) =>
    state === "ready" ? id : `${id} (no login)`,
  );
  const agentNames = agents
    .filter(({ state }) => state === "ready")
    .map(({ name }) => `agent/${name}`);
  return [
    `Write /connect ${USAGE}.`,
    `Backends: ${backendNames.join(", ")}`,
    `Agents: ${agentNames.join(", ")}`,
  ].join("\n");
}
