import { randomUUID } from "node:crypto";
import {
  chmodSync,
  linkSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { type Environment, messageOf, PkwnError } from "@pkwn/protocol";
import { readVariable } from "./overrides.ts";

const STICKY_BIT = 0o1000;

export function findHome(env: Environment): string {
  return expandPath(readVariable(env, "PKWN_HOME") ?? "~/.pkwn", env);
}

/** No shell expands the `~` in a config or environment file. */
export function expandPath(path: string, env: Environment, base = "."): string {
  return resolve(
    base,
    path.replace(/^~(?=\/|$)/, () => readVariable(env, "HOME") ?? homedir()),
  );
}

export function ensureHome(home: string): void {
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    // A sticky folder, such as /tmp, is everyone's: closing it would break other programs.
    if ((statSync(home).mode & STICKY_BIT) === 0) {
      chmodSync(home, 0o700);
    }
  } catch (cause) {
    throw new PkwnError(
      "home_unusable",
      `Cannot use ${home} as pkwn's home (${messageOf(cause)}). Set PKWN_HOME to a folder of your own.`,
      { cause },
    );
  }
}

/** Readers see the old file or the new one, never a part. */
export function replacePrivateFile(path: string, text: string): void {
  publish(path, text, renameSync);
}

/** Of several processes that try at once, one gets `true`, and all then read its whole text. */
export function createPrivateFile(path: string, text: string): boolean {
  try {
    publish(path, text, linkSync);
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST")) {
      return false;
    }
    throw error;
  }
}

function publish(path: string, text: string, place: (from: string, to: string) => void): void {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    place(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof Error && "code" in error && error.code === code;
}
