import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { promisify } from "node:util";
import { deflate, deflateSync } from "node:zlib";
import { type ShadowRepo, shadowGit } from "./git.ts";

/** More than this at once would hold up the event loop. */
const CHUNK_BYTES = 256 * 2 ** 10;
const FASTEST = { level: 1 };

type ObjectType = "blob" | "tree";

const headerOf = (type: ObjectType, content: Buffer): string => `${type} ${content.length}\0`;

export async function objectIdOf(type: ObjectType, content: Buffer): Promise<string> {
  const digest = createHash("sha1").update(headerOf(type, content));
  let rest = content;
  for (; rest.length > CHUNK_BYTES; rest = rest.subarray(CHUNK_BYTES)) {
    digest.update(rest.subarray(0, CHUNK_BYTES));
    await setImmediate();
  }
  return digest.update(rest).digest("hex");
}

/** Writes one of git's loose objects, and returns its id. Starting git would take 50 times as long. */
export async function writeObject(
  { gitDirectory }: ShadowRepo,
  type: ObjectType,
  content: Buffer,
): Promise<string> {
  const id = await objectIdOf(type, content);
  const path = join(gitDirectory, "objects", id.slice(0, 2), id.slice(2));
  // A loss of power can leave an empty file.
  if (statSync(path, { throwIfNoEntry: false })?.size) {
    return id;
  }
  const raw = Buffer.concat([Buffer.from(headerOf(type, content)), content]);
  const compressed =
    raw.length > CHUNK_BYTES ? await promisify(deflate)(raw, FASTEST) : deflateSync(raw, FASTEST);
  // `git prune` removes a file of this name that a crash has left.
  const draft = join(dirname(path), `tmp_obj_${randomUUID()}`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, compressed);
  renameSync(draft, path);
  return id;
}

/** Writes many blobs as one pack. */
export async function writePack(shadow: ShadowRepo, blobs: AsyncIterable<Buffer>): Promise<void> {
  async function* commands(): AsyncGenerator<string | Buffer> {
    for await (const blob of blobs) {
      yield `blob\ndata ${blob.length}\n`;
      yield blob;
    }
    yield "done\n";
  }
  await shadowGit(shadow, ["fast-import", "--quiet", "--done", "--depth=0"], commands());
}

/**
 * Returns those of the blobs that the shadow holds, after it has copied what it can from the
 * project's repository. Git copies them still compressed, which is far quicker than storing the
 * files. Being copies, they outlive a `git gc` there, or the repository itself.
 */
export async function fetchBlobs(
  shadow: ShadowRepo,
  blobIds: readonly string[],
  { gitFolder, isNewShadow }: { gitFolder: string | undefined; isNewShadow: boolean },
): Promise<Set<string>> {
  // Git takes ten times as long to miss an object as to find one.
  const heldIds = new Set(isNewShadow ? [] : await findBlobs(shadow, blobIds));
  const missing = blobIds.filter((id) => !heldIds.has(id));
  if (!gitFolder || missing.length === 0) {
    return heldIds;
  }
  // Quoted, as the variable is a list and the path may hold a colon.
  const objects = `"${join(gitFolder, "objects").replaceAll(/["\\]/g, "\\$&")}"`;
  const withProject = { GIT_ALTERNATE_OBJECT_DIRECTORIES: objects };
  const wanted = await findBlobs(shadow, missing, withProject).catch(() => []);
  if (wanted.length === 0) {
    return heldIds;
  }
  const args = ["pack-objects", "-q", "--window=0", join(shadow.gitDirectory, "objects/pack/pack")];
  // If the project's repository is damaged, or is being repacked, the files themselves will do.
  return shadowGit(shadow, args, linesOf(wanted), withProject).then(
    () => new Set([...heldIds, ...wanted]),
    () => heldIds,
  );
}

async function findBlobs(
  shadow: ShadowRepo,
  blobIds: readonly string[],
  variables?: Record<string, string | undefined>,
): Promise<string[]> {
  // Unless asked for its type, git does not open an object, which a loss of power may have emptied.
  const args = ["cat-file", "--buffer", "--batch-check=%(objectname) %(objecttype)"];
  const output = await shadowGit(shadow, args, linesOf(blobIds), variables);
  return output.toString().match(/^[0-9a-f]{40}(?= blob$)/gm) ?? [];
}

function linesOf(ids: readonly string[]): string {
  return `${ids.join("\n")}\n`;
}
