import { hash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { extname, join, relative } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";
import { lazy } from "@pkwn/protocol/internal";

export const PAGE = "/index.html";
const BUILD_PLACEHOLDER = "__PKWN_BUILD__";
/** The highest quality takes a second for the main script, which would delay the first visitor. */
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } };

const TEXT_TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".json": "application/json",
  ".webmanifest": "application/manifest+json",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
};
const BINARY_TYPES: Readonly<Record<string, string>> = {
  ".png": "image/png",
  ".ico": "image/x-icon",
  ".woff2": "font/woff2",
};

export interface ConsoleFile {
  type: string;
  etag: string;
  bytes: Buffer;
  /** By content encoding, best first. Empty for a format that is already compressed. */
  compressed: Readonly<Record<string, () => Promise<Buffer>>>;
}

interface Build {
  id: string;
  pageModifiedMs: number;
  /** By path in the URL. No request's path ever reaches the file system. */
  files: Map<string, () => ConsoleFile>;
}

/** The built console. Each file is read and compressed on its first request. */
export class ConsoleFiles {
  readonly #folder: string;
  #build: Build | undefined;

  constructor(folder: string = shippedFolder()) {
    this.#folder = folder;
  }

  /** `null` if the console is not built. */
  get buildId(): string | null {
    return this.#current()?.id ?? null;
  }

  get(path: string): ConsoleFile | undefined {
    return this.#current()?.files.get(path)?.();
  }

  /** An upgrade replaces the files under a daemon that is still running. */
  #current(): Build | undefined {
    const page = statSync(join(this.#folder, PAGE), { throwIfNoEntry: false });
    if (page?.mtimeMs !== this.#build?.pageModifiedMs) {
      this.#build = page && readBuild(this.#folder, page.mtimeMs);
    }
    return this.#build;
  }
}

function shippedFolder(): string {
  const isSource = import.meta.filename.endsWith(".ts");
  return join(import.meta.dirname, isSource ? "../../../web/dist" : "web");
}

function readBuild(folder: string, pageModifiedMs: number): Build {
  const files: Build["files"] = new Map();
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile()) {
      const read = lazy(() => toFile(path, readFileSync(path)));
      files.set(`/${relative(folder, path)}`, read);
    }
  }
  // The page refers to its scripts by hash, so it changes whenever a script does.
  const template = readFileSync(join(folder, PAGE), "utf8");
  const id = digestOf(template);
  const page = toFile(PAGE, Buffer.from(template.replaceAll(BUILD_PLACEHOLDER, id)));
  files.set(PAGE, () => page);
  return { id, pageModifiedMs, files };
}

function toFile(path: string, bytes: Buffer): ConsoleFile {
  const textType = TEXT_TYPES[extname(path)];
  const compressed = {
    br: lazy(() => promisify(brotliCompress)(bytes, BROTLI)),
    gzip: lazy(() => promisify(gzip)(bytes, { level: constants.Z_BEST_COMPRESSION })),
  };
  return {
    type: textType ?? BINARY_TYPES[extname(path)] ?? "application/octet-stream",
    etag: `W/"${digestOf(bytes)}"`,
    bytes,
    compressed: textType ? compressed : {},
  };
}

function digestOf(content: string | Buffer): string {
  return hash("sha256", content).slice(0, 16);
}
