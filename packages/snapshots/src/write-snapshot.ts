import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ownGitFolder } from "@pkwn/protocol/internal";
import { blobIdOfSmallFile } from "./blob-id.ts";
import { ifUnreadable, LEFT_OUT, readContent, unlessUnreadable } from "./entry.ts";
import type { ShadowRepo } from "./git.ts";
import { type Entry, type Listing, unstoredEntries } from "./listing.ts";
import { fetchBlobs, objectIdOf, writeObject, writePack } from "./objects.ts";
import type { Pacer } from "./pacer.ts";
import { withSecondThread } from "./second-thread.ts";
import { storedName } from "./shadow.ts";

/** Above this, one run of git is quicker than a file for each blob. */
const MAX_LOOSE_BLOBS = 100;

/** Works out the blob id of each entry that has none. It writes nothing. */
export function hashEntries(listing: Listing, pacer: Pacer): Promise<void> {
  const entries = [...unstoredEntries(listing)].filter(({ blobId }) => blobId === undefined);
  const files = entries.filter(({ stamp }) => stamp);
  return withSecondThread("hash", files, async (results) => {
    for (const [slot, entry] of files.entries()) {
      entry.blobId = results?.take(slot) ? results.readBlobId(slot) : hashIfSmall(entry);
      if (pacer.isDue) {
        await pacer.pause();
      }
    }
    for (const entry of entries) {
      entry.blobId ??= await objectIdOf("blob", await contentOf(entry));
      if (pacer.isDue) {
        await pacer.pause();
      }
    }
  });
}

function hashIfSmall({ path, stamp }: Entry): string | undefined {
  return stamp && unlessUnreadable(() => blobIdOfSmallFile(path, stamp.size));
}

export interface ScannedFolder {
  root: string;
  listing: Listing;
  pacer: Pacer;
  /** Whether the shadow was created for this snapshot, and so holds nothing. */
  isNewShadow: boolean;
}

/** Stores what the last scan found changed, and returns the id of the folder's tree. */
export async function writeSnapshot(
  shadow: ShadowRepo,
  { root, listing, pacer, isNewShadow }: ScannedFolder,
): Promise<string> {
  const changed = [...unstoredEntries(listing)];
  let missing = changed;
  if (changed.length > MAX_LOOSE_BLOBS) {
    // The ids come from the files' bytes and not from git's index, which holds them after filters.
    await hashEntries(listing, pacer);
    const blobIds = new Set(changed.flatMap(({ blobId }) => blobId ?? []));
    const gitFolder = ownGitFolder(root);
    const held = await fetchBlobs(shadow, [...blobIds], { gitFolder, isNewShadow });
    missing = changed.filter(({ blobId = "" }) => !held.has(blobId));
  }

  // A file may have changed since it was hashed, so the id is taken again from what is written.
  const files = missing.filter(({ note }) => note === undefined);
  const isPacked = files.length > MAX_LOOSE_BLOBS;
  if (isPacked) {
    await writePack(shadow, contentsOf(files));
  }
  for (const entry of isPacked ? missing.filter(({ note }) => note !== undefined) : missing) {
    entry.blobId = await writeObject(shadow, "blob", await contentOf(entry));
    if (pacer.isDue) {
      await pacer.pause();
    }
  }
  for (const entry of changed) {
    entry.isStored = true;
  }
  return writeTree(shadow, listing, pacer);
}

/** Keeps a snapshot for as long as a session's folder of refs exists. */
export function writeRef(shadow: ShadowRepo, refsFolder: string, treeId: string): void {
  // Write atomically: git refuses a repository in which a crash has left half a ref.
  const draft = join(shadow.gitDirectory, "draft-ref");
  writeFileSync(draft, `${treeId}\n`);
  renameSync(draft, join(refsFolder, treeId));
}

async function* contentsOf(entries: readonly Entry[]): AsyncGenerator<Buffer> {
  for (const entry of entries) {
    const content = await contentOf(entry);
    entry.blobId = await objectIdOf("blob", content);
    yield content;
  }
}

/** A file that cannot be read is left out from then on. */
async function contentOf(entry: Entry): Promise<Buffer> {
  if (entry.note === undefined) {
    const content = await readContent(entry.path, entry.mode).catch(ifUnreadable);
    if (content) {
      return content;
    }
    entry.mode = LEFT_OUT;
    entry.note = "";
  }
  return Buffer.from(entry.note);
}

async function writeTree(shadow: ShadowRepo, listing: Listing, pacer: Pacer): Promise<string> {
  if (listing.treeId !== undefined) {
    return listing.treeId;
  }
  const rows: { order: string; head: string; id: string }[] = [];
  for (const [name, { mode, blobId = "", listing: inner }] of listing.entries) {
    const stored = storedName(name, mode);
    rows.push({ order: stored, head: `100644 ${stored}\0`, id: blobId });
    if (inner) {
      const id = await writeTree(shadow, inner, pacer);
      const folder = encodeURIComponent(name);
      // Git sorts a folder as if its name ended in a slash, and keeps no empty one.
      if (inner.entries.size > 0) {
        rows.push({ order: `${folder}/`, head: `40000 ${folder}\0`, id });
      }
    }
  }
  rows.sort((a, b) => (a.order < b.order ? -1 : 1));
  const parts = rows.flatMap(({ head, id }) => [Buffer.from(head), Buffer.from(id, "hex")]);
  listing.treeId = await writeObject(shadow, "tree", Buffer.concat(parts));
  if (pacer.isDue) {
    await pacer.pause();
  }
  return listing.treeId;
}
