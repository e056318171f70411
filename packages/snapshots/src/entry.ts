import { closeSync, constants, fstatSync, openSync, readFile, readFileSync } from "node:fs";
import { readlink } from "node:fs/promises";
import { promisify } from "node:util";

const { S_IFMT, S_IFDIR, S_IFLNK, S_IFREG, O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = constants;

/** Does not follow a symlink, and does not block on a pipe. */
export const READ_FLAGS = O_RDONLY | O_NOFOLLOW | O_NONBLOCK;
/** Up to this size, a synchronous read is several times quicker and blocks only briefly. */
const SMALL_FILE_BYTES = 256 * 2 ** 10;
/** The coarsest file times in use. */
const TIME_RESOLUTION_MS = 2000;

/** The mode of something that was there but was not captured, and so is never restored or removed. */
export const LEFT_OUT = 0;

export const isFile = (mode = LEFT_OUT): boolean => (mode & S_IFMT) === S_IFREG;
export const isFolder = (mode = LEFT_OUT): boolean => (mode & S_IFMT) === S_IFDIR;
export const isLink = (mode = LEFT_OUT): boolean => (mode & S_IFMT) === S_IFLNK;
export const permissionsOf = (mode: number): number => mode & ~S_IFMT;

/** A file that changed after this time could change again and keep its times. */
export function settledBefore(): number {
  return Date.now() - TIME_RESOLUTION_MS;
}

/** A file's bytes or a link's target. It is empty for anything else. */
export async function readContent(path: string, mode: number): Promise<Buffer> {
  if (isLink(mode)) {
    return readlink(path, "buffer");
  }
  if (!isFile(mode)) {
    return Buffer.of();
  }
  const file = openSync(path, READ_FLAGS);
  try {
    const isSmall = fstatSync(file).size <= SMALL_FILE_BYTES;
    return isSmall ? readFileSync(file) : await promisify(readFile)(file);
  } finally {
    closeSync(file);
  }
}

/** The folders above a relative path, outermost first. */
export function parentsOf(path: string): string[] {
  const names = path.split("/");
  return names.slice(1).map((_, depth) => names.slice(0, depth + 1).join("/"));
}

/** For `catch`: returns `undefined` if the file system failed with one of these codes. */
export function tolerate(...codes: string[]): (error: NodeJS.ErrnoException) => undefined {
  return (error) => {
    if (!codes.includes(error.code ?? "")) {
      throw error;
    }
    return undefined;
  };
}

/** The errors to expect at any time in a folder that other processes are changing. */
export const ifUnreadable = tolerate("ENOENT", "ENOTDIR", "EISDIR", "ELOOP", "EACCES", "EPERM");

export function unlessUnreadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    return ifUnreadable(error as NodeJS.ErrnoException);
  }
}
