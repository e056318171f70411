import { randomUUID } from "node:crypto";
import { lstatSync } from "node:fs";
import { chmod, rename, stat } from "node:fs/promises";
import { dirname } from "node:path";
import type { ProcessLedger } from "@pkwn/protocol";
import { hasCode, realPathOf } from "@pkwn/protocol/internal/system";

const OWNER_ACCESS = 0o700;

/** Paths at which no file may be created while some work runs. */
export interface Ban {
  /** Renames any file at the paths, and returns the paths that had one. */
  clear(): Promise<string[]>;
  /** Ends the ban, without clearing. */
  lift(): void;
}

/** With a ledger, a ban that a crash left in place is cleared by the next `reap`. */
export function banPaths(bannedPaths: readonly string[], ledger?: ProcessLedger): Ban {
  const tag = randomUUID();
  ledger?.put({ tag, bannedPaths });
  return { clear: () => clearBannedPaths(bannedPaths), lift: () => ledger?.remove(tag) };
}

/**
 * Returns the paths that had a file. Files are renamed, not deleted, as the user may have made
 * them.
 */
export async function clearBannedPaths(paths: readonly string[] = []): Promise<string[]> {
  const suspects = paths.filter(mayExist);
  // The new name is random, so that a child cannot block it beforehand.
  const results = await Promise.allSettled(
    suspects.map((path) => renameAside(path, `${path}.removed-${randomUUID().slice(0, 8)}`)),
  );
  return suspects.filter((_, index) => results[index]?.status === "fulfilled");
}

function mayExist(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return true;
  }
}

async function renameAside(path: string, newPath: string): Promise<void> {
  const folder = dirname(path);
  if (realPathOf(folder) !== folder) {
    throw new Error(`${folder} has become a link, and what it leads to is not the child's.`);
  }
  try {
    await rename(path, newPath);
  } catch (error) {
    if (!hasCode(error, "EACCES")) {
      throw error;
    }
    // The child removed the folder's permissions.
    await chmod(folder, (await stat(folder)).mode | OWNER_ACCESS);
    await rename(path, newPath);
  }
}
