import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { scratchDir, writeFiles } from "@pkwn/testkit";
import { expect, it, onTestFinished, vi } from "vitest";
import { createSnapshots } from "../src/index.ts";
import { objectIdOf } from "../src/objects.ts";
import { MIN_FILES_TO_SHARE, withSecondThread } from "../src/second-thread.ts";
import { hashEntries } from "../src/write-snapshot.ts";

const names = Array.from({ length: MIN_FILES_TO_SHARE }, (_, n) => `d${n % 10}/é ${n}`);

function largeFolder() {
  const cwd = join(scratchDir(), "project");
  writeFiles(cwd, Object.fromEntries(names.map((name) => [name, name])));
  return cwd;
}

// The worker reaches the first file last.
const finished = (results) => expect.poll(() => results.isOpen(0)).toBe(false);

it("finds what this thread would, and leaves it the files that are missing or not regular", async () => {
  const cwd = largeFolder();
  const paths = names.map((name) => join(cwd, name));
  const [first, missing, link] = paths;
  fs.rmSync(missing);
  fs.rmSync(link);
  fs.symlinkSync(first, link);
  const entries = paths.map((path) => ({ path }));

  await withSecondThread("stat", entries, async (results) => {
    await finished(results);
    expect(results.take(1)).toBe(false);
    for (const slot of [0, 2, paths.length - 1]) {
      expect(results.take(slot)).toBe(true);
      const { mode, ino, size, mtimeMs, ctimeMs } = fs.lstatSync(paths[slot]);
      expect(results.readStats(slot)).toEqual({ mode, ino, size, mtimeMs, ctimeMs });
    }
  });
  await withSecondThread("hash", entries, async (results) => {
    await finished(results);
    expect([0, 1, 2].map((slot) => results.take(slot))).toEqual([true, false, false]);
    const blobId = execFileSync("git", ["hash-object", first], { encoding: "utf8" }).trim();
    expect(results.readBlobId(0)).toBe(blobId);
  });
});

it("uses the worker's blob ids, each for its own file", async () => {
  const cwd = largeFolder();
  const paths = names.map((name) => join(cwd, name));
  const entries = paths.map((path) => ({ path, stamp: fs.lstatSync(path) }));
  const listing = { entries: new Map(entries.map((entry) => [entry.path, entry])) };
  const pacer = {
    isDue: true,
    async pause() {
      pacer.isDue = false;
      // The worker does its jobs in order, so it has hashed the rest by the end of this one.
      await withSecondThread("stat", entries, finished);
      // Now only the worker's result can be right.
      fs.rmSync(paths.at(-1));
    },
  };
  await hashEntries(listing, pacer);

  const blobIds = await Promise.all(names.map((name) => objectIdOf("blob", Buffer.from(name))));
  expect(entries.map(({ blobId }) => blobId)).toEqual(blobIds);
});

it("takes back a turn in a folder that is large enough to share", async () => {
  const cwd = largeFolder();
  const read = (name) => fs.readFileSync(join(cwd, name), "utf8");
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
  onTestFinished(() => vi.useRealTimers());
  const snapshots = createSnapshots({ directory: scratchDir(), searchPath: process.env.PATH });
  const before = await snapshots.capture("s", cwd);

  // Spread over the whole list, so that each thread meets some of each kind.
  const edited = names.filter((_, n) => n % 97 === 0);
  const removed = names.filter((_, n) => n % 97 === 1);
  writeFiles(cwd, Object.fromEntries([...edited, "a new one"].map((name) => [name, "changed"])));
  for (const name of removed) {
    fs.rmSync(join(cwd, name));
  }
  const after = await snapshots.capture("s", cwd);

  const restored = await snapshots.restore("s", cwd, { before, after });
  expect(restored.toSorted()).toEqual([...edited, ...removed, "a new one"].toSorted());
  expect(names.map(read)).toEqual(names);
  expect(await snapshots.capture("s", cwd)).toBe(before);
});

const SOURCE = join(import.meta.dirname, "../src");

/** Shares two lists in a new process, which must end by itself. Returns its stderr. */
function shareTwice({ flags = [], source = SOURCE, waitsForExit = false } = {}) {
  const script = `
    import { withSecondThread, startSecondThread } from "${source}/second-thread.ts";
    const entries = Array(${MIN_FILES_TO_SHARE}).fill({ path: "." });
    for (const round of [1, 2]) {
      await withSecondThread("stat", entries, async () => console.log("done"));
      if (${waitsForExit}) {
        const worker = startSecondThread();
        worker.ref();
        await new Promise((resolve) => worker.once("exit", resolve));
      }
    }`;
  const args = [...flags, "--input-type=module", "--eval", script];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    encoding: "utf8",
    timeout: 20_000,
  });
  expect({ status, stdout }, stderr).toEqual({ status: 0, stdout: "done\ndone\n" });
  return stderr;
}

it("keeps no process alive", () => {
  expect(shareTwice()).not.toContain("scan_worker_failed");
});

it("does the work alone where a thread may not be started, and warns once", () => {
  const stderr = shareTwice({ flags: ["--permission", "--allow-fs-read=*"] });
  expect(stderr.match(/scan_worker_failed/g)).toHaveLength(1);
  expect(stderr).toContain("--allow-worker");
});

it("does the work alone if the worker's file is missing, and warns once", () => {
  const source = scratchDir();
  for (const name of ["second-thread.ts", "shared-results.ts"]) {
    fs.copyFileSync(join(SOURCE, name), join(source, name));
  }
  const stderr = shareTwice({ source, waitsForExit: true });
  expect(stderr.match(/scan_worker_failed/g)).toHaveLength(1);
  expect(stderr).toContain("scan-worker.ts");
});
