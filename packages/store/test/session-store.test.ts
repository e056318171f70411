import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { extendHistory, userMessage } from "@pkwn/protocol";
import { scratchDir } from "@pkwn/testkit";
import Sqlite from "better-sqlite3";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Database } from "../src/database.ts";
import { IN_MEMORY, lockHome, SessionStore } from "../src/index.ts";

const AT = "2026-01-01T00:00:00.000Z";

function scratch() {
  const folder = scratchDir();
  return { folder, path: join(folder, "sessions.db") };
}

function add(store, id, more = {}) {
  const session = { id, title: "", origin: "api", parentSessionId: null, createdAt: AT };
  store.sessions.insert({ ...session, settings: { cwd: "/a" }, ...more });
  return { sessionId: id, id: "turn" };
}

test("the files are private", () => {
  const { folder, path } = scratch();
  const store = new SessionStore(path);
  add(store, "s");
  const modes = readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777);
  store.close();
  expect(modes).toEqual([0o600, 0o600, 0o600]);
});

test("an older file gets only the migrations it lacks", () => {
  const { path } = scratch();
  const first = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept')";
  new Database(path, { migrations: [first] }).close();

  const db = new Database(path, { migrations: [first, "ALTER TABLE notes ADD stars DEFAULT 3"] });

  expect(db.sql("SELECT * FROM notes").all()).toEqual([{ text: "kept", stars: 3 }]);
  db.close();
});

test("a file from a newer pkwn is refused untouched", () => {
  const { path } = scratch();
  const newer = new Sqlite(path);
  newer.pragma("user_version = 999");
  newer.close();
  const before = readFileSync(path);

  expect(() => new SessionStore(path)).toThrow(/written by a newer pkwn.*Upgrade pkwn/);
  expect(readFileSync(path)).toEqual(before);
});

test("a file that is no database is named", () => {
  const { path } = scratch();
  writeFileSync(path, "These are not the bytes of a database. ".repeat(20));
  expect(() => new SessionStore(path)).toThrow(`Cannot use ${path}: file is not a database`);
});

test("a full disk is named, and writing works again once there is room", () => {
  const db = new Database(scratch().path, { migrations: ["CREATE TABLE notes (text)"] });
  const write = () =>
    db.transaction(() => db.sql("INSERT INTO notes VALUES (zeroblob(1e5))").run());

  db.sql("PRAGMA max_page_count = 5").get();
  expect(write).toThrow(expect.objectContaining({ code: "storage_full" }));

  db.sql("PRAGMA max_page_count = 1000").get();
  expect(write().changes).toBe(1);
  db.close();
});

test("a home has one lock", () => {
  const { path } = scratch();
  const lock = lockHome(path);
  expect(() => lockHome(path)).toThrow(expect.objectContaining({ code: "home_locked" }));
  lock.release();
  lockHome(path).release();
});

test("a deleted session's text leaves the disk, and so does its children's", () => {
  const { folder, path } = scratch();
  const store = new SessionStore(path);
  for (const turn of [add(store, "parent"), add(store, "child", { parentSessionId: "parent" })]) {
    store.messages.append(turn, userMessage("xyzzy ".repeat(5000)));
    store.events.append(turn, [{ type: "text_delta", text: "xyzzy" }], AT);
  }

  store.deleteSessions(["parent"]);

  const files = readdirSync(folder).filter((name) => !name.endsWith("-shm"));
  expect(files.filter((name) => readFileSync(join(folder, name)).includes("xyzzy"))).toEqual([]);
  store.close();
});

test("paging gives each session once, also when their times are equal", () => {
  const store = new SessionStore(IN_MEMORY);
  for (const id of "abcde") {
    add(store, id, { origin: id === "c" ? "cli" : "api" });
  }

  const first = store.sessions.list({ limit: 2, excludeOrigin: "cli", cwd: "/a" });
  const second = store.sessions.list({ limit: 2, origin: "api", cursor: first.nextCursor });

  expect([...first.data, ...second.data].map(({ id }) => id)).toEqual(["e", "d", "b", "a"]);
  expect(second.nextCursor).toBeUndefined();
  expect(() => store.sessions.list({ cursor: "' OR 1" })).toThrow(/Bad cursor/);
});

test("an id's prefix is matched letter for letter", () => {
  const store = new SessionStore(IN_MEMORY);
  for (const id of ["a", "ab", "abz", "ac", "a%"]) {
    add(store, id);
  }
  const idsAfter = (idPrefix) => store.sessions.list({ idPrefix }).data.map(({ id }) => id);

  expect(idsAfter("ab")).toEqual(["abz", "ab"]);
  expect(idsAfter("a%")).toEqual(["a%"]);
  expect(idsAfter("AB")).toEqual([]);
});

test("the stored history is the one a running turn holds, through any compactions", async () => {
  const store = new SessionStore(IN_MEMORY);
  let sessions = 0;
  const steps = fc.array(fc.option(fc.nat(6), { freq: 2 }), { maxLength: 30, size: "max" });

  await fc.assert(
    fc.property(steps, (keepsOrNot) => {
      const turn = add(store, `s${sessions++}`);
      let history = [];
      for (const [index, keeps] of keepsOrNot.entries()) {
        const message = userMessage(`m${index}`);
        if (keeps !== null && keeps < history.length) {
          message.summary = { keeps };
        }
        history = extendHistory(history, [message]);
        store.messages.append(turn, message);
      }
      expect(store.messages.history(turn.sessionId)).toEqual(history);
    }),
    { seed: 1 },
  );
});
