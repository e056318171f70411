import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import type { Supervisor } from "@pkwn/processes";
import { type Environment, PkwnError } from "@pkwn/protocol";
import { createClip, readLines } from "@pkwn/protocol/internal";
import type {
  FileRules,
  RuntimeReply,
  RuntimeRequest,
  RuntimeSettings,
} from "./runtime-messages.ts";

/** A bundler must emit sandbox-runtime.ts as an entry of that name, beside its chunks. */
const PROGRAM = `./sandbox-runtime${extname(import.meta.url)}`;
const MAX_COMPLAINT_CHARS = 1000;

export interface RuntimeProcess {
  /** A bash script that runs `script` in a sandbox. Call `release` once that has ended. */
  wrap(script: string, rules: FileRules): Promise<string>;
  release(): void;
  stop(): Promise<unknown>;
  readonly exited: Promise<unknown>;
}

export interface RuntimeOptions {
  supervisor: Supervisor;
  env: Environment;
  /** The runtime searches its working folder before each command. */
  emptyDir: string;
  allowedDomains: readonly string[];
}

export async function startRuntime(options: RuntimeOptions): Promise<RuntimeProcess> {
  const { supervisor, env, emptyDir, allowedDomains } = options;
  const { rgPath } = await import("@vscode/ripgrep");
  const settings: RuntimeSettings = { allowedDomains, ripgrepPath: rgPath };
  const args = [fileURLToPath(new URL(PROGRAM, import.meta.url)), JSON.stringify(settings)];
  const child = await supervisor.spawn(process.execPath, args, { cwd: emptyDir, env });

  const complaint = createClip(MAX_COMPLAINT_CHARS);
  child.stderr.setEncoding("utf8").on("data", complaint.add);
  const waiting = new Map<number, (reply: RuntimeReply) => void>();
  let lastId = 0;
  let hasExited = false;

  function settle(reply: RuntimeReply): void {
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  }

  function failWaiting(): void {
    for (const id of waiting.keys()) {
      settle({ id, error: complaint.text().trim() || "its runtime exited" });
    }
  }

  function send(request: RuntimeRequest): void {
    child.stdin.write(`${JSON.stringify(request)}\n`);
  }

  async function readReplies(): Promise<void> {
    for await (const line of readLines(child.stdout)) {
      settle(JSON.parse(line));
    }
  }

  // A runtime that dies in mid-reply leaves half a line, and its exit fails what waits.
  readReplies().catch(() => child.kill());
  const exited = child.exited.then(() => {
    hasExited = true;
    failWaiting();
  });

  return {
    async wrap(script: string, rules: FileRules): Promise<string> {
      const reply = await new Promise<RuntimeReply>((resolve) => {
        lastId += 1;
        waiting.set(lastId, resolve);
        send({ type: "wrap", id: lastId, script, rules });
        if (hasExited) {
          failWaiting();
        }
      });
      if ("error" in reply) {
        const message = `The command was not run, as the sandbox failed: ${reply.error}`;
        throw new PkwnError("sandbox_failed", message);
      }
      return reply.script;
    },
    release: () => send({ type: "release" }),
    stop: () => child.kill(),
    exited,
  };
}
