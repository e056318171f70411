import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { userMessage } from "@pkwn/protocol";
import { scratchDir, writeFiles } from "@pkwn/testkit";
import { describe, expect, it } from "vitest";
import { buildSystemPrompt, renderHistory } from "../src/index.ts";
import { assistant, call, result, text } from "./harness.ts";

async function promptFor(files, links = {}) {
  const base = scratchDir();
  const cwd = join(base, "project");
  mkdirSync(cwd);
  writeFiles(cwd, files);
  for (const [name, target] of Object.entries(links)) {
    symlinkSync(target, join(cwd, name));
  }
  return (await buildSystemPrompt({ cwd, permission: "edit" })).replace(cwd, "/project");
}

describe("the system prompt", () => {
  it("is small, and the same each time", async () => {
    const prompt = await promptFor({});
    expect(Buffer.byteLength(prompt)).toBeLessThan(700);
    expect(await promptFor({})).toBe(prompt);
  });

  it("takes AGENTS.md, or else CLAUDE.md", async () => {
    expect(await promptFor({ "AGENTS.md": "ours", "CLAUDE.md": "theirs" })).toMatch(/\nours$/);
    expect(await promptFor({ "AGENTS.md": "\n", "CLAUDE.md": "theirs" })).toMatch(/\ntheirs$/);
  });

  it("reads a file saved on Windows like a clean one, and names one in UTF-16", async () => {
    const clean = await promptFor({ "AGENTS.md": "é\nb" });
    expect(await promptFor({ "AGENTS.md": "\uFEFFé\r\nb\r\n" })).toBe(clean);
    const wide = Buffer.from("\uFEFFrules", "utf16le");
    expect(await promptFor({ "AGENTS.md": wide })).toContain("AGENTS.md is not UTF-8");
  });

  it("cuts a long file and says so", async () => {
    const prompt = await promptFor({ "AGENTS.md": "x".repeat(1e6) });
    expect(prompt).toMatch(/\nx{32768}\n\[Cut at 32768 bytes/);
  });

  it("follows a link only within the project", async () => {
    expect(await promptFor({ "r.md": "rules" }, { "AGENTS.md": "r.md" })).toMatch(/rules$/);
    const outside = await promptFor({ "../secret": "hunter2" }, { "AGENTS.md": "../secret" });
    expect(outside).toBe(await promptFor({}));
  });
});

describe("a transcript", () => {
  const history = [
    userMessage("Look", [{ mediaType: "image/png", data: "AAAA" }]),
    assistant({ type: "reasoning", text: "private" }, text("Looking."), call("a")),
    result("a", "😀".repeat(1000)),
  ];

  it("names speakers, calls and images, and leaves reasoning out", () => {
    expect(renderHistory(history, { maxToolBytes: 50 })).toBe(
      '[user]\n[image]\nLook\n\n[assistant]\nLooking.\n[calls echo] {"text":"a"}\n\n' +
        "[result from echo]\n😀\n[3988 bytes left out]\n😀😀",
    );
  });

  it("stays within its limit without splitting a character", () => {
    for (let maxBytes = 300; maxBytes < 310; maxBytes++) {
      const rendered = renderHistory(history, { maxBytes });
      expect(Buffer.byteLength(rendered)).toBeLessThanOrEqual(maxBytes);
      expect(rendered).not.toContain("\ufffd");
    }
  });
});
