import { extname } from "node:path";
import { Worker } from "node:worker_threads";
import type { Entry } from "./listing.ts";
import { type Job, SharedResults } from "./shared-results.ts";

/** With fewer files, the worker saves too little to be worth its memory. */
export const MIN_FILES_TO_SHARE = 2000;
const IDLE_MS = 5 * 60_000;

let running: { worker: Worker; idleTimer: NodeJS.Timeout } | undefined;
let hasWarned = false;

/**
 * Has a worker thread go through `entries` from the end, while `work` goes through them from the
 * start and uses each result that is ready. Nothing waits for the worker, so `work` is only slower
 * if it lags or fails. For a short list, `work` gets no results.
 */
export async function withSecondThread(
  task: Job["task"],
  entries: readonly Entry[],
  work: (results: SharedResults | undefined) => Promise<void>,
): Promise<void> {
  if (entries.length < MIN_FILES_TO_SHARE) {
    return work(undefined);
  }
  const results = SharedResults.forFiles(entries.length);
  const paths = entries.map(({ path }) => path).join("\0");
  startSecondThread()?.postMessage({ task, paths, memory: results.memory } satisfies Job);
  try {
    await work(results);
  } finally {
    // So that the worker stops, also if `work` was cut short.
    for (let slot = 0; slot < entries.length; slot++) {
      results.take(slot);
    }
  }
}

/** Starts the worker unless it is running. It ends when idle, and keeps no process alive. */
export function startSecondThread(): Worker | undefined {
  if (!running) {
    const worker = newWorker();
    if (!worker) {
      return undefined;
    }
    const idleTimer = setTimeout(() => worker.terminate(), IDLE_MS).unref();
    worker.unref();
    worker.on("error", warnOnce);
    worker.once("exit", () => {
      clearTimeout(idleTimer);
      running = undefined;
    });
    running = { worker, idleTimer };
  }
  running.idleTimer.refresh();
  return running.worker;
}

/** Returns `undefined` if no thread can be started, as under `node --permission`. */
function newWorker(): Worker | undefined {
  try {
    // The worker is next to this file in the sources, the package and the bundle.
    const file = new URL(`./scan-worker${extname(import.meta.url)}`, import.meta.url);
    return new Worker(file, { execArgv: [] });
  } catch (error) {
    warnOnce(error);
    return undefined;
  }
}

function warnOnce(cause: unknown): void {
  if (hasWarned) {
    return;
  }
  hasWarned = true;
  process.emitWarning(`Snapshots are slower, as their worker thread failed: ${cause}`, {
    code: "scan_worker_failed",
    detail: "It needs scan-worker.js beside this package's code, and permission to start a thread.",
  });
}
