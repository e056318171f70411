import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PACKAGES, run } from "./workspace.ts";

/** Runs once, before the tests. */
export default async function packAll(project) {
  const folder = mkdtempSync(join(tmpdir(), "pkwn-pack-"));
  const filters = PACKAGES.flatMap(({ name }) => ["--filter", name]);
  await run("pnpm", [...filters, "pack", "--pack-destination", folder]);
  project.provide("tarballs", folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
