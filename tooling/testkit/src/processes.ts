import { execFileSync } from "node:child_process";

/** A process that has ended counts as gone, even if its parent has not yet collected it. */
export function isRunning(pid: number | string): boolean {
  // `ps` fails alike for no process and for nonsense, and a test would pass on the latter.
  if (!(Number(pid) > 0)) {
    throw new Error(`${pid} is not a process id.`);
  }
  try {
    const state = execFileSync("ps", ["-o", "stat=", "-p", String(Number(pid))], {
      encoding: "utf8",
    });
    return !state.trim().startsWith("Z");
  } catch (error) {
    if ((error as { status?: number }).status === 1) {
      return false;
    }
    throw error;
  }
}
