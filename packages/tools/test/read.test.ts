import { appendFileSync, truncateSync } from "node:fs";
import { ONE_PIXEL_PNG } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { workspace } from "./workspace.ts";

const PNG = Buffer.from(ONE_PIXEL_PNG, "base64");

test.each([
  ["a\r\nb", {}, "a\r\nb"],
  ["\ufeffé\n", {}, "é\n"],
  ["", {}, "[The file is empty.]"],
  ["a\nb\nc\n", { offset: 2, limit: 1 }, "b\n[Lines 2-2. Go on with offset=3.]"],
  ["a\nb\nc\n", { offset: 2, limit: 2 }, "b\nc\n"],
])("reads %j with %j", async (content, range, expected) => {
  expect(await workspace({ f: content }).output("read_file", { path: "f", ...range })).toBe(
    expected,
  );
});

test("following the notes gives the whole of a long file", async () => {
  const content = Array.from({ length: 9000 }, (_, n) => `${"é".repeat(n % 90)}${n}\n`).join("");
  const { output } = workspace({ f: content });
  let whole = "";
  for (let offset = 1; offset; ) {
    const page = await output("read_file", { path: "f", offset });
    const note = page.match(/\[Lines .* offset=(\d+)\.\]$/);
    expect(Buffer.byteLength(page)).toBeLessThan(50_100);
    whole += page.slice(0, note?.index);
    offset = Number(note?.[1]);
  }
  expect(whole).toBe(content);
});

test("reads only the start of a file of 8 GiB, and cuts an endless line", async () => {
  const { output, path } = workspace({ f: "x".repeat(70_000) });
  truncateSync(path("f"), 2 ** 33);
  appendFileSync(path("f"), "\n");
  expect(await output("read_file", { path: "f" })).toMatch(/^x{50000}\n\[Line 1 is cut/);
});

test("an image is returned as one, whatever its name says", async () => {
  expect(await workspace({ "a.jpg": PNG }).call("read_file", { path: "a.jpg" })).toEqual({
    output: "a.jpg: image/png, 1x1",
    images: [{ mediaType: "image/png", data: PNG.toString("base64") }],
  });
});

const widePng = Buffer.from(PNG);
widePng.writeUInt32BE(9000, 16);

test.each([
  ["only 2 lines", "a\nb", { offset: 3 }],
  ["only 2 lines", "a\nb\n", { offset: 3 }],
  ["binary or UTF-16", Buffer.from("\ufeffhi", "utf16le"), {}],
  ["damaged", PNG.subarray(0, 10), {}],
  ["8000 pixels", widePng, {}],
  ["3.75 MB", Buffer.concat([PNG, Buffer.alloc(4_000_000)]), {}],
  ["is a folder", "", { path: "." }],
  ["does not exist", "", { path: "missing/file" }],
])("refuses with: %s", async (message, content, input) => {
  const reading = workspace({ f: content }).call("read_file", { path: "f", ...input });
  await expect(reading).rejects.toThrow(message);
});
