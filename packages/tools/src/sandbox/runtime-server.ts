// A program, started by runtime-process.ts. The runtime has global state, guards `process.cwd()`,
// handles signals, blocks on child processes and starts socat, so it is kept out of the embedder.

import { existsSync } from "node:fs";
import { getDefaultWritePaths, SandboxManager } from "@anthropic-ai/sandbox-runtime";
import { readLines } from "@pkwn/protocol/internal/system";
import {
  type FileRules,
  type HostBlocked,
  PROXY_LOGIN_VARIABLE,
  type RuntimeReply,
  type RuntimeRequest,
  type RuntimeSettings,
} from "./runtime-messages.ts";

const settings: RuntimeSettings = JSON.parse(process.argv[2] ?? "");

function literal(paths: readonly string[]): { path: string; literal: true }[] {
  return paths.map((path) => ({ path, literal: true }));
}

/**
 * The runtime makes a few folders writable by default, through which sessions could reach each
 * other.
 */
function sharedFolders({ writable }: FileRules): string[] {
  return getDefaultWritePaths()
    .filter((path) => !path.startsWith("/dev/") && existsSync(path))
    .filter((path) => !writable.some((own) => `${own}/`.startsWith(`${path}/`)));
}

function wrap(id: number, script: string, rules: FileRules): Promise<string> {
  const login = `${PROXY_LOGIN_VARIABLE}=srt:${SandboxManager.getProxyAuthToken()}`;
  const config = {
    filesystem: {
      allowWrite: literal(rules.writable),
      denyWrite: literal([...rules.readOnly, ...sharedFolders(rules)]),
      denyRead: literal(rules.hidden),
      // Only macOS needs writable paths to be listed as readable too.
      allowRead: literal([
        ...rules.readable,
        ...(process.platform === "darwin" ? rules.writable : []),
      ]),
    },
  };
  const options = { commandId: String(id) };
  return SandboxManager.wrapWithSandbox(`${login}\n${script}`, "bash", config, undefined, options);
}

function reply(message: RuntimeReply | HostBlocked): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

function reportBlockedHosts(): void {
  SandboxManager.getSandboxViolationStore().subscribe((violations) => {
    const { line = "", encodedCommand = "" } = violations.at(-1) ?? {};
    const blocked = line.match(/^deny network-outbound (\S+)/)?.[1];
    if (blocked) {
      reply({ id: Number(Buffer.from(encodedCommand, "base64").toString()), blocked });
    }
  });
}

async function serve(): Promise<void> {
  await SandboxManager.initialize({
    network: {
      allowedDomains: [...settings.allowedDomains],
      deniedDomains: [],
      allowLocalBinding: true,
      allowAllUnixSockets: settings.allowsUnixSockets,
    },
    filesystem: { allowWrite: [], denyWrite: [], denyRead: [] },
    ripgrep: { command: settings.ripgrepPath },
  });
  reportBlockedHosts();

  // stdin closes when the parent exits, for any reason.
  for await (const line of readLines(process.stdin)) {
    const request: RuntimeRequest = JSON.parse(line);
    if (request.type === "release") {
      SandboxManager.cleanupAfterCommand();
      continue;
    }
    const { id } = request;
    wrap(id, request.script, request.rules).then(
      (script) => reply({ id, script }),
      (error: Error) => reply({ id, error: error.message }),
    );
  }
}

export async function main(): Promise<void> {
  process.on("SIGTERM", () => process.exit());
  process.stdout.on("error", () => {});
  await serve().catch((error: Error) => process.stderr.write(error.message));
  await SandboxManager.reset();
}
