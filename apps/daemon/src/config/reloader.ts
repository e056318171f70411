import { isDeepStrictEqual } from "node:util";
import type { Environment, ReloadReport } from "@pkwn/protocol";
import { digestOfConfig, digestOfKey, type LoadedState, lazy } from "@pkwn/protocol/internal";
import { keyVariables } from "./backend-lookup.ts";
import { type Config, checkSandboxCannotReachApi, loadConfig } from "./load.ts";

const ADDRESS = ["port", "bindHost"] as const;

/**
 * Reloads the config into the one `Config` object that the daemon shares. Code that reads a setting
 * on each use needs no change. Code that builds something from a setting uses `lazy`. Sections are
 * replaced, never mutated, so a running turn keeps the ones that it started with.
 */
export class Reloader {
  readonly #config: Config;
  readonly #env: Environment;
  readonly #listeners: (() => void)[] = [];
  #configDigest: string;
  #needsRestart: string[] = [];

  constructor(config: Config, env: Environment) {
    this.#config = config;
    this.#env = env;
    this.#configDigest = digestOfConfig(config.home);
  }

  get loaded(): LoadedState {
    const keys = keyVariables(this.#config).map((name) => [name, digestOfKey(this.#env[name])]);
    return {
      configDigest: this.#configDigest,
      keyDigests: Object.fromEntries(keys),
      needsRestart: this.#needsRestart,
    };
  }

  /** Listeners are called in the order in which they were added. */
  onReload(listener: () => void): void {
    this.#listeners.push(listener);
  }

  /** Builds the value on first use, and again after a reload that changes its `inputs`. */
  lazy<Value>(inputs: () => unknown, make: () => Value, onOutdated?: () => void): () => Value {
    let madeFrom = JSON.stringify(inputs());
    let value = lazy(make);
    this.onReload(() => {
      const current = JSON.stringify(inputs());
      if (current !== madeFrom) {
        madeFrom = current;
        value = lazy(make);
        onOutdated?.();
      }
    });
    return () => value();
  }

  /** Throws for a bad file, leaving the config unchanged. */
  reload(): ReloadReport {
    const config = this.#config;
    const configDigest = digestOfConfig(config.home);
    const written = loadConfig(this.#env);
    const next = { ...written, port: config.port, bindHost: config.bindHost };
    checkSandboxCannotReachApi(next);

    const names = Object.keys({ ...config, ...next }) as (keyof Config)[];
    const applied = names.filter((name) => !isDeepStrictEqual(config[name], next[name]));
    Object.assign(config, Object.fromEntries(applied.map((name) => [name, next[name]])));
    this.#configDigest = configDigest;
    this.#needsRestart = ADDRESS.filter((name) => written[name] !== config[name]);
    for (const listener of this.#listeners) {
      listener();
    }
    return { applied, needsRestart: this.#needsRestart };
  }
}
