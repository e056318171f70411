import { targetLabel } from "@pkwn/client";
import { InputError, type ModelRef, parseModelRef } from "@pkwn/protocol";
import type { App } from "../app.ts";
import { openDialog } from "../dialogs/dialog.ts";
import { ModelPicker } from "../dialogs/model-picker.ts";
import type { Target } from "../settings.ts";
import { formatTokens } from "../text/figures.ts";
import { fetchBackends } from "./backends.ts";
import type { Command } from "./command.ts";
import { ensureLogin } from "./login.ts";

export const MODEL_COMMANDS: readonly Command[] = [
  {
    name: "model",
    usage: "[id]",
    summary: "go on with another model or provider",
    async run(app, written): Promise<void> {
      const target = written ? await writtenTarget(app, written) : await pickModel(app);
      if (target) {
        await switchTo(app, target);
      }
    },
  },
];

async function pickModel(app: App): Promise<Target | undefined> {
  const { store, client } = app;
  const ready = (await fetchBackends(app)).filter(({ state }) => state === "ready");
  const providers = ready.map(({ id }) => id);
  return openDialog<ModelRef>(
    store,
    (controls) => new ModelPicker(controls, store.state.settings, providers, client.models.list()),
  );
}

/** A model's id may hold colons of its own, so only a backend's name counts as a prefix. */
async function writtenTarget(app: App, written: string): Promise<Target | undefined> {
  const ref = parseModelRef(written);
  const named = (await fetchBackends(app)).find(({ id }) => id === ref.backend);
  if (named) {
    return (await ensureLogin(app, named)) ? ref : undefined;
  }
  const { backend, agent } = app.store.state.settings;
  if (!backend && !agent) {
    throw new InputError("no_backend", `Name its backend too, as in /model claude:${written}.`);
  }
  return { backend, agent, model: written === "default" ? undefined : written };
}

async function switchTo({ store, conversation, lastUsed }: App, target: Target): Promise<void> {
  const { settings: before, session, transcript } = store.state;
  await conversation.retarget(target);
  const { settings } = store.state;
  lastUsed.remember(settings);

  const label = targetLabel(settings);
  if (!session || label === targetLabel(before)) {
    store.say(`Using ${label}.`);
    return;
  }
  const tokens = transcript.context?.usedTokens;
  const size = tokens ? `About ${formatTokens(tokens)} tokens` : "The conversation so far";
  store.say(`${label} takes over from the next message. ${size} will be resent, uncached.`);
}
