import { readFileSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { checkPackage, createPackageFromTarballData } from "@arethetypeswrong/core";
import { git, REPO_ROOT, scratchDir, writeFiles } from "@pkwn/testkit";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { expect, test } from "vitest";
import { compile, projectWith, repositoryOfCheckout, tarballOf } from "./consumer.ts";
import { PACKAGES, packageNamed, readJson, run } from "./workspace.ts";

/** The packages are ES modules only, so the other ways of resolving them do not count. */
const IGNORED_RESOLUTIONS = ["node10", "node16-cjs"];
const BUNDLES = PACKAGES.filter(({ files }) => files.includes("bundle"));
const LIBRARIES = PACKAGES.filter(({ exports }) => exports);

const bytesOf = (name) => new Uint8Array(readFileSync(tarballOf(name)));
const filesOf = async (name) => (await run("tar", ["-tf", tarballOf(name)])).split("\n");
const textOf = (name, path) => run("tar", ["-xOf", tarballOf(name), path]);
const entriesOf = (exports) => (typeof exports === "string" ? ["."] : Object.keys(exports));

test.each(PACKAGES)("$name has a README and a licence, and passes publint", async ({ name }) => {
  expect(await filesOf(name)).toEqual(
    expect.arrayContaining(["package/README.md", "package/LICENSE"]),
  );

  const tarball = bytesOf(name).buffer;
  const { messages, pkg } = await publint({ pack: { tarball }, level: "warning" });
  expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);
});

/** The files that a Markdown page links to, as paths beside its own. */
function linkedFiles(path, markdown) {
  const targets = [...markdown.matchAll(/\]\(([^)#]+)/g)].map(([, target]) => target);
  return targets
    .filter((target) => !URL.canParse(target))
    .map((target) => posix.join(posix.dirname(path), target));
}

test.each(PACKAGES)("no page of $name links to a file outside its tarball", async ({ name }) => {
  const files = await filesOf(name);
  for (const page of files.filter((path) => path.endsWith(".md"))) {
    const linked = linkedFiles(page, await textOf(name, page));
    expect(
      linked.filter((path) => !files.includes(path)),
      page,
    ).toEqual([]);
  }
});

test("pkwn has each page of the manual that a README names", async () => {
  const readmes = await Promise.all(PACKAGES.map(({ name }) => textOf(name, "package/README.md")));
  const named = readmes
    .join("\n")
    .match(/docs\/[\w-]+\.md/g)
    .map((page) => `package/${page}`);
  expect(await filesOf("pkwn")).toEqual(expect.arrayContaining(named));
});

test.each(LIBRARIES)(
  "$name publishes the entries it has here, and passes attw",
  async (library) => {
    expect(entriesOf(library.publishConfig.exports)).toEqual(entriesOf(library.exports));
    const { types, problems } = await checkPackage(
      createPackageFromTarballData(bytesOf(library.name)),
    );
    expect(types).toEqual({ kind: "included" });
    expect(
      problems.filter(({ resolutionKind }) => !IGNORED_RESOLUTIONS.includes(resolutionKind)),
    ).toEqual([]);
  },
);

test.each(BUNDLES)("$name carries the licences of what it bundles", async ({ name }) => {
  const path = "package/bundle/THIRD-PARTY-LICENCES.txt";
  expect(await textOf(name, path)).toMatch(/= zod .*\n\nMIT License/);
});

test("every entry of every package compiles and loads", async () => {
  const project = await projectWith(LIBRARIES.map(({ name }) => name));
  const entries = LIBRARIES.flatMap(({ name, exports }) =>
    entriesOf(exports).map((entry) => posix.join(name, entry)),
  );
  const imports = entries.map((entry, index) => `export * as entry${index} from "${entry}";`);
  writeFileSync(join(project, "everything.ts"), imports.join("\n"));

  await compile(project);
  await run(process.execPath, ["everything.js"], { cwd: project });
});

test("a changeset raises its package's version, and those that must follow", async () => {
  const clone = scratchDir();
  git(clone, "clone", "--quiet", repositoryOfCheckout(), ".");
  writeFiles(clone, { ".changeset/trial.md": '---\n"@pkwn/store": major\n---\n\nA trial.\n' });
  await run(join(REPO_ROOT, "node_modules/.bin/changeset"), ["version"], { cwd: clone });

  const versionIn = (folder) => readJson(join(clone, folder, "package.json")).version;
  expect(versionIn("packages/store")).toMatch(/^[1-9]\d*\.0\.0$/);
  expect(versionIn("apps/daemon")).not.toBe(packageNamed("@pkwn/daemon").version);
  expect(versionIn("apps/cli")).toBe(versionIn("apps/daemon"));
  expect(readFileSync(join(clone, "packages/store/CHANGELOG.md"), "utf8")).toContain("A trial.");
});
