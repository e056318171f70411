import { targetLabel } from "@pkwn/client";
import { InputError, PERMISSIONS, parseModelRef, type Session } from "@pkwn/protocol";
import { type Choices, findSession, startSession } from "../chat-session.ts";
import type { Gateway } from "../context.ts";
import type { CommandCall } from "../state/schema.ts";
import type { Command } from "./command.ts";

const MODELS_PER_BACKEND = 30;

export const SETTING_COMMANDS: readonly Command[] = [
  {
    name: "model",
    usage: "[id]",
    summary: "go on with another model, or list them",
    async run(gateway, call): Promise<string> {
      if (call.argument === "") {
        return listModels(gateway, call);
      }
      const session = await configure(gateway, call, await modelChoices(gateway, call.argument));
      return `The model is ${targetLabel(session)}.`;
    },
  },
  {
    name: "permission",
    usage: `[${PERMISSIONS.join(" | ")}]`,
    summary: "show or set what the agent may do",
    async run(gateway, call): Promise<string> {
      const session = await configure(gateway, call, { permission: chosen(call, PERMISSIONS) });
      return `The permission is ${session.permission}.`;
    },
  },
  {
    name: "mock",
    usage: "[on | off]",
    summary: "show or set whether placeholders stand in for assets",
    async run(gateway, call): Promise<string> {
      const word = chosen(call, ["on", "off"]);
      const session = await configure(gateway, call, { mockAssetMode: word && word === "on" });
      return `Mock assets are ${session.mockAssetMode ? "on" : "off"}.`;
    },
  },
];

function chosen<Word extends string>(call: CommandCall, words: readonly Word[]): Word | undefined {
  const word = words.find((each) => each === call.argument.toLowerCase());
  if (word === undefined && call.argument !== "") {
    throw new InputError("invalid_argument", `After /${call.name}, write ${words.join(" or ")}.`);
  }
  return word;
}

async function configure(gateway: Gateway, call: CommandCall, choices: Choices): Promise<Session> {
  const given = Object.entries(choices).filter(([, value]) => value !== undefined);
  const session = await findSession(gateway, call);
  if (!session) {
    return startSession(gateway, call.place, Object.fromEntries(given));
  }
  return given.length > 0 ? gateway.client.sessions.update(session.id, choices) : session;
}

/** A backend's name in front switches to it, also from an agent. */
async function modelChoices({ client }: Gateway, written: string): Promise<Choices> {
  const { backend, model = "default" } = parseModelRef(written);
  const backends = await client.auth.status();
  return backends.some(({ id }) => id === backend) ? { backend, model } : { model: written };
}

async function listModels(gateway: Gateway, call: CommandCall): Promise<string> {
  const session = await findSession(gateway, call);
  const models = await gateway.client.models.list();
  const byBackend = Map.groupBy(models, (model) => model.owned_by);
  const ids = [...byBackend.values()].flatMap((group) =>
    group.slice(0, MODELS_PER_BACKEND).map(({ id }) => id),
  );
  const current = session ? `The model is ${targetLabel(session)}. ` : "";
  return [`${current}Write /model and one of:`, ...ids].join("\n");
}
