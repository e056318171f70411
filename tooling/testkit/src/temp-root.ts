import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/**
 * vitest's global setup: one temporary folder holds all those of a run. A test removes its own,
 * but not if it is interrupted, and a program that is still dying can make one again.
 */
export function setup(): void {
  // A short name, as a socket's path has room for about 100 bytes.
  const root = mkdtempSync(join(tmpdir(), "pkwn-"));
  process.env.TMPDIR = root;
  process.once("exit", () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
}
