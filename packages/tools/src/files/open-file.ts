import { closeSync, constants, openSync, type Stats, statSync } from "node:fs";
import { PkwnError } from "@pkwn/protocol";
import { assertOpenedAt } from "./opened-at.ts";
import type { Target } from "./path-guard.ts";

export interface OpenFile {
  fd: number;
  stats: Stats;
}

/** Opens a regular file for reading, or gives nothing if there is none. The caller closes it. */
export function openFile({ realPath, name }: Target): OpenFile | undefined {
  const stats = statSync(realPath, { throwIfNoEntry: false });
  if (!stats) {
    return undefined;
  }
  if (stats.isDirectory()) {
    throw new PkwnError("not_a_file", `${name} is a folder. Use list_files to see inside it.`);
  }
  if (!stats.isFile()) {
    throw new PkwnError("not_a_file", `${name} is a pipe, socket or device, not a file.`);
  }
  // Should it have become a pipe or a link by now, the call must neither hang nor follow it.
  const fd = openSync(realPath, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  try {
    assertOpenedAt(fd, realPath);
  } catch (error) {
    closeSync(fd);
    throw error;
  }
  return { fd, stats };
}

export function fileNotFound({ name }: Target): PkwnError {
  return new PkwnError("file_not_found", `${name} does not exist. Find it with list_files.`);
}

export function isText(bytes: Buffer): boolean {
  return !bytes.subarray(0, 8192).includes(0);
}

export function notText({ name }: Target): PkwnError {
  const message = `${name} is binary or UTF-16, not UTF-8 text. Use a command such as iconv or xxd.`;
  return new PkwnError("not_text", message);
}
