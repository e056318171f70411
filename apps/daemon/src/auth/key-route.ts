import { hash } from "node:crypto";
import {
  type Adapter,
  type Environment,
  InputError,
  type LoginMethod,
  type LogoutReport,
} from "@pkwn/protocol";
import type { BackendId } from "../config/backends.ts";
import type { Config } from "../config/load.ts";
import { readVariable } from "../config/overrides.ts";
import type { Credentials } from "./credentials.ts";
import { type BackendRoute, type Connection, loginCommand, type Standing } from "./route.ts";

const KEYS: Readonly<
  Record<Exclude<BackendId, "mock">, { variable: string; biller: string; termsUrl: string }>
> = {
  claude: {
    variable: "ANTHROPIC_API_KEY",
    biller: "Anthropic",
    termsUrl: "https://www.anthropic.com/legal/commercial-terms",
  },
  codex: {
    variable: "OPENAI_API_KEY",
    biller: "OpenAI",
    termsUrl: "https://openai.com/policies/services-agreement",
  },
  gemini: {
    variable: "GEMINI_API_KEY",
    biller: "Google",
    termsUrl: "https://ai.google.dev/gemini-api/terms",
  },
  local: { variable: "PKWN_LOCAL_API_KEY", biller: "The server's owner", termsUrl: "" },
};

type Open = (options: Connection & { apiKey: string }, config: Config) => Promise<Adapter>;

const OPENERS: Readonly<Record<BackendId, Open>> = {
  claude: async (options) => (await import("@pkwn/adapter-claude")).createClaudeAdapter(options),
  codex: async (options) => (await import("@pkwn/adapter-codex")).createCodexAdapter(options),
  gemini: async (options) => (await import("@pkwn/adapter-gemini")).createGeminiAdapter(options),
  local: async ({ baseUrl = "", apiKey, ...options }, { backends }) =>
    (await import("@pkwn/adapter-local")).createLocalAdapter({
      ...options,
      baseUrl,
      apiKey: apiKey || undefined,
      contextTokens: backends.local.contextTokens,
      acceptsImages: backends.local.acceptsImages,
    }),
  mock: async () => (await import("@pkwn/adapter-mock")).createMockAdapter(),
};

/** A key that is stored, or else in the environment. `local` may have none, and `mock` never has. */
export class KeyRoute implements BackendRoute {
  readonly name = "api-key";
  readonly #config: Config;
  readonly #env: Environment;
  readonly #credentials: Credentials;

  constructor(config: Config, env: Environment, credentials: Credentials) {
    this.#config = config;
    this.#env = env;
    this.#credentials = credentials;
  }

  methods(id: BackendId): LoginMethod[] {
    if (id === "mock") {
      return [];
    }
    const { biller, termsUrl } = KEYS[id];
    const paidBy = `${biller} bills the key by the token, apart from any plan.`;
    return [{ id: this.name, route: this.name, label: "An API key", paidBy, termsUrl }];
  }

  standing(id: BackendId): Standing {
    if (id === "local" && !this.#config.backends.local.baseUrl) {
      const problem = "Set backends.local.baseUrl in config.json, then run `pkwn daemon stop`.";
      return { state: "logged_out", problem };
    }
    const key = this.#find(id);
    if (key) {
      return { state: "ready", method: this.name, billing: "key", account: key.source };
    }
    if (id === "local" || id === "mock") {
      return { state: "ready" };
    }
    const problem = `Run ${loginCommand(id)}, or set ${KEYS[id].variable} and run \`pkwn daemon stop\`.`;
    return { state: "logged_out", problem };
  }

  credentialId(id: BackendId): string {
    return hash("sha256", this.#find(id)?.apiKey ?? "");
  }

  open(id: BackendId, connection: Connection): Promise<Adapter> {
    return OPENERS[id]({ ...connection, apiKey: this.#find(id)?.apiKey ?? "" }, this.#config);
  }

  /** With no key given, the one that is stored or in the environment is kept. */
  save(id: BackendId, written = ""): void {
    const apiKey = written.trim();
    if (apiKey === "") {
      if (!this.#find(id)) {
        throw new InputError("invalid_key", "No key was given. Type it, or pipe it in.");
      }
      return;
    }
    if (/[^!-~]|["']|_KEY=/.test(apiKey)) {
      throw new InputError(
        "invalid_key",
        "That is not a key. Give it alone, with no quotes, spaces or name.",
      );
    }
    this.#credentials.open(id).writeApiKey(apiKey);
  }

  async logOut(id: BackendId): Promise<LogoutReport | undefined> {
    const store = this.#credentials.find(id);
    if (!store?.readApiKey()) {
      return undefined;
    }
    store.removeApiKey();
    return {
      revoked: false,
      message: "Its key is forgotten. Only the vendor's site can revoke it.",
    };
  }

  #find(id: BackendId): { apiKey: string; source: string } | undefined {
    if (id === "mock") {
      return undefined;
    }
    const stored = this.#credentials.find(id)?.readApiKey();
    if (stored) {
      return { apiKey: stored, source: "stored key" };
    }
    const { variable } = KEYS[id];
    const apiKey = readVariable(this.#env, variable);
    return apiKey === undefined ? undefined : { apiKey, source: variable };
  }
}
