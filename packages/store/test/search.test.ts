import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchDir } from "@pkwn/testkit";
import Sqlite from "better-sqlite3";
import * as fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { IN_MEMORY, SessionStore } from "../src/index.ts";

const AT = "2026-01-01T00:00:00.000Z";
const prompt = (text) => ({ type: "turn_started", text, backend: "mock", model: "m" });
const delta = (text) => ({ type: "text_delta", text });
const ended = (text = "") => ({ type: "turn_ended", outcome: "done", text });
const output = (text, diff) => ({
  type: "tool_result",
  id: "c",
  output: text,
  isError: false,
  diff,
});

function open(path = IN_MEMORY) {
  const store = new SessionStore(path);
  onTestFinished(() => store.close());
  function add(sessionId, ...events) {
    store.transaction(() => {
      if (!store.sessions.get(sessionId)) {
        const session = { id: sessionId, title: `Title ${sessionId}`, origin: "api", settings: {} };
        store.sessions.insert({ ...session, parentSessionId: null, createdAt: AT });
      }
      for (const event of events) {
        store.events.append({ sessionId, id: "t" }, [event], AT);
      }
    });
  }
  const snippets = async (q) => (await store.search({ q })).map(({ snippet }) => snippet);
  return { store, add, snippets };
}

function scratchFile() {
  const folder = scratchDir();
  return { folder, path: join(folder, "sessions.db") };
}

function inspect(path) {
  const db = new Sqlite(path);
  onTestFinished(() => db.close());
  return db;
}

describe("what is found", () => {
  it("every kind of block, once each, newest first", async () => {
    const { store, add } = open();
    add(
      "a",
      prompt("find the needle"),
      { type: "reasoning_delta", text: "a needle?" },
      { type: "tool_call", id: "c", name: "grep", input: { any: [{ path: 'C:\\"needle"' }] } },
      output("needle.ts", "+needle"),
      delta("The nee"),
      delta("dle is here"),
      ended("The needle is here"),
    );
    const hits = await store.search({ q: "needle" });
    expect(hits.map(({ kind, seq, snippet }) => [kind, seq, snippet])).toEqual([
      ["answer", 5, "The «needle» is here"],
      ["diff", 4, "+«needle»"],
      ["tool_result", 4, "«needle».ts"],
      ["tool_call", 3, 'grep C:\\"«needle»"'],
      ["reasoning", 2, "a «needle»?"],
      ["prompt", 1, "find the «needle»"],
    ]);
    expect(hits[0]).toMatchObject({ sessionId: "a", title: "Title a", at: AT });
  });

  it("a word streamed in pieces, across searches and between other sessions' events", async () => {
    const { add, snippets } = open();
    add("a", prompt("go"), delta("kalei"));
    add("b", prompt("go"), delta("tele"));
    expect(await snippets("kaleidoscope")).toEqual([]);
    add("a", delta("doscope"), ended());
    expect(await snippets("kaleidoscope")).toEqual(["«kaleidoscope»"]);
  });

  it("an answer that was never streamed, but no attempt that was thrown away", async () => {
    const { add, snippets } = open();
    add("a", prompt("go"), delta("try one"), { type: "retrying" }, delta("try two"), ended());
    add("a", prompt("go"), ended("try three"));
    expect(await snippets("try")).toEqual(["«try» three", "«try» two"]);
  });

  it("a match anywhere in a long block, once", async () => {
    const { add, snippets } = open();
    const places = [0, 13_995, 15_995, 299_000];
    add("a", ...places.map((place) => output(`${"x".repeat(place)}haystack`.padEnd(300_000, "x"))));
    const found = await snippets("haystack");
    expect(found).toHaveLength(places.length);
    expect(found[0]).toBe(`…${"x".repeat(60)}«haystack»${"x".repeat(120)}…`);
  });

  it("within one session, up to a limit, and behind many that nearly match", async () => {
    const { store, add, snippets } = open();
    add("a", prompt("abcd 猫"));
    add("b", ...Array.from({ length: 450 }, () => prompt("abc bcd")));
    expect([await snippets("abcd"), await snippets("猫")]).toEqual([["«abcd» 猫"], ["abcd «猫»"]]);
    expect(await store.search({ q: "abc", limit: 150 })).toHaveLength(150);
    expect(await store.search({ q: "abc", sessionId: "a" })).toMatchObject([{ sessionId: "a" }]);
  });
});

describe("queries", () => {
  it.each([
    ["parserow", "call parseRow(x)", "call «parseRow»(x)"],
    ["src/a.ts:12", "at src/a.ts:12:3", "at «src/a.ts:12»:3"],
    ["a NOT b* OR (", "a NOT b* OR (", "«a» «NOT» «b*» «OR» «(»"],
    ['"name":', '{"name": 1}', '{«"name":» 1}'],
    ["100%_", "100%_ done", "«100%_» done"],
    ["=>", "a => b", "a «=>» b"],
    ["fails login", "login\n\tfails", "«login» «fails»"],
    ["“login fails”", "login\r\n  fails", "«login fails»"],
    ["why fail?", "why did it fail", "«why» did it «fail»"],
    ["migrat*", "migrations", "«migrat»ions"],
    ["数据", "连接数据库失败", "连接«数据»库失败"],
    ["数据库", "连接数据库失败", "连接«数据库»失败"],
    ["한글", "한글 파일".normalize("NFD"), "«한글» 파일"],
    ["ｶﾞｲﾄﾞ", "ガイド", "«ガイド»"],
    ["ошибка", "ОШИБКА", "«ОШИБКА»"],
    ["οδοσ", "ΟΔΌΣ", "«ΟΔΌΣ»"],
    ["strasse cafe", "ﬁne Straße, Café", "ﬁne «Straße», «Café»"],
    ["istanbul", "İstanbul", "«İstanbul»"],
    ["🎉", "done 🎉", "done «🎉»"],
    ["1 failed", "\u001b[31m1\u001b[0m failed\0 «x»", "«1» «failed» ‹x›"],
  ])("%s", async (query, text, snippet) => {
    const { add, snippets } = open();
    add("a", prompt(text), prompt("zzz"));
    expect(await snippets(query)).toEqual([snippet]);
  });

  it("takes punctuation and phrases literally where it can", async () => {
    const { add, snippets } = open();
    add("a", prompt("user.id"), prompt("id of the user"));
    expect(await snippets("user.id")).toEqual(["«user.id»"]);
    expect([await snippets('"user of"'), await snippets("  ")]).toEqual([[], []]);
  });

  it("any text is a query that finds itself", async () => {
    const { store, add } = open();
    const syntax = fc.constantFrom(...`"'*()^:-+{}\\% `, "AND", "NEAR", "\0", "\ud83d");
    const unit = fc.oneof(syntax, fc.string({ unit: "grapheme", minLength: 1, maxLength: 1 }));
    const property = fc.asyncProperty(fc.string({ unit }), async (text) => {
      const q = `${text}x`;
      add("a", prompt(q));
      const [hit] = await store.search({ q, limit: 1 });
      expect(hit.seq).toBe(store.events.lastSeq("a"));
      expect(hit.snippet).toMatch(/«.+»/);
    });
    await fc.assert(property, { seed: 11, numRuns: 300 });
  });
});

describe("the index", () => {
  const count = (db) => db.prepare("SELECT count(*) FROM search_passages").pluck().get();

  it("fills by itself after a write, but not within it", async () => {
    const { path } = scratchFile();
    const { add } = open(path);
    const db = inspect(path);
    add("a", prompt("hello"));
    expect(count(db)).toBe(0);
    await expect.poll(() => count(db)).toBe(1);
  });

  it("goes on from the middle of a long event after a restart", async () => {
    const { path } = scratchFile();
    const first = open(path);
    first.add("a", output("end".padStart(142_000, "x")));
    const searching = first.snippets("end").catch(() => []);
    await new Promise(setImmediate);
    first.store.close();
    await searching;
    const db = inspect(path);
    expect(count(db)).toBe(3);
    expect(await open(path).snippets("end")).toHaveLength(1);
    expect(count(db)).toBe(10);
  });

  it("joins an answer whose deltas lie on both sides of a restart, and indexes it once", async () => {
    const { path } = scratchFile();
    const first = open(path);
    first.add("a", prompt("go"), delta("the two ha"));
    expect(await first.snippets("two")).toEqual([]);
    first.store.close();

    const second = open(path);
    second.add("a", delta("lves"), { type: "notice", code: "c", message: "m" });
    expect(await second.snippets("halves")).toEqual(["the two «halves»"]);
    second.store.close();

    const third = open(path);
    third.add("a", ended("the two halves"));
    expect(await third.snippets("halves")).toEqual(["the two «halves»"]);
  });

  it("gets past a call whose input nests deeper than the stack goes", async () => {
    const { path } = scratchFile();
    const { add, snippets } = open(path);
    add("a", { type: "tool_call", id: "c", name: "tool", input: ["first", "NEST", "last"] });
    const nested = `${"[".repeat(20_000)}"middle"${"]".repeat(20_000)}`;
    inspect(path).prepare(`UPDATE events SET body = replace(body, '"NEST"', ?)`).run(nested);
    expect(await snippets("middle")).toEqual(["tool first «middle» last"]);
  });

  it("copes with a session that is deleted while it is being indexed", async () => {
    const { store, add, snippets } = open();
    add("a", output("word ".repeat(50_000)));
    const searching = snippets("word");
    await new Promise(setImmediate);
    store.deleteSessions(["a"]);
    expect(await searching).toEqual([]);
    add("b", prompt("word"));
    expect(await snippets("word")).toEqual(["«word»"]);
  });

  it("finds what lies behind many deleted matches", async () => {
    const { store, add, snippets } = open();
    add("a", prompt("word one"));
    add("b", ...Array.from({ length: 250 }, () => prompt("word two")));
    await snippets("word");
    store.deleteSessions(["b"]);
    expect(await snippets("word")).toEqual(["«word» one"]);
  });

  it.for([
    ["little", "other"],
    ["much", "other ".repeat(500)],
  ])("keeps no trace of a deleted session on the disk, with %s left", async ([, other]) => {
    const { folder, path } = scratchFile();
    const { store, add, snippets } = open(path);
    add("a", prompt("shared 秘密鍵 qzj"));
    // Enough that FTS5 would not tidy up by itself.
    add("b", prompt("shared"), ...Array.from({ length: 50 }, () => prompt(other)));
    const onDisk = () =>
      Buffer.concat(readdirSync(folder).map((name) => readFileSync(join(folder, name))));
    expect(await snippets("shared")).toHaveLength(2);
    expect(onDisk().includes("qzj")).toBe(true);

    store.deleteSessions(["a"]);
    expect([await snippets("shared"), await snippets("qzj")]).toEqual([["«shared»"], []]);
    expect(onDisk().includes("秘密鍵 qzj")).toBe(false);
    await expect
      .poll(() => ["qzj", "密鍵"].filter((trace) => onDisk().includes(trace)))
      .toEqual([]);
    expect(await snippets("shared")).toEqual(["«shared»"]);
    inspect(path).exec("INSERT INTO search_index (search_index) VALUES ('integrity-check')");
  });
});
