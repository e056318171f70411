// Run as `pkwn` is packed: puts the manual in that package's `docs`.
import { cpSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const MANUAL = join(import.meta.dirname, "../../../docs");
const COPY = join(import.meta.dirname, "../../../apps/cli/docs");
const LINK_TO_SOURCES = /\[([^\]]+)\]\(\.\.\/([^)#]+)[^)]*\)/g;

rmSync(COPY, { recursive: true, force: true });
cpSync(MANUAL, COPY, { recursive: true });
for (const name of globSync("*.md", { cwd: COPY })) {
  const page = join(COPY, name);
  const text = readFileSync(page, "utf8").replace(LINK_TO_SOURCES, "$1 (`$2` in the sources)");
  writeFileSync(page, text);
}
