import { InputError } from "@pkwn/protocol";
import type { Dispatcher } from "undici";
import type { Logins } from "../auth/logins.ts";
import type { BackendRoute, OpenBackend } from "../auth/route.ts";
import { backendConfig } from "../config/backend-lookup.ts";
import type { Config } from "../config/load.ts";
import { USER_AGENT } from "../version.ts";

/** The model's name while the choice is left to the server or the vendor's program. */
const UNNAMED_MODEL = "default";

export interface BackendsOptions {
  config: Config;
  logins: Logins;
  proxy(): Promise<Dispatcher | undefined>;
}

/** Loads each backend at its first use, and again after a new login or a change of its settings. */
export class Backends {
  readonly #options: BackendsOptions;
  readonly #opened = new Map<string, { key: string; backend: Promise<OpenBackend> }>();

  constructor(options: BackendsOptions) {
    this.#options = options;
  }

  defaultBackend(): string {
    const id = this.#options.logins.defaultBackend();
    if (!id) {
      throw new InputError(
        "no_backend",
        "No backend has a credential. Run `pkwn auth login <backend>` (claude, codex or gemini), or try the backend mock.",
      );
    }
    return id;
  }

  isReady(id: string): boolean {
    return this.#options.logins.standing(id).state === "ready";
  }

  /** A compatible server's default is the first model that it lists, so it may have to be asked. */
  async defaultModel(id: string): Promise<string | undefined> {
    const { driver, describeModel, listModels } = await this.open(id);
    const currentName = (): string => describeModel(driver.defaultModel).id;
    const isCompatible = backendConfig(this.#options.config, id).kind === "openai-compatible";
    if (isCompatible && currentName() === UNNAMED_MODEL) {
      await listModels();
    }
    return currentName() === UNNAMED_MODEL ? undefined : currentName();
  }

  async open(id: string, route = this.#options.logins.readyRoute(id)): Promise<OpenBackend> {
    const { config } = this.#options;
    const settings = [backendConfig(config, id), config.maxTurnRetries, config.maxStepsPerTurn];
    const key = JSON.stringify([route.name, route.credentialId?.(id), settings]);
    let opened = this.#opened.get(id);
    if (opened?.key !== key) {
      opened = { key, backend: this.#open(id, route) };
      this.#opened.set(id, opened);
    }
    return opened.backend;
  }

  async #open(id: string, route: BackendRoute): Promise<OpenBackend> {
    const { config } = this.#options;
    const { baseUrl, headers, model, maxConcurrency } = backendConfig(config, id);
    const opened = await route.open(id, {
      backend: id,
      baseUrl,
      headers,
      defaultModel: model,
      userAgent: USER_AGENT,
      dispatcher: await this.#options.proxy(),
    });
    if ("driver" in opened) {
      return opened;
    }
    const { createLoopDriver } = await import("@pkwn/agent-loop");
    const driver = createLoopDriver({
      adapter: opened,
      maxConcurrency,
      maxRetries: config.maxTurnRetries,
      maxSteps: config.maxStepsPerTurn,
    });
    return { ...opened, driver };
  }
}
