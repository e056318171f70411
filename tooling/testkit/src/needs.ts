import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import type { TestContext } from "vitest";
import { REPO_ROOT } from "./repo-root.ts";

type Skippable = Pick<TestContext, "skip">;

/** Skips the test with the reason shown, or fails it in CI, where nothing may be lacking. */
export function skipForLackOf(context: Skippable, what: string): never {
  if (process.env.CI === "true") {
    throw new Error(`This test needs ${what}. CI may not skip it.`);
  }
  return context.skip(`needs ${what}`);
}

/** The path of a program on `PATH`. */
export function needsProgram(context: Skippable, name: string): string {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((dir) => join(dir, name));
  return candidates.find(existsSync) ?? skipForLackOf(context, `the program ${name}`);
}

/** The folder of real vendor responses. They are other people's, so they lie beside the clone. */
export function needsRecordedStreams(context: Skippable): string {
  const dir = resolve(REPO_ROOT, "../shared/fixtures/recorded-streams");
  return existsSync(dir) ? dir : skipForLackOf(context, `the recorded streams in ${dir}`);
}
