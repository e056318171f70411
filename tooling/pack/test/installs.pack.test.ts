import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  BuiltPkwn,
  needsProgram,
  REPO_ROOT,
  scratchDir,
  shell,
  startVendor,
  writeFiles,
} from "@pkwn/testkit";
import { expect, test } from "vitest";
import { installGlobally, projectWith, repositoryOfCheckout, tarballOf } from "./consumer.ts";
import { packageNamed, readJson, run } from "./workspace.ts";

const CLI = packageNamed("pkwn");

/** A turn that needs all that stays outside the bundle: SQLite, ripgrep and the sandbox. */
async function expectMainJob(context, program) {
  needsProgram(context, "bwrap");
  const outside = join(scratchDir(), "escaped.txt");
  const edit = { path: "sum.js", old_text: "a - b", new_text: "a + b" };
  const vendor = await startVendor("claude", {
    replies: [
      { toolCalls: [{ name: "grep", input: { pattern: "a - b" } }] },
      ({ toolResults }) => {
        expect(toolResults[0].output).toContain("sum.js");
        return { toolCalls: [{ name: "edit_file", input: edit }] };
      },
      { toolCalls: [shell(`touch ${outside}; node sum.js >out`)] },
      "Mended the sum.",
    ],
  });
  const { cwd, env } = new BuiltPkwn({ vendors: [vendor] });
  writeFiles(cwd, { "sum.js": "const [a, b] = [19, 23]; console.log(String(a - b));" });
  const pkwn = (...args) => run(program, args, { cwd, env });

  expect(await pkwn("run", "--format", "text", "Mend it")).toBe("Mended the sum.\n");
  expect(readFileSync(join(cwd, "out"), "utf8")).toBe("42\n");
  expect(() => readFileSync(outside)).toThrow("ENOENT");
  expect(JSON.parse(await pkwn("sessions", "search", "Mended", "--json"))).toHaveLength(1);
}

test("a git URL gives a pkwn that runs the main job", async (context) => {
  // The repository's root stands in for the `pkwn` package there.
  expect(readJson(join(REPO_ROOT, "package.json")).dependencies).toEqual(CLI.dependencies);
  const cwd = scratchDir();
  await run("npm", ["pack", "--loglevel=error", `git+file://${repositoryOfCheckout()}`], { cwd });
  const pkwn = await installGlobally(join(cwd, readdirSync(cwd)[0]));
  await expectMainJob(context, pkwn);
});

test("so does the tarball, which turns an old Node away", async (context) => {
  const pkwn = await installGlobally(tarballOf("pkwn"));
  await expectMainJob(context, pkwn);
  expect(await run(pkwn, ["--version"])).toBe(`${CLI.version}\n`);

  const poseAsOld = 'Object.defineProperty(process.versions, "node", { value: "20.0.0" })';
  await expect(
    run(process.execPath, ["--import", `data:text/javascript,${poseAsOld}`, pkwn]),
  ).rejects.toThrow("pkwn: Node 22.19 or later is needed");
});

test("the daemon's package runs a sandboxed command with no bundle", async (context) => {
  needsProgram(context, "bwrap");
  const project = await projectWith(["@pkwn/daemon"]);
  writeFiles(project, {
    "serve.js": 'import { runDaemon } from "@pkwn/daemon"; await runDaemon({ env: process.env });',
  });
  const pkwn = new BuiltPkwn();
  const served = run(process.execPath, ["serve.js"], { cwd: project, env: pkwn.env });
  await Promise.race([served, expect.poll(() => pkwn.pid).toBeDefined()]);

  const outside = join(scratchDir(), "escaped.txt");
  const { id } = await pkwn.api("/v1/sessions", { json: { backend: "mock", cwd: pkwn.cwd } });
  const text = `run touch ${outside}; echo ran >out`;
  await pkwn.api(`/v1/sessions/${id}/messages`, { json: { text } });
  expect(readFileSync(join(pkwn.cwd, "out"), "utf8")).toBe("ran\n");
  expect(() => readFileSync(outside)).toThrow("ENOENT");
  await pkwn.killDaemon("SIGTERM");
  await served;
});
