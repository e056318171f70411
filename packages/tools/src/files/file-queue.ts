import { KeyedQueue } from "@pkwn/protocol/internal";

/** One queue serves the process, as all sessions share a disk. */
const files = new KeyedQueue();

/** Runs `job` after every job queued for the file so far. */
export function queueForFile<Result>(
  realPath: string,
  job: () => Promise<Result>,
): Promise<Result> {
  // Case is ignored, as some disks ignore it. At worst two files share a line.
  return files.run(realPath.normalize().toLowerCase(), job);
}

/** Lets a search or a command see the edits that were called for before it. */
export function queuedFileJobs(): Promise<void> {
  return files.settled();
}
