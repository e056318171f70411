import { join, resolve } from "node:path";
import type { TurnResult } from "@pkwn/protocol";
import { DAEMON_NODE_FLAGS } from "../../../../apps/cli/src/daemon-flags.ts";
import type { Endpoint } from "../completion.ts";
import { fetchJson, fetchText } from "../http.ts";
import type { Lab } from "../lab.ts";
import { outputOf, type Place, Program, type Server, startServer } from "../program.ts";
import { MODEL, VENDOR_KEY } from "../script.ts";
import type { Agent, CodingAgent, Contender, Gateway, OneShot, Session } from "./contender.ts";

const BIN = resolve(import.meta.dirname, "../../../../apps/cli/bin/pkwn.js");
const API_KEY = "dummy-key-of-the-benchmark-daemon";
const HEADERS = { authorization: `Bearer ${API_KEY}` };
/** Above every load here. The default of 4 spares a vendor's limits, and would be all we measured. */
const MAX_CONCURRENCY = 1000;

export interface Backend {
  name: string;
  baseUrl: string;
  model: string;
}

/** The built `pkwn`, with its defaults but for the number of model requests in flight. */
export class Pkwn implements Contender<Daemon>, OneShot {
  /** `PKWN_HOME`. */
  readonly home: string;
  readonly #place: Place;
  readonly #profileFlags: string[];

  constructor(lab: Lab, backend: Backend = { name: "claude", baseUrl: lab.mockUrl, model: MODEL }) {
    const { name, baseUrl, model } = backend;
    const config = {
      defaultBackend: name,
      backends: {
        [name]: { baseUrl, model, maxConcurrency: MAX_CONCURRENCY },
      },
    };
    const place = lab.newPlace(
      { ".pkwn/config.json": JSON.stringify(config) },
      {
        PKWN_API_KEY: API_KEY,
        ANTHROPIC_API_KEY: VENDOR_KEY,
        OPENAI_API_KEY: VENDOR_KEY,
        GEMINI_API_KEY: VENDOR_KEY,
      },
    );
    const { profileDir } = lab.settings;
    this.home = join(place.home, ".pkwn");
    this.#place = place;
    this.#profileFlags = profileDir ? ["--cpu-prof", `--cpu-prof-dir=${profileDir}`] : [];
  }

  async start(nodeFlags: string[] = []): Promise<Daemon> {
    const { cwd, env } = this.#place;
    // As the service and any command that needs a daemon start one.
    const flags = [...DAEMON_NODE_FLAGS, ...this.#profileFlags, ...nodeFlags];
    const command = [process.execPath, ...flags, BIN, "daemon"] as const;
    const server = await startServer(
      (port) => new Program(command, { cwd, env: { ...env, PKWN_PORT: port } }),
      "/healthz",
    );
    return new Daemon(server, cwd);
  }

  runOnce(prompt: string): Promise<string> {
    return outputOf([process.execPath, BIN, "run", "--format", "text", prompt], this.#place);
  }
}

export class Daemon implements Agent, CodingAgent, Gateway {
  readonly program: Program;
  readonly endpoint: Endpoint;
  readonly #url: string;
  readonly #cwd: string;

  constructor({ program, url }: Server, cwd: string) {
    this.program = program;
    const model = `claude:${MODEL}`;
    this.endpoint = { url: `${url}/v1/chat/completions`, model, headers: HEADERS };
    this.#url = url;
    this.#cwd = cwd;
  }

  api<Answer>(path: string, body?: object): Promise<Answer> {
    return fetchJson(this.#url + path, { headers: HEADERS, body });
  }

  async delete(path: string): Promise<void> {
    await fetchText(this.#url + path, { headers: HEADERS, method: "DELETE" });
  }

  async newSession(settings: object = {}): Promise<string> {
    return (await this.api<{ id: string }>("/v1/sessions", { cwd: this.#cwd, ...settings })).id;
  }

  async openSession(settings?: object): Promise<Session & { id: string }> {
    const id = await this.newSession(settings);
    return { id, ask: (prompt) => this.send(id, prompt) };
  }

  async send(sessionId: string, text: string): Promise<string> {
    const result = await this.api<TurnResult>(`/v1/sessions/${sessionId}/messages`, { text });
    return result.outcome === "done" ? result.text : JSON.stringify(result);
  }

  async ask(prompt: string): Promise<string> {
    return this.send(await this.newSession(), prompt);
  }

  /** Resolves once all that is stored is in the search index, as a search waits for that. */
  async finishIndexing(): Promise<void> {
    await this.api("/v1/sessions/search?q=zzz");
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.program[Symbol.asyncDispose]();
  }
}

/** pkwn indexes a little later, and that is part of what its work costs. */
export async function finishPutOffWork(running: Gateway | CodingAgent): Promise<void> {
  if (running instanceof Daemon) {
    await running.finishIndexing();
  }
}
