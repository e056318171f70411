import type { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import type { Exit, Supervisor } from "@pkwn/processes";
import type { Environment, ToolOutput } from "@pkwn/protocol";
import { createClip } from "@pkwn/protocol/internal";

const MAX_OUTPUT_CHARS = 30_000;

/** Nobody is there to answer a prompt or to close an editor. */
const UNATTENDED = { GIT_EDITOR: "true", GIT_TERMINAL_PROMPT: "0", PAGER: "cat", TERM: "dumb" };

/**
 * Joins both outputs, in order, into a real pipe: Node's are sockets, on which `> /dev/stderr`
 * fails. `cat` ignores SIGTERM so as to pass on the last words of the others.
 */
const LAUNCHER = `exec </dev/null > >(trap '' TERM; exec cat) 2>&1; exec "$@"`;

export interface Command {
  argv: readonly string[];
  cwd: string;
  env: Environment;
  bannedPaths?: readonly string[];
  timeoutMs: number;
  signal: AbortSignal;
}

export async function runCommand(supervisor: Supervisor, command: Command): Promise<ToolOutput> {
  const { argv, cwd, env, bannedPaths, timeoutMs, signal } = command;
  const timeout = AbortSignal.timeout(timeoutMs);
  // Without --norc, bash takes a socket on its input for a remote login and reads ~/.bashrc.
  const child = await supervisor.spawn("bash", ["--norc", "-c", LAUNCHER, "bash", ...argv], {
    cwd,
    env: { ...env, ...UNATTENDED },
    bannedPaths,
    signal: AbortSignal.any([signal, timeout]),
  });
  child.stdin.end();

  const output = createClip(MAX_OUTPUT_CHARS);
  async function collect(stream: Readable): Promise<void> {
    for await (const text of stream.setEncoding("utf8")) {
      output.add(text);
    }
  }
  const [exit] = await Promise.all([child.exited, collect(child.stdout), collect(child.stderr)]);

  const notes = (exit.cleared ?? []).map(
    (path) => `[The sandbox removed ${path}, which changes git's config.]`,
  );
  const said = stripVTControlCharacters(output.text()).trimEnd();
  const text = [said, ...notes].filter(Boolean).join("\n");
  if (signal.aborted) {
    return failure(text, "Stopped before it finished.");
  }
  if (timeout.aborted) {
    return failure(text, `Timed out after ${timeoutMs} ms and was killed. See timeout_ms.`);
  }
  return exit.code === 0 ? { output: text || "[No output.]" } : failure(text, describeExit(exit));
}

function describeExit({ code, signal }: Exit): string {
  return signal ? `Killed by ${signal}.` : `Exit code ${code}.`;
}

function failure(text: string, ending: string): ToolOutput {
  return { output: `${text}${text && "\n"}[${ending}]`, isError: true };
}
