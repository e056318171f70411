import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { git, REPO_ROOT, scratchDir } from "@pkwn/testkit";
import { inject } from "vitest";
import { packageNamed, readJson, run } from "./workspace.ts";

const NODE_TYPES = readJson(join(REPO_ROOT, "package.json")).devDependencies["@types/node"];

export function tarballOf(name) {
  const { version } = packageNamed(name);
  return join(inject("tarballs"), `${name.replace("@", "").replace("/", "-")}-${version}.tgz`);
}

function npmInstall(cwd, ...args) {
  const flags = ["--prefix", cwd, "--prefer-offline", "--no-audit", "--no-fund"];
  return run("npm", ["install", ...flags, "--loglevel=error", ...args], { cwd });
}

/** Installs a tarball of `pkwn` as `npm install --global` would, and gives the command's path. */
export async function installGlobally(tarball) {
  const prefix = scratchDir();
  await npmInstall(prefix, "--global", tarball);
  return join(prefix, "bin/pkwn");
}

/** The packages, and those of the workspace that they need, which no registry has. */
function withDependencies(names) {
  const found = new Set(names);
  for (const name of found) {
    for (const dependency of Object.keys(packageNamed(name).dependencies ?? {})) {
      if (packageNamed(dependency)) {
        found.add(dependency);
      }
    }
  }
  return [...found];
}

/** A project outside the checkout that has installed these packages from their tarballs. */
export async function projectWith(names) {
  const project = scratchDir({ "package.json": '{"type": "module"}' });
  await npmInstall(project, `@types/node@${NODE_TYPES}`, ...withDependencies(names).map(tarballOf));
  return project;
}

/** Compiles the project's own files strictly, and the declarations that they reach. */
export function compile(project) {
  const compilerOptions = { strict: true, module: "nodenext", target: "es2024", types: ["node"] };
  writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  return run(join(REPO_ROOT, "node_modules/.bin/tsc"), ["--project", project]);
}

/** A repository of the checkout's files as they are now, committed or not. */
export function repositoryOfCheckout() {
  const repository = scratchDir();
  git(repository, "init", "--bare", "--initial-branch=main");
  const place = [`--git-dir=${repository}`, `--work-tree=${REPO_ROOT}`];
  git(REPO_ROOT, ...place, "add", "--all");
  git(REPO_ROOT, ...place, "commit", "--quiet", "--message=Release");
  return repository;
}
