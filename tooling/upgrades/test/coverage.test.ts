import { readFileSync } from "node:fs";
import { join, matchesGlob } from "node:path";
import { REPO_ROOT } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { databasesOf, filesOf, HOMES, SCHEMAS, schemaText } from "./saved-home.ts";

const NEWEST = HOMES.at(-1);
const ADVICE = "Have fill-home.ts store it, and run `pnpm --filter @pkwn/upgrades run write-home`";

/** What is in these expires, or means nothing on another machine. */
const PASSING_TABLES = ["processes", "search_deleted", "spent_quotas"];
/** These serve only a running process, but for `service.env`, which is systemd's to read. */
const PASSING_FILES = /^(daemon\.|empty|runs|sandbox|service\.env)/;

const versionOf = (sql) => Number(/^PRAGMA user_version = (\d+);$/m.exec(sql)[1]);
const firstGroups = (text, pattern) => [...text.matchAll(pattern)].map(([, group]) => group);

test.each(Object.entries(SCHEMAS))("every version of %s has a saved home", (name, migrations) => {
  const saved = HOMES.flatMap((home) => databasesOf(home)[name] ?? []).map(versionOf);
  const missing = migrations
    .map((_, index) => index + 1)
    .filter((version) => !saved.includes(version));
  expect(missing, ADVICE).toEqual([]);
});

test.each(HOMES)("%s was made by migrations that have not changed since", (home) => {
  for (const [name, sql] of Object.entries(databasesOf(home))) {
    const schema = schemaText(SCHEMAS[name], versionOf(sql));
    const advice = `A released migration of ${name} has changed. Add a new one instead`;
    expect(schema, advice).toBe(sql.slice(0, sql.indexOf("PRAGMA foreign_keys = OFF;")));
  }
});

test("the newest home has rows in every table", () => {
  const sql = Object.values(databasesOf(NEWEST)).join("\n");
  const tables = firstGroups(sql, /^DELETE FROM (\w+);$/gm);
  const accountedFor = [...firstGroups(sql, /^INSERT INTO (\w+) /gm), ...PASSING_TABLES];
  expect(tables).toContain("sessions");
  expect(
    tables.filter((table) => !accountedFor.includes(table)),
    ADVICE,
  ).toEqual([]);
});

test("the newest home has every file that the manual lists", () => {
  const manual = readFileSync(join(REPO_ROOT, "docs/config.md"), "utf8");
  const section = manual.split(/^## /m).find((text) => text.startsWith("The home"));
  const listed = firstGroups(section, /^\| `([^`/]+)/gm);
  const saved = [
    ...Object.keys(databasesOf(NEWEST)),
    ...firstGroups(Object.keys(filesOf(NEWEST)).join("\n"), /^\.pkwn\/([^/\n]+)/gm),
  ];
  const isSaved = (pattern) => saved.some((name) => matchesGlob(name, pattern));
  expect(listed).toContain("config.json");
  expect(
    listed.filter((name) => !isSaved(name) && !PASSING_FILES.test(name)),
    ADVICE,
  ).toEqual([]);
});
