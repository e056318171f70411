import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { invalidSkill } from "./parse.ts";

const MAX_BYTES = 1024 * 1024;

export async function readText(path: string): Promise<string> {
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > MAX_BYTES) {
    throw invalidSkill("It is not a plain file of at most 1 MiB. Split it into smaller files.");
  }
  const bytes = await readFile(path);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw invalidSkill("It is not UTF-8 text. Save it as UTF-8.");
  }
}
