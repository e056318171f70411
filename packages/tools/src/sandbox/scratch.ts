import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { type Environment, isWithin } from "@pkwn/protocol";
import { realPathOf } from "@pkwn/protocol/internal";

const KEEP_UNUSED_MS = 14 * 24 * 60 * 60 * 1000;

/** The variables that move a tool's cache, and where in the user's home it otherwise is. */
const CACHES = {
  XDG_CACHE_HOME: ".cache",
  XDG_STATE_HOME: ".local/state",
  npm_config_cache: ".npm",
  PNPM_HOME: ".local/share/pnpm",
  pnpm_config_store_dir: ".local/share/pnpm/store",
  YARN_GLOBAL_FOLDER: ".yarn/berry",
  BUN_INSTALL_CACHE_DIR: ".bun/install/cache",
  PIP_CACHE_DIR: ".cache/pip",
  UV_CACHE_DIR: ".cache/uv",
  CARGO_HOME: ".cargo",
  GOCACHE: ".cache/go-build",
  GOPATH: "go",
  GRADLE_USER_HOME: ".gradle",
};

/** A project's own temp and cache folders. A cache shared between projects could poison them. */
export interface Scratch {
  tmp: string;
  cache: string;
}

export async function openScratch(root: string, cwd: string): Promise<Scratch> {
  const folder = join(root, createHash("sha256").update(cwd).digest("hex").slice(0, 16));
  const scratch = { tmp: join(folder, "tmp"), cache: join(folder, "cache") };
  await mkdir(scratch.tmp, { recursive: true, mode: 0o700 });
  await mkdir(scratch.cache, { recursive: true, mode: 0o700 });
  await utimes(folder, new Date(), new Date());
  return scratch;
}

/** Points each tool at the scratch cache, unless its usual one is writable. */
export function cacheVariables(
  cache: string,
  env: Environment,
  writable: readonly string[],
): Environment {
  const home = env.HOME ?? "/";
  const variables: Record<string, string> = {};
  for (const [name, path] of Object.entries(CACHES)) {
    const usual = realPathOf(env[name] || join(home, path));
    variables[name] = writable.some((root) => isWithin(root, usual)) ? usual : join(cache, path);
  }
  // Browsers are installed into the cache once, and only read from then on.
  const browsers = join(env.XDG_CACHE_HOME || join(home, ".cache"), "ms-playwright");
  if (!env.PLAYWRIGHT_BROWSERS_PATH && existsSync(browsers)) {
    variables.PLAYWRIGHT_BROWSERS_PATH = browsers;
  }
  return variables;
}

export async function pruneScratch(root: string): Promise<void> {
  for (const name of await readdir(root)) {
    const folder = join(root, name);
    if (/^[0-9a-f]{16}$/.test(name) && (await stat(folder)).mtimeMs < Date.now() - KEEP_UNUSED_MS) {
      await rm(folder, { recursive: true, force: true }).catch(() => {});
    }
  }
}
