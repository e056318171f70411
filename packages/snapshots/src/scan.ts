import { closeSync, lstatSync, openSync, readdirSync, readSync } from "node:fs";
import { join, relative } from "node:path";
import { PkwnError } from "@pkwn/protocol";
import { repositoryRoot } from "@pkwn/protocol/internal";
import {
  isFile,
  isFolder,
  isLink,
  LEFT_OUT,
  READ_FLAGS,
  settledBefore,
  unlessUnreadable,
} from "./entry.ts";
import { type IgnoreRules, isIgnored, rulesAbove, withRulesOf } from "./ignore-rules.ts";
import { LARGE_BINARY_MARK, stampsOf } from "./ignored-stamps.ts";
import {
  allEntries,
  type Entry,
  emptyListing,
  type FileStats,
  type Listing,
  type Stamp,
} from "./listing.ts";
import type { Pacer } from "./pacer.ts";
import { readRepository } from "./repository.ts";
import { MIN_FILES_TO_SHARE, startSecondThread, withSecondThread } from "./second-thread.ts";
import type { SharedResults } from "./shared-results.ts";

/** In any case, as some disks ignore it. */
const GIT_FOLDER = /^\.git$/i;
const MAX_BINARY_BYTES = 16 * 2 ** 20;
/** Tracked files are copied too, and with git LFS they can be far larger than their repository. */
const MAX_TRACKED_GIB = 2;
/** As in git, a file is binary if this many leading bytes contain a NUL. */
const SNIFFED_BYTES = 8000;

export interface SnapshotLimits {
  /** Files, links and folders. An ignored folder counts as one. */
  maxEntries: number;
  /** Of the files that git does not track. Tracked files may take 2 GiB, or this if it is more. */
  maxBytes: number;
}

export interface ScanOptions {
  excludedPaths: ReadonlySet<string>;
  limits: SnapshotLimits;
  searchPath: string;
  pacer: Pacer;
}

/** What decides, in one folder, whether an entry is left out. */
interface Rules {
  ignores: IgnoreRules;
  tracked: ReadonlySet<string>;
  /** The folder is ignored, and is visited only for the tracked files in it. */
  isInIgnored: boolean;
}

/** One pass over a folder. It reads no content, and gives up as soon as it passes a limit. */
export class Scan {
  /** The binary files that are too large to copy, by relative path, each with its stamp. */
  readonly largeBinaries = new Map<string, string>();
  readonly #root: string;
  readonly #options: ScanOptions;
  readonly #settledBeforeMs = settledBefore();
  #entries = 0;
  #sharedStats: SharedResults | undefined;
  readonly #bytes = { tracked: 0, untracked: 0 };

  constructor(root: string, options: ScanOptions) {
    this.#root = root;
    this.#options = options;
  }

  async update(listing: Listing): Promise<void> {
    const root = this.#root;
    const rules = { ignores: rulesAbove(root), tracked: new Set<string>(), isInIgnored: false };
    const names = readdirSync(root);
    // The repository around the folder is noted as if it were in it.
    const isInRepository = !names.includes(".git") && repositoryRoot(root) !== undefined;
    if (isInRepository) {
      names.push(".git");
    }
    const known = allEntries(listing);
    for (const [slot, entry] of known.entries()) {
      entry.slot = slot;
    }
    await withSecondThread("stat", known, (results) => {
      this.#sharedStats = results;
      return this.#visit(root, names, listing, rules, isInRepository);
    });
  }

  async #visit(
    folder: string,
    names: readonly string[],
    listing: Listing,
    outer: Rules,
    keepsOuterIgnores = false,
  ): Promise<void> {
    const { pacer, searchPath } = this.#options;
    const rules = { ...outer };
    if (names.includes(".git")) {
      listing.repository = await readRepository(folder, searchPath, listing.repository);
      rules.tracked = listing.repository.tracked;
      rules.ignores = keepsOuterIgnores ? outer.ignores : [];
      rules.isInIgnored = false;
    }
    if (names.includes(".gitignore")) {
      rules.ignores = withRulesOf(folder, rules.ignores);
    }
    const hasSameIgnores = listing.ignores?.[0]?.key === rules.ignores[0]?.key;
    listing.ignores = rules.ignores;

    for (const name of names) {
      const known = listing.entries.get(name);
      const entry = known ?? newEntry(join(folder, name));
      const stats = this.#statsOf(entry);
      const isNowFolder = isFolder(stats?.mode);
      if (!known || !hasSameIgnores || entry.isFolder !== isNowFolder) {
        listing.entries.set(name, entry);
        entry.isFolder = isNowFolder;
        entry.isIgnored = isIgnored(rules.ignores, entry.path, isNowFolder);
      }
      const isInIgnored = rules.isInIgnored || entry.isIgnored;

      const note = this.#noteIfLeftOut(name, entry, stats, { rules, listing, isInIgnored });
      const inside = note === undefined && isNowFolder ? namesIn(entry.path) : undefined;
      if (stats && inside) {
        setNote(entry, stats.mode, "");
        entry.listing ??= emptyListing();
        await this.#visit(entry.path, inside, entry.listing, { ...rules, isInIgnored });
      } else if (stats && note === undefined && !isNowFolder) {
        this.#bytes[rules.tracked.has(entry.path) ? "tracked" : "untracked"] += stats.size;
        setFile(entry, stats, this.#settledBeforeMs);
      } else {
        setNote(entry, LEFT_OUT, note ?? "");
      }

      if (!entry.isStored || (entry.listing && entry.listing.treeId === undefined)) {
        listing.treeId = undefined;
      }
      this.#count();
      if (pacer.isDue) {
        await pacer.pause();
      }
    }
    dropMissing(listing, names);
  }

  #statsOf({ path, slot }: Entry): FileStats | undefined {
    return slot !== undefined && this.#sharedStats?.take(slot)
      ? this.#sharedStats.readStats(slot)
      : unlessUnreadable(() => lstatSync(path));
  }

  /** Returns what is stored in place of an entry that is not captured, or else `undefined`. */
  #noteIfLeftOut(
    name: string,
    entry: Entry,
    stats: FileStats | undefined,
    { rules, listing, isInIgnored }: { rules: Rules; listing: Listing; isInIgnored: boolean },
  ): string | undefined {
    const { path } = entry;
    if (name === ".git") {
      return listing.repository?.state;
    }
    if (!stats || GIT_FOLDER.test(name) || this.#options.excludedPaths.has(path)) {
      return "";
    }
    if (isInIgnored && !rules.tracked.has(path)) {
      return stampsOf(this.#root, relative(this.#root, path), entry.isFolder);
    }
    if (stats.size > MAX_BINARY_BYTES && isFile(stats.mode) && isBinary(path)) {
      const shownPath = relative(this.#root, path);
      const note = LARGE_BINARY_MARK + stampsOf(this.#root, shownPath, false);
      this.largeBinaries.set(shownPath, note);
      return note;
    }
    return isFile(stats.mode) || entry.isFolder || isLink(stats.mode) ? undefined : "";
  }

  #count(): void {
    this.#entries += 1;
    if (this.#entries === MIN_FILES_TO_SHARE) {
      // On a first scan, it is then ready in time to help with hashing.
      startSecondThread();
    }
    const { maxEntries, maxBytes } = this.#options.limits;
    if (this.#entries > maxEntries) {
      throw this.#tooLarge(`${maxEntries} files`);
    }
    if (this.#bytes.untracked > maxBytes) {
      throw this.#tooLarge(`${maxBytes / 2 ** 20} MiB that git does not track`);
    }
    // A caller that allows more for untracked files allows as much for tracked ones.
    const maxTrackedBytes = Math.max(MAX_TRACKED_GIB * 2 ** 30, maxBytes);
    if (this.#bytes.tracked > maxTrackedBytes) {
      throw this.#tooLarge(`${maxTrackedBytes / 2 ** 30} GiB that git tracks`);
    }
  }

  #tooLarge(limit: string): PkwnError {
    return new PkwnError(
      "folder_too_large",
      `${this.#root} holds over ${limit}, too much for undo. Work in a smaller folder, or list what is bulky in .gitignore.`,
    );
  }
}

function newEntry(path: string): Entry {
  return {
    path,
    mode: LEFT_OUT,
    isFolder: false,
    isIgnored: false,
    stamp: undefined,
    note: undefined,
    blobId: undefined,
    isStored: false,
    listing: undefined,
    slot: undefined,
  };
}

function dropMissing(listing: Listing, names: readonly string[]): void {
  // Every name has an entry by now. Only names that are not UTF-8 can share one.
  if (listing.entries.size === names.length && !names.some((name) => name.includes("\ufffd"))) {
    return;
  }
  const present = new Set(names);
  for (const name of listing.entries.keys()) {
    if (!present.has(name)) {
      listing.entries.delete(name);
      listing.treeId = undefined;
    }
  }
}

function setFile(entry: Entry, stats: FileStats, settledBeforeMs: number): void {
  if (entry.mode !== stats.mode || !isSameStamp(entry.stamp, stats)) {
    const { ino, size, mtimeMs, ctimeMs } = stats;
    reset(entry, stats.mode);
    entry.stamp = ctimeMs < settledBeforeMs ? { ino, size, mtimeMs, ctimeMs } : undefined;
  }
}

function setNote(entry: Entry, mode: number, note: string): void {
  if (entry.mode !== mode || entry.note !== note) {
    reset(entry, mode);
    entry.note = note;
  }
}

function reset(entry: Entry, mode: number): void {
  entry.mode = mode;
  entry.stamp = undefined;
  entry.note = undefined;
  entry.blobId = undefined;
  entry.isStored = false;
  entry.listing = isFolder(mode) ? entry.listing : undefined;
}

function isSameStamp(known: Stamp | undefined, now: Stamp): boolean {
  return (
    known?.ctimeMs === now.ctimeMs &&
    known.mtimeMs === now.mtimeMs &&
    known.size === now.size &&
    known.ino === now.ino
  );
}

function namesIn(folder: string): string[] | undefined {
  return unlessUnreadable(() => readdirSync(folder));
}

function isBinary(path: string): boolean {
  const file = unlessUnreadable(() => openSync(path, READ_FLAGS));
  if (file === undefined) {
    return false;
  }
  try {
    const start = Buffer.alloc(SNIFFED_BYTES);
    return start.subarray(0, readSync(file, start)).includes(0);
  } finally {
    closeSync(file);
  }
}
