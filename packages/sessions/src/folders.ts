import { realpathSync, statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { InputError } from "@pkwn/protocol";
import { unmovedFolder } from "@pkwn/protocol/internal";

/** Where a path leads, if that is a folder. */
export function findFolder(path: string): string | undefined {
  try {
    return statSync(path).isDirectory() ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}

/** What a session stores as its `cwd`. Links are followed only here, when the folder is given. */
export function realFolder(cwd: string): string {
  if (!isAbsolute(cwd)) {
    throw new InputError("invalid_cwd", `The cwd ${cwd} is relative. Give an absolute path.`);
  }
  const folder = findFolder(cwd);
  if (folder === undefined) {
    throw new InputError(
      "cwd_not_found",
      `The folder ${cwd} does not exist. Create it, or give the session another cwd.`,
    );
  }
  return folder;
}

/** An agent in a folder above could leave a link there, to have this session work where it cannot. */
export function checkFolder(storedCwd: string): string {
  realFolder(storedCwd);
  return unmovedFolder(storedCwd);
}
