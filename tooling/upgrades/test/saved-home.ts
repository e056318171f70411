// A saved home is a folder of `fixtures`: a `<database>.sql` for each database, `files.json` with
// the rest of the user's folder, and `answers.json` with what the daemon answered, by path.

import { isUtf8 } from "node:buffer";
import { chmodSync, existsSync, globSync, readdirSync, readFileSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { REPO_ROOT, writeFiles } from "@pkwn/testkit";
import Sqlite from "better-sqlite3";
import { SCHEMAS } from "../../../packages/store/src/schemas.ts";
import { dumpRows } from "./dump.ts";

export { SCHEMAS };

const FIXTURES = join(import.meta.dirname, "../fixtures");
const NOT_AS_FILES = /\.db($|[-.])|\.lock$|^\.pkwn\/(daemon\.|telegram-gateway|runs\/|sandbox\/)/;

/** Oldest first. */
export const HOMES = globSync("home-*", { cwd: FIXTURES }).sort((a, b) =>
  a.localeCompare(b, "en", { numeric: true }),
);

const read = (home, name) => readFileSync(join(FIXTURES, home, name), "utf8");
const jsonText = (value) => `${JSON.stringify(value, null, 2)}\n`;

/** How the SQL of a database at this version begins. */
export function schemaText(migrations, version) {
  return `${migrations.slice(0, version).join("")}\nPRAGMA user_version = ${version};\n`;
}

/** The SQL of each of a home's databases, by its name. An old home may lack a newer database. */
export function databasesOf(home) {
  const names = Object.keys(SCHEMAS).filter((name) =>
    existsSync(join(FIXTURES, home, `${name}.sql`)),
  );
  return Object.fromEntries(names.map((name) => [name, read(home, `${name}.sql`)]));
}

/** By their paths in the user's folder. */
export function filesOf(home) {
  return JSON.parse(read(home, "files.json"));
}

function replaced(text, pairs) {
  return pairs.reduce((soFar, [from, to]) => soFar.replaceAll(from, to), text);
}

function filesIn(userFolder) {
  const paths = readdirSync(userFolder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(userFolder, join(parentPath, name)))
    .filter((path) => !NOT_AS_FILES.test(path));
  return Object.fromEntries(paths.sort().map((path) => [path, savedFile(join(userFolder, path))]));
}

function savedFile(path) {
  const bytes = readFileSync(path);
  const mode = (statSync(path).mode & 0o777).toString(8);
  const encoding = isUtf8(bytes) ? "utf8" : "base64";
  return { mode, encoding, content: bytes.toString(encoding) };
}

/** Saves the world's home as the newest, and gives its folder. */
export function saveHome({ pkwn, userFolder, places }, answers) {
  const texts = { "answers.json": jsonText(answers), "files.json": jsonText(filesIn(userFolder)) };
  for (const [name, migrations] of Object.entries(SCHEMAS)) {
    const rows = dumpRows(join(pkwn.home, name));
    texts[`${name}.sql`] = schemaText(migrations, migrations.length) + rows;
  }
  const toStandIns = Object.entries(places).map(([standIn, place]) => [place, standIn]);
  const folder = join(FIXTURES, `home-${HOMES.length + 1}`);
  const saved = Object.entries(texts).map(([name, text]) => [name, replaced(text, toStandIns)]);
  for (const [name, text] of saved) {
    if ([REPO_ROOT, tmpdir()].some((path) => text.includes(`${path}/`))) {
      throw new Error(`${name} names a folder of this machine. Add it to the world's places.`);
    }
  }
  writeFiles(folder, Object.fromEntries(saved));
  return folder;
}

/** Puts a saved home in place of the world's, and gives the answers that were saved with it. */
export function restoreHome({ pkwn, userFolder, places }, home) {
  const relocated = (text) => replaced(text, Object.entries(places));
  for (const [name, sql] of Object.entries(databasesOf(home))) {
    // The search index's own tables take rows only in unsafe mode.
    const database = new Sqlite(join(pkwn.home, name)).unsafeMode();
    database.exec(`PRAGMA synchronous = OFF; ${relocated(sql)}`).close();
  }
  const files = JSON.parse(relocated(read(home, "files.json")));
  for (const [path, { mode, encoding, content }] of Object.entries(files)) {
    writeFiles(userFolder, { [path]: Buffer.from(content, encoding) });
    chmodSync(join(userFolder, path), mode);
  }
  return JSON.parse(relocated(read(home, "answers.json")));
}
