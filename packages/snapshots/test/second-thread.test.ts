import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { scratchDir, writeFiles } from "@pkwn/testkit";
import { expect, it, onTestFinished, vi } from "vitest";
import { createSnapshots } from "../src/index.ts";
import { MIN_FILES_TO_SHARE, withSecondThread } from "../src/second-thread.ts";

const names = Array.from({ length: MIN_FILES_TO_SHARE }, (_, n) => `d${n % 10}/é ${n}`);

function largeFolder() {
  const cwd = join(scratchDir(), "project");
  writeFiles(cwd, Object.fromEntries(names.map((name) => [name, name])));
  return cwd;
}

it("finds what this thread would, and leaves it the files that are missing or not regular", async () => {
  const cwd = largeFolder();
  const paths = names.map((name) => join(cwd, name));
  const [first, missing, link] = paths;
  fs.rmSync(missing);
  fs.rmSync(link);
  fs.symlinkSync(first, link);
  const entries = paths.map((path) => ({ path }));
  // The worker reaches the first file last.
  const finished = (results) => expect.poll(() => results.isOpen(0)).toBe(false);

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

it("does the work alone where a thread may not be started", () => {
  const source = new URL("../src/second-thread.ts", import.meta.url);
  const script = `
    import { withSecondThread } from "${source}";
    const entries = Array(${MIN_FILES_TO_SHARE}).fill({ path: "." });
    await withSecondThread("stat", entries, async () => console.log("done"));`;
  const args = ["--permission", "--allow-fs-read=*", "--input-type=module", "--eval", script];
  expect(execFileSync(process.execPath, args, { encoding: "utf8" })).toBe("done\n");
});
