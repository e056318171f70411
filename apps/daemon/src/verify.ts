import { resolve } from "node:path";
import {
  type AgentEvent,
  type Environment,
  SendMessageBody,
  type TurnResult,
  validate,
} from "@pkwn/protocol";
import { IN_MEMORY, SessionStore } from "@pkwn/store";
import { loadConfig } from "./config/index.ts";
import { silentLog } from "./log.ts";
import { Cleanup } from "./wiring/cleanup.ts";
import { createServices } from "./wiring/services.ts";

export interface VerifyOptions {
  env: Environment;
  /** `<backend>` or `<backend>:<model>`. */
  backend: string;
  prompt: string;
  cwd: string;
  onEvent?(event: AgentEvent): void;
  /** Cancels the turn. */
  signal?: AbortSignal;
}

/** One real turn, as the daemon would run it, but with no daemon, no fallback and nothing stored. */
export async function verify(options: VerifyOptions): Promise<TurnResult> {
  const { env, backend, onEvent, signal } = options;
  const message = validate(SendMessageBody, { text: options.prompt }, "Bad prompt");
  const config = loadConfig(env);
  const store = new SessionStore(IN_MEMORY);
  const cleanup = new Cleanup();
  cleanup.add(() => store.close());
  try {
    const sessions = createServices({
      config,
      env,
      log: silentLog(),
      store,
      cleanup,
    }).ephemeralSessions();
    const { id } = sessions.create({ backend, cwd: resolve(options.cwd), fallback: [] });
    const receipt = sessions.send(id, message);
    const cancel = (): unknown => sessions.stop(id).catch(() => undefined);
    signal?.addEventListener("abort", cancel);
    cleanup.add(() => signal?.removeEventListener("abort", cancel));
    signal?.throwIfAborted();
    for await (const events of sessions.followTurn(receipt)) {
      for (const event of events) {
        onEvent?.(event);
      }
    }
    return await sessions.result(receipt);
  } finally {
    await cleanup.run();
  }
}
