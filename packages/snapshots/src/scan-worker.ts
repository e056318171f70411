// A worker thread, started by second-thread.ts.

import { lstatSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import { blobIdOfSmallFile } from "./blob-id.ts";
import { type Job, SharedResults } from "./shared-results.ts";

function fill(results: SharedResults, slot: number, task: Job["task"], path: string): void {
  const stats = lstatSync(path);
  if (task === "stat") {
    results.writeStats(slot, stats);
    return;
  }
  const blobId = stats.isFile() && blobIdOfSmallFile(path, stats.size);
  if (blobId) {
    results.writeBlobId(slot, blobId);
  }
}

parentPort?.on("message", ({ task, paths, memory }: Job) => {
  const results = new SharedResults(memory);
  const files = paths.split("\0");
  for (let slot = files.length - 1; slot >= 0; slot--) {
    try {
      if (results.isOpen(slot)) {
        fill(results, slot, task, files[slot] ?? "");
      }
    } catch {
      // The main thread does this file itself, and handles the error.
    }
  }
});
