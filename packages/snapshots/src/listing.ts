import type { IgnoreRules } from "./ignore-rules.ts";
import type { Repository } from "./repository.ts";

/** The cached state of one folder. Each scan updates it, and clears the ids that are stale. */
export interface Listing {
  entries: Map<string, Entry>;
  /** The id of the stored tree. */
  treeId?: string;
  /** The rules by which `isIgnored` was decided. */
  ignores?: IgnoreRules;
  repository?: Repository;
}

export interface Entry {
  /** Absolute. */
  path: string;
  /** Kind and permissions, as `lstat` returns them, or `LEFT_OUT`. */
  mode: number;
  isFolder: boolean;
  isIgnored: boolean;
  /** For a file or a symlink. Absent while the file is too new for its times to be trusted. */
  stamp: Stamp | undefined;
  /** Stored in place of the content of a folder, or of what is left out. */
  note: string | undefined;
  blobId: string | undefined;
  isStored: boolean;
  listing: Listing | undefined;
  /** Its place in the list that the current scan shares with a second thread. */
  slot: number | undefined;
}

/** File metadata that is equal in two scans only if the content is unchanged. */
export interface Stamp {
  ino: number;
  size: number;
  mtimeMs: number;
  ctimeMs: number;
}

export interface FileStats extends Stamp {
  mode: number;
}

export function emptyListing(): Listing {
  return { entries: new Map() };
}

/** `path` is relative to the listed folder. */
export function entryAt(top: Listing, path: string): Entry | undefined {
  let listing: Listing | undefined = top;
  let entry: Entry | undefined;
  for (const name of path.split("/")) {
    entry = listing?.entries.get(name);
    listing = entry?.listing;
  }
  return entry;
}

/** In the order in which a scan first met them. */
export function allEntries(listing: Listing, found: Entry[] = []): Entry[] {
  for (const entry of listing.entries.values()) {
    found.push(entry);
    if (entry.listing) {
      allEntries(entry.listing, found);
    }
  }
  return found;
}

export function* unstoredEntries(listing: Listing): Generator<Entry> {
  for (const entry of listing.treeId === undefined ? listing.entries.values() : []) {
    if (!entry.isStored) {
      yield entry;
    }
    if (entry.listing) {
      yield* unstoredEntries(entry.listing);
    }
  }
}
