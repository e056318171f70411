import { execFile } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { REPO_ROOT } from "@pkwn/testkit";

export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** The manifest of every package that would be published. */
export const PACKAGES = globSync("*/*/package.json", { cwd: REPO_ROOT, exclude: ["node_modules"] })
  .map((path) => readJson(join(REPO_ROOT, path)))
  .filter((manifest) => !manifest.private);

export const packageNamed = (name) => PACKAGES.find((manifest) => manifest.name === name);

/** The caller's environment, without the part that would make npm take itself for pnpm. */
const { npm_config_user_agent: _, ...USER_ENV } = process.env;

/** Gives stdout. A failure shows all the output. */
export async function run(program, args, { cwd = REPO_ROOT, env = USER_ENV } = {}) {
  try {
    const { stdout } = await promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 26 });
    return stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}
