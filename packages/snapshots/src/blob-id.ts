import { hash } from "node:crypto";
import { closeSync, openSync, readSync } from "node:fs";
import { READ_FLAGS } from "./entry.ts";

const SCRATCH_BYTES = 256 * 2 ** 10;

let scratch: Buffer | undefined;

/**
 * The blob id of a small file of a known size, or `undefined` for any other. A first snapshot hashes
 * every file, and this takes a third of the time of reading it into a buffer of its own.
 */
export function blobIdOfSmallFile(path: string, size: number): string | undefined {
  const header = `blob ${size}\0`;
  scratch ??= Buffer.allocUnsafe(SCRATCH_BYTES);
  if (header.length + size >= scratch.length) {
    return undefined;
  }
  const file = openSync(path, READ_FLAGS);
  try {
    const start = scratch.write(header);
    const isWhole = readSync(file, scratch, start, size + 1, null) === size;
    return isWhole ? hash("sha1", scratch.subarray(0, start + size)) : undefined;
  } finally {
    closeSync(file);
  }
}
