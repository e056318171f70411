import { randomUUID } from "node:crypto";
import { linkSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { hasCode } from "./system-errors.ts";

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
