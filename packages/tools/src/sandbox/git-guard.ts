import { lstatSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { isWithin } from "@pkwn/protocol";
import { hasCode } from "@pkwn/protocol/internal";
import { findGitFolders } from "./git-folders.ts";

// What git runs, and what tells it where to find that. It does so later, outside the sandbox.
const IN_MAIN_FOLDER = ["hooks", "config", "config.worktree", "commondir"];
const IN_LINKED_FOLDER = ["config.worktree", "commondir", "gitdir"];

/**
 * The bans of this process's commands that have not been swept up after. A file at one of these may
 * be another command's work, so it does not count as the user's, whichever sandbox comes to ask.
 */
const standingBans = new Set<readonly string[]>();

export interface GitGuard {
  readOnly: string[];
  /** Such files that the user does not have. They must not exist once the command has ended. */
  bannedPaths: readonly string[];
  /** Call it once they have been swept up, or if the command never starts. */
  release(): void;
}

/** Keeps the hooks and config of existing repositories as they are through one command. */
export async function guardGit(cwd: string, writable: readonly string[]): Promise<GitGuard> {
  const isExposed = (path: string): boolean => writable.some((root) => isWithin(root, path));
  const { main, linked, pointers, closed } = await findGitFolders(cwd, writable);
  const guarded = [
    ...main.flatMap((folder) => IN_MAIN_FOLDER.map((name) => join(folder, name))),
    ...linked.flatMap((folder) => IN_LINKED_FOLDER.map((name) => join(folder, name))),
    ...pointers,
  ].filter((path) => isExposed(path) && !closed.some((folder) => isWithin(folder, path)));

  // Only what exists can be made read-only. An empty `hooks` is harmless, but an empty `commondir`
  // breaks git, so the other missing files are swept up afterwards.
  const makeHooks = (folder: string): Promise<void> => mkdir(join(folder, "hooks")).catch(() => {});
  await Promise.all(main.filter(isExposed).map(makeHooks));
  const alreadyBanned = new Set([...standingBans].flat());
  const banned = guarded.filter((path) => alreadyBanned.has(path) || isAbsent(path));
  standingBans.add(banned);

  return {
    readOnly: [...guarded.filter((path) => !banned.includes(path)), ...closed.filter(isExposed)],
    bannedPaths: banned,
    release: () => void standingBans.delete(banned),
  };
}

/** Not merely out of sight: what was there before the command must never be swept up. */
function isAbsent(path: string): boolean {
  try {
    lstatSync(path);
    return false;
  } catch (error) {
    return hasCode(error, "ENOENT");
  }
}
