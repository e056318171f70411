import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { REPO_ROOT } from "../repo-root.ts";
import { installPrograms } from "./install.ts";
import type { Pin } from "./pins.ts";

/**
 * Installs the programs, then runs a command in the repository's root and gives its exit code. It
 * sees loopback only, none of the user's variables, and no process outside its namespace.
 * `PKWN_REAL_PROGRAMS` tells it where the programs are.
 */
export async function runConfined(
  command: readonly string[],
  pins: Record<string, Pin>,
): Promise<number> {
  if (process.platform !== "linux") {
    console.error("The real programs are confined with namespaces, so this needs Linux.");
    return 1;
  }
  const cacheDir = await installPrograms(pins);

  const namespaces = [
    ...(process.getuid?.() === 0 ? [] : ["--map-root-user"]),
    ...["--net", "--pid", "--fork", "--mount-proc", "--kill-child"],
  ];
  // bash stays as process 1, where it collects orphans.
  const script = 'ip link set lo up && "$@"; exit $?';
  const home = mkdtempSync(join(tmpdir(), "pkwn-real-home-"));

  const { status, error } = spawnSync(
    "unshare",
    [...namespaces, "bash", "-c", script, "bash", ...command],
    {
      cwd: REPO_ROOT,
      stdio: "inherit",
      env: {
        PATH: `${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin:/sbin`,
        HOME: home,
        LANG: "C.UTF-8",
        CI: process.env.CI,
        NO_COLOR: process.env.NO_COLOR,
        PKWN_REAL_PROGRAMS: cacheDir,
      },
    },
  );
  rmSync(home, { recursive: true, force: true });
  if (error) {
    console.error(`Could not run unshare, which comes with util-linux: ${error.message}`);
  }
  return status ?? 1;
}
