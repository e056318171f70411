import { cpSync, globSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { BuiltPkwn, REPO_ROOT, startVendor, writeFiles } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { compile, installGlobally, projectWith, tarballOf } from "./consumer.ts";
import { PACKAGES, packageNamed, readJson, run } from "./workspace.ts";

const EXAMPLES = join(REPO_ROOT, "examples");
const HEAVY = /fastify|sqlite|react|\/(ink|openai|@anthropic-ai|@google)(\/|$)/;

test("the examples compile and run, with no server, database, UI or vendor's SDK installed", async () => {
  const used = Object.keys(readJson(join(EXAMPLES, "package.json")).dependencies);
  const adapters = PACKAGES.map(({ name }) => name).filter((name) => name.includes("/adapter-"));
  const project = await projectWith([...used.filter(packageNamed), ...adapters]);
  const installed = Object.keys(readJson(join(project, "package-lock.json")).packages);
  expect(installed).toContain("node_modules/undici");
  expect(installed.filter((path) => HEAVY.test(path))).toEqual([]);

  const examples = globSync("*.ts", { cwd: EXAMPLES }).sort();
  for (const name of examples) {
    cpSync(join(EXAMPLES, name), join(project, name));
  }
  await compile(project);

  const claude = await startVendor("claude", {
    replies: ["Shwmae.", { reasoning: "Something short.", text: "Mog." }],
  });
  const codex = await startVendor("codex", {
    replies: [
      { toolCalls: [{ name: "add", input: { a: 19, b: 23 } }] },
      ({ toolResults }) => `It is ${toolResults[0].output}.`,
    ],
  });
  const gemini = await startVendor("gemini", { replies: ["That was Mog."] });
  const pkwn = await installGlobally(tarballOf("pkwn"));
  const { cwd, env } = new BuiltPkwn({
    vendors: [claude, codex, gemini],
    env: {
      PATH: [dirname(pkwn), dirname(process.execPath)].join(delimiter),
      ANTHROPIC_BASE_URL: claude.baseUrl,
      OPENAI_BASE_URL: codex.baseUrl,
      GOOGLE_GEMINI_BASE_URL: gemini.baseUrl,
    },
  });
  writeFiles(cwd, { "README.md": "A project" });

  const printed = {};
  for (const name of examples) {
    const compiled = join(project, name.replace(/ts$/, "js"));
    printed[name] = await run(process.execPath, [compiled], { cwd, env });
  }
  expect(printed).toEqual({
    "client.ts": expect.stringMatching(/^Calls list_files\n.*done: \[mock]/s),
    "custom-tool.ts": "It is 42.\n",
    "one-adapter.ts": expect.stringMatching(/^Shwmae\.\n[1-9]\d* tokens\n$/),
    "switch-vendors.ts": "Claude: Mog.\nGemini: That was Mog.\n",
  });
  expect(gemini.requests[0].raw).toContain("Mog.");
});
