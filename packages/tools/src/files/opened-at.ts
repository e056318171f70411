import { PkwnError } from "@pkwn/protocol";
import { linkTarget } from "@pkwn/protocol/internal";

/** Catches a folder that a running command swapped for a link after the path was checked. */
export function assertOpenedAt(fd: number, realPath: string): void {
  const opened = linkTarget(`/proc/self/fd/${fd}`);
  if (opened !== undefined && opened !== realPath && opened !== `${realPath} (deleted)`) {
    throw new PkwnError("path_changed", `${realPath} moved while it was opened. Try again.`);
  }
}
