import { chmodSync, mkdirSync, statSync } from "node:fs";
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
