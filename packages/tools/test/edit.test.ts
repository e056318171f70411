import { execFileSync } from "node:child_process";
import {
  chmodSync,
  linkSync,
  lstatSync,
  readdirSync,
  statSync,
  symlinkSync,
  truncateSync,
} from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findText } from "../src/files/replace-text.ts";
import { workspace } from "./workspace.ts";

const bytes = (text) => Buffer.from(text, "latin1");
const edit = (old_text, new_text, rest = {}) => ({ path: "f", old_text, new_text, ...rest });

test.each([
  ["CRLF", "a\r\nb\r\nc\r\n", "a\nb", "a\nx\ny", "a\r\nx\r\ny\r\nc\r\n"],
  ["CRLF, one line into two", "a\r\nb", "b", "b\nc", "a\r\nb\r\nc"],
  ["CRLF, from a line's end", "a\r\nb\r\n", "\nb", "", "a\r\n"],
  ["CR", "a\rb\r", "a\nb", "x\ny", "x\ry\r"],
  ["mixed endings", "a\r\nb\nc\r\nd\n", "a\nb\nc\nd", "n\na\nB\nc\nd", "n\r\na\r\nB\nc\r\nd\n"],
  ["endings spelt out", "a\r\nb\r\n", "a\r\n", "a\n", "a\nb\r\n"],
  ["CRLF asked of an LF file", "a\nb\n", "a\r\nb", "x\r\ny", "x\ny\n"],
  ["trailing spaces", "a \r\nb\t\r\nc  \r\n", "a\nb\nc", "a\nB\nn\nc", "a \r\nB\t\r\nn\r\nc  \r\n"],
  ["trailing spaces spelt out", "a \nb \n", "a \nb", "a\nb", "a\nb \n"],
  ["a BOM", "\xef\xbb\xbfa\n", "a", "b", "\xef\xbb\xbfb\n"],
  ["no final newline", "a\nb", "a", "x", "x\nb"],
  ["Latin-1", "caf\xe9 = 1\n\xff", "= 1", "= 2", "caf\xe9 = 2\n\xff"],
  ["UTF-8 beside a stray byte", "\xc3\xa9 \xff", "é", "è", "\xc3\xa8 \xff"],
  ["replacement patterns", "a.*b", ".*", "$& $1 $$ $`", "a$& $1 $$ $`b"],
])("an edit changes only what was asked: %s", async (_, before, oldText, newText, after) => {
  const { call, read } = workspace({ f: bytes(before) });
  await call("edit_file", edit(oldText, newText));
  expect(read("f", "latin1")).toBe(after);
});

test("changing one line leaves all others as they were, whatever context is quoted", async () => {
  const ending = fc.constantFrom("\n", "\r\n");
  const lines = fc.array(fc.tuple(fc.constantFrom("", "a", "}", "é"), ending), { maxLength: 6 });
  const raw = (part) => part.flat().join("");
  const quoted = (part) => raw(part).replaceAll("\r", "");
  const property = fc.property(lines, ending, lines, (above, end, below) => {
    const file = (word) => Buffer.from(`${raw(above)}${word}${end}${raw(below)}`);
    const quote = (word) => `${quoted(above)}${word}\n${quoted(below)}`;
    expect(findText(file("old"), quote("old")).replaceWith(quote("new"))).toEqual(file("new"));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("replace_all follows the ending of each line", async () => {
  const { output, read } = workspace({ f: "x\r\nx\nx" });
  expect(await output("edit_file", edit("x", "1\n2", { replace_all: true }))).toContain("3 repl");
  expect(read("f")).toBe("1\r\n2\r\n1\n2\n1\n2");
});

test.each([
  ["text_not_found", "abc", edit("x", "y")],
  ["text_not_unique", "a\r\nb a\nb", edit("a\nb", "y")],
  ["text_not_unique", "aaa", edit("aa", "y")],
  ["no_change", "abc", edit("b", "b")],
  ["invalid_request", "abc", edit("", "y")],
  ["not_utf8", "caf\xe9", edit("caf\ufffd", "tea")],
  ["not_utf8", "caf\xe9", edit("caf", "thé")],
  ["not_text", "\xff\xfea\0b\0", edit("a", "y")],
  ["file_not_found", "abc", edit("a", "y", { path: "other" })],
  ["file_too_large", "a".repeat(9000), edit("a", "b".repeat(9000), { replace_all: true })],
])("a refused edit (%s) leaves the file alone", async (code, content, input) => {
  const { call, read } = workspace({ f: bytes(content) });
  await expect(call("edit_file", input)).rejects.toMatchObject({ code });
  expect(read("f", "latin1")).toBe(content);
});

test("huge and read-only files are refused", async () => {
  const { call, path } = workspace({ f: "a", locked: "a" });
  truncateSync(path("f"), 2 ** 32);
  chmodSync(path("locked"), 0o444);
  await expect(call("edit_file", edit("a", "b"))).rejects.toThrow("32 MiB");
  await expect(call("write_file", { path: "locked", content: "" })).rejects.toThrow("read-only");
});

test.for([
  ["write_file", { content: "new" }],
  ["edit_file", { old_text: "old", new_text: "new" }],
])("%s leaves a file's other hard links as they were, and says so", async ([tool, input]) => {
  const { output, path, read, home } = workspace({ linked: "old", single: "old" });
  linkSync(path("linked"), `${home}/outside`);

  expect(await output(tool, { path: "linked", ...input })).toContain("hard link");
  expect(await output(tool, { path: "single", ...input })).not.toContain("hard link");
  expect([read("linked"), read("../outside")]).toEqual(["new", "old"]);
});

test("a write swaps the file whole, keeps its mode and links, and leaves no draft", async () => {
  const { call, cwd, path, read } = workspace({ "run.sh": "old" });
  chmodSync(path("run.sh"), 0o751);
  symlinkSync("run.sh", path("link"));
  symlinkSync("new/made", path("dangling"));
  const before = statSync(path("run.sh"));

  await call("write_file", { path: "link", content: "new" });
  await call("write_file", { path: "dangling", content: "made" });
  expect([read("run.sh"), read("new/made")]).toEqual(["new", "made"]);
  expect(statSync(path("run.sh")).mode).toBe(before.mode);
  expect(statSync(path("run.sh")).ino).not.toBe(before.ino);
  expect(lstatSync(path("link")).isSymbolicLink()).toBe(true);
  expect(readdirSync(cwd).sort()).toEqual(["dangling", "link", "new", "run.sh"]);
});

const numbered = (word) => Array.from({ length: 900 }, (_, n) => `${word} ${n}`).join("\n");

test.each([
  ["a small change", "a\r\nb\r\nc", "a\r\nB\r\nc"],
  ["a rewrite", numbered("old"), `${numbered("new")}\n`],
  ["a new file", undefined, "a\n"],
])("git can apply the diff of %s", async (_, before, after) => {
  const files = before === undefined ? {} : { f: before };
  const { diff } = await workspace(files).call("write_file", { path: "f", content: after });
  const copy = workspace(files);
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: copy.cwd, input: diff });
  expect(copy.read("f")).toBe(after);
});

test("calls on one file take effect in order, by any name and from any set of tools", async () => {
  const { prepare, cwd, path } = workspace();
  symlinkSync("f", path("alias"));
  const other = workspace();
  const steps = Array.from({ length: 20 }, (_, n) =>
    n % 2
      ? prepare("edit_file", edit(`<${n}>`, `<${n + 1}>`))
      : other.prepare("edit_file", edit(`<${n}>`, `<${n + 1}>`, { path: "alias" }), { cwd }),
  );
  const actions = await Promise.all([
    prepare("write_file", { path: "f", content: "<0>" }),
    ...steps,
    prepare("read_file", { path: "f" }),
    prepare("grep", { pattern: "<" }),
    prepare("shell", { command: "cat f" }),
  ]);
  const results = await Promise.all(actions.map((action) => action.run()));
  expect(results.slice(-3).map(({ output }) => output)).toEqual(["<20>", "f:1:<20>", "<20>"]);
});

test("a write that is aborted while it waits does not happen", async () => {
  const { call, read } = workspace({ f: "a" });
  const writing = call("write_file", { path: "f", content: "b" }, { signal: AbortSignal.abort() });
  await expect(writing).rejects.toThrow("aborted");
  expect(read("f")).toBe("a");
});
