import { chmod, rename, stat } from "node:fs/promises";
import { dirname } from "node:path";
import type { ProcessRecord } from "@pkwn/protocol";
import { hasCode, realPathOf } from "@pkwn/protocol/internal";

const OWNER_ACCESS = 0o700;

/** Gives the paths that held something. That is renamed, not deleted, as the user may have made it. */
export async function clearBannedPaths({
  tag,
  bannedPaths = [],
}: ProcessRecord): Promise<string[]> {
  const results = await Promise.allSettled(
    bannedPaths.map((path) => setAside(path, `${path}.removed-${tag.slice(0, 8)}`)),
  );
  return bannedPaths.filter((_, index) => results[index]?.status === "fulfilled");
}

async function setAside(path: string, newPath: string): Promise<void> {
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
    // The child closed the folder behind it.
    await chmod(folder, (await stat(folder)).mode | OWNER_ACCESS);
    await rename(path, newPath);
  }
}
