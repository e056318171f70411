import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { readdir, realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type FileDiff, InputError, isWithin, type NotRestored, PkwnError } from "@pkwn/protocol";
import { KeyedQueue, realPathOf } from "@pkwn/protocol/internal";
import { addFiles } from "./add-files.ts";
import { findNotRestored } from "./changes.ts";
import { diffSpans } from "./diff.ts";
import { tolerate, unlessUnreadable } from "./entry.ts";
import type { ShadowRepo } from "./git.ts";
import { emptyListing, type Listing } from "./listing.ts";
import { Pacer } from "./pacer.ts";
import { restoreFolder } from "./restore.ts";
import { Scan, type SnapshotLimits } from "./scan.ts";
import { createShadow, dropSession, hasSession, refsOf, shadowExists } from "./shadow.ts";
import { hashEntries, writeRef, writeSnapshot } from "./write-snapshot.ts";

const DEFAULT_LIMITS: SnapshotLimits = { maxEntries: 250_000, maxBytes: 256 * 2 ** 20 };
const DEFAULT_SEARCH_PATH = "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin";
/** Each folder's listing is cached in memory. Without it, a capture reads every file again. */
const MAX_FOLDERS_REMEMBERED = 8;

export interface SnapshotsOptions {
  /** Where snapshots are kept. One process at a time may use it. */
  directory: string;
  /** Files and folders that are never captured. */
  protectedPaths?: readonly string[];
  /** The `PATH` to find git in. Default: the usual system folders. */
  searchPath?: string;
  /** Default: 250,000 entries and 256 MiB. */
  limits?: Partial<SnapshotLimits>;
}

export interface CaptureOptions {
  signal?: AbortSignal;
  /**
   * Called for each binary that is too large to copy and has changed since the folder's last
   * capture.
   */
  onLargeChange?(path: string): void;
}

export interface Snapshots {
  /** Reads a folder that has not been seen yet, so that its first capture is quick. It stores nothing. */
  prepare?(cwd: string, signal?: AbortSignal): Promise<void>;
  /**
   * Stores the folder as it is, and returns an id that is equal for equal contents.
   * Fails with `folder_too_large`, `folder_protected`, `git_missing` or `snapshot_failed`.
   */
  capture(sessionId: string, cwd: string, options?: CaptureOptions): Promise<string>;
  /**
   * Reverts the changes between two captures, and returns the files' paths within `cwd`. If any
   * file was edited since, it changes nothing and throws a `ConflictError` that names them.
   */
  restore(
    sessionId: string,
    cwd: string,
    between: { before: string; after: string },
  ): Promise<string[]>;
  /**
   * Adds files to a capture, as they are now, unless it covers them: ignored ones, or ones outside
   * `cwd`. Returns the capture's new id. To make a file restorable, add it once to the first capture
   * before it changes, and to the second capture.
   */
  include?(
    sessionId: string,
    cwd: string,
    id: string,
    realPaths: readonly string[],
  ): Promise<string>;
  /** The changes between two captures that `restore` cannot revert. */
  notRestored?(
    sessionId: string,
    cwd: string,
    between: { before: string; after: string },
  ): Promise<NotRestored[]>;
  /** For each file that changed in any of the spans, given oldest first, a patch of the net change. */
  diff?(
    sessionId: string,
    cwd: string,
    spans: readonly { before: string; after: string }[],
  ): Promise<FileDiff[]>;
  /** Frees the disk that only this session's snapshots use. */
  forget(sessionId: string): Promise<void>;
}

interface KnownFolder {
  listing: Listing;
  /** Some of the listing is in the folder's shadow. */
  isStored: boolean;
  /** As the last capture found them. */
  largeBinaries: ReadonlyMap<string, string>;
}

function unknownFolder(): KnownFolder {
  return { listing: emptyListing(), isStored: false, largeBinaries: new Map() };
}

export function createSnapshots(options: SnapshotsOptions): Required<Snapshots> {
  const { protectedPaths = [], searchPath = DEFAULT_SEARCH_PATH } = options;
  const directory = resolve(options.directory);
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  /** One job at a time for each folder, whichever session asks. */
  const folders = new KeyedQueue();
  /** By folder, the least recently used first. */
  const known = new Map<string, KnownFolder>();

  const shadowOf = (folderKey: string): ShadowRepo => ({
    gitDirectory: join(directory, folderKey),
    searchPath,
  });

  function excludedFrom(root: string): Set<string> {
    const given = [directory, ...protectedPaths].map((path) => resolve(path));
    const real = given.map((path) => unlessUnreadable(() => realPathOf(path)) ?? path);
    if (real.some((path) => isWithin(path, root))) {
      const message = `${root} lies in a protected folder, which undo never copies. Work in another folder.`;
      throw new PkwnError("folder_protected", message);
    }
    return new Set([...given, ...real]);
  }

  /** Rescans a folder and passes its cached state to `work`. A failure drops the cache entry. */
  async function withScan<Result>(
    root: string,
    pacer: Pacer,
    work: (folder: KnownFolder, scan: Scan) => Promise<Result>,
  ): Promise<Result> {
    const folderKey = keyOf(root);
    const folder = known.get(folderKey) ?? unknownFolder();
    known.delete(folderKey);
    known.set(folderKey, folder);
    for (const oldest of [...known.keys()].slice(0, -MAX_FOLDERS_REMEMBERED)) {
      known.delete(oldest);
    }
    try {
      const scan = new Scan(root, { excludedPaths: excludedFrom(root), limits, searchPath, pacer });
      await scan.update(folder.listing);
      return await work(folder, scan);
    } catch (error) {
      Object.assign(folder, unknownFolder());
      throw error;
    }
  }

  return {
    async prepare(cwd, signal): Promise<void> {
      const root = await realFolder(cwd);
      const folderKey = keyOf(root);
      await folders.run(folderKey, async () => {
        if (!known.has(folderKey)) {
          const pacer = new Pacer(signal);
          await withScan(root, pacer, ({ listing }) => hashEntries(listing, pacer));
        }
      });
    },

    async capture(sessionId, cwd, { signal, onLargeChange } = {}): Promise<string> {
      const root = await realFolder(cwd);
      const folderKey = keyOf(root);
      const shadow = shadowOf(folderKey);
      return folders.run(folderKey, async () => {
        mkdirSync(directory, { recursive: true, mode: 0o700 });
        if (known.get(folderKey)?.isStored && !shadowExists(shadow)) {
          known.delete(folderKey);
        }
        const pacer = new Pacer(signal);
        return withScan(root, pacer, async (folder, { largeBinaries }) => {
          signal?.throwIfAborted();
          // First, so that `forget` finds whatever this capture leaves, even if it is stopped.
          const refs = refsOf(shadow, keyOf(sessionId));
          mkdirSync(refs, { recursive: true, mode: 0o700 });
          const isNewShadow = !shadowExists(shadow);
          if (!folder.isStored) {
            await createShadow(shadow);
          }
          const { listing } = folder;
          const id = await writeSnapshot(shadow, { root, listing, pacer, isNewShadow });
          writeRef(shadow, refs, id);

          for (const [path, stamp] of folder.largeBinaries) {
            if (largeBinaries.get(path) !== stamp) {
              onLargeChange?.(path);
            }
          }
          folder.largeBinaries = largeBinaries;
          folder.isStored = true;
          return id;
        });
      });
    },

    async restore(_sessionId, cwd, between): Promise<string[]> {
      const root = await realFolder(cwd);
      const folderKey = keyOf(root);
      return folders.run(folderKey, () => restoreFolder(shadowOf(folderKey), root, between));
    },

    async include(sessionId, cwd, id, realPaths): Promise<string> {
      const root = await realFolder(cwd);
      const folderKey = keyOf(root);
      return folders.run(folderKey, async () => {
        const { listing } = known.get(folderKey) ?? unknownFolder();
        const addition = { root, id, realPaths, excludedPaths: excludedFrom(root), listing };
        return addFiles(shadowOf(folderKey), keyOf(sessionId), addition);
      });
    },

    async notRestored(_sessionId, cwd, between): Promise<NotRestored[]> {
      const root = await realFolder(cwd);
      const folderKey = keyOf(root);
      return folders.run(folderKey, () => findNotRestored(shadowOf(folderKey), root, between));
    },

    async diff(_sessionId, cwd, spans): Promise<FileDiff[]> {
      const folderKey = keyOf(await realFolder(cwd));
      return folders.run(folderKey, () => diffSpans(shadowOf(folderKey), spans));
    },

    async forget(sessionId): Promise<void> {
      const sessionKey = keyOf(sessionId);
      const folderKeys = (await readdir(directory).catch(tolerate("ENOENT"))) ?? [];
      const holds = (folderKey: string): boolean => hasSession(shadowOf(folderKey), sessionKey);
      for (const folderKey of folderKeys.filter(holds)) {
        await folders.run(folderKey, async () => {
          if (holds(folderKey)) {
            known.delete(folderKey);
            await dropSession(shadowOf(folderKey), sessionKey);
          }
        });
      }
    },
  };
}

async function realFolder(cwd: string): Promise<string> {
  const root = await realpath(cwd).catch(tolerate("ENOENT", "ENOTDIR"));
  if (root === undefined) {
    throw new InputError("cwd_not_found", `The folder ${cwd} does not exist. Create it again.`);
  }
  return root;
}

/** Any text as a safe name for a folder or a ref. */
function keyOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}
