import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { text } from "node:stream/consumers";
import { type Environment, PkwnError } from "@pkwn/protocol";
import { fileNotFound } from "../files/open-file.ts";
import type { Target } from "../files/path-guard.ts";

const TIMEOUT_MS = 60_000;
const MAX_RECORD_CHARS = 64 * 1024 * 1024;

/** Links are not followed, so every path that ripgrep prints is a real path below the target. */
const WALK = ["--no-config", "--no-messages", "--hidden", "--no-require-git", "--glob=!.git"];

export interface Search {
  args: readonly string[];
  target: Target;
  /** What ends each record of the output. */
  separator: string;
  env: Environment;
  signal: AbortSignal;
}

/** Yields ripgrep's output as it comes. Leaving the loop stops the search. */
export async function* ripgrep(search: Search): AsyncGenerator<string> {
  const { args, target, separator, env, signal } = search;
  assertSearchable(target);
  const { rgPath } = await import("@vscode/ripgrep");
  const child = spawn(rgPath, [...WALK, ...args, "--", target.realPath], {
    cwd: "/",
    env,
    signal,
    stdio: ["ignore", "pipe", "pipe"],
    timeout: TIMEOUT_MS,
  });
  const ended = Promise.all([text(child.stderr), once(child, "close")]);
  // A failure is reported below, once the output has been read.
  ended.catch(() => {});

  try {
    let unfinished = "";
    for await (const chunk of child.stdout.setEncoding("utf8") as AsyncIterable<string>) {
      const records = chunk.split(separator);
      records[0] = unfinished + records[0];
      unfinished = records.pop() ?? "";
      yield* records;
      if (unfinished.length > MAX_RECORD_CHARS) {
        throw new PkwnError("search_failed", "A matching line is huge. Search a narrower path.");
      }
    }
    const [complaint] = await ended;
    if (child.signalCode) {
      throw new PkwnError("search_failed", "The search took a minute. Search a narrower path.");
    }
    // Unreadable files also give status 2, but silently.
    if (child.exitCode === 2 && complaint && !complaint.includes("No files were searched")) {
      throw new PkwnError("search_failed", complaint.trim());
    }
  } finally {
    child.kill();
  }
}

function assertSearchable(target: Target): void {
  const stats = statSync(target.realPath, { throwIfNoEntry: false });
  if (!stats) {
    throw fileNotFound(target);
  }
  if (!stats.isFile() && !stats.isDirectory()) {
    throw new PkwnError("not_a_file", `${target.name} is neither a file nor a folder.`);
  }
}
