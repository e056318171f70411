import { randomUUID } from "node:crypto";
import { type Dirent, existsSync, readdirSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { defineTool, isWithin, messageOf, NotFoundError, type Tool } from "@pkwn/protocol";
import { realPathOf } from "@pkwn/protocol/internal";
import { z } from "zod";
import { readText } from "./files.ts";
import { isCommand } from "./folders.ts";
import { formatSkill, invalidSkill, parseSkill } from "./parse.ts";
import { MAX_DESCRIPTION_LENGTH } from "./prompt.ts";
import type { FoundSkills, Skill, Skills } from "./skills.ts";

const MAX_FILES_LISTED = 100;
const MAX_BODY_LENGTH = 200_000;
const MAX_SHOWN_LENGTH = 100_000;
const ARGUMENTS_NOTE = "\n\n[$ARGUMENTS, $1 and so on stand for what the user asked it for.]";
const STANDARD_NAME = /^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/;

// Built once, as the tools themselves may be made for each turn.
const ReadInput = z.object({ name: z.string(), file: z.string().optional() });
const WriteInput = z.object({
  name: z
    .string()
    .refine((name) => STANDARD_NAME.test(name), "Use up to 64 of a-z, 0-9 and single hyphens")
    .describe("Like deploy-api"),
  description: z
    .string()
    .refine(fits(MAX_DESCRIPTION_LENGTH), `Write 1 to ${MAX_DESCRIPTION_LENGTH} characters`)
    .describe("When to use it"),
  body: z.string().refine(fits(MAX_BODY_LENGTH), `Write 1 to ${MAX_BODY_LENGTH} characters`),
  global: z.boolean().optional().describe("For all projects; needs approval"),
});

/**
 * `read_skill` and `write_skill`. One pair can serve every session, unless `otherFolders` is
 * passed: one session's folders, besides its `cwd` and ancestors, whose skills the model was told
 * of.
 */
export function skillTools(skills: Skills, otherFolders?: () => readonly string[]): Tool[] {
  return [readSkillTool(skills, otherFolders), writeSkillTool(skills)];
}

function readSkillTool(skills: Skills, otherFolders?: () => readonly string[]): Tool {
  return defineTool({
    name: "read_skill",
    description: "Load a skill's instructions, or one of its files.",
    permission: "safe",
    effects: "read",
    input: ReadInput,
    prepare: ({ name, file }, { cwd }) => ({
      async run() {
        const skill = pickSkill(await skills.find(cwd, otherFolders?.()), name);
        const text = file ? await readOtherFile(skills, skill, file) : await load(skills, skill);
        const cut =
          text.length > MAX_SHOWN_LENGTH ? `\n[Cut at ${MAX_SHOWN_LENGTH} characters]` : "";
        return { output: text.slice(0, MAX_SHOWN_LENGTH) + cut };
      },
    }),
  });
}

function pickSkill(found: FoundSkills, asked: string): Skill {
  // People call a command `/review`, also when its folder makes it `git:review`.
  const name = asked.replace(/^\//, "");
  const skill =
    found.skills.find((each) => each.name === name) ??
    found.skills.find((each) => each.name.endsWith(`:${name}`));
  if (skill) {
    return skill;
  }
  const broken = found.problems.find(
    ({ path }) => dirname(path).endsWith(`/${name}`) || path.endsWith(`/${name}.md`),
  );
  const names = found.skills.filter((each) => each.isOffered).map((each) => each.name);
  const message = broken
    ? `${broken.path} did not load. ${broken.cause}`
    : `There is no skill named ${name}. The skills are: ${names.join(", ") || "none"}.`;
  throw new NotFoundError("skill_not_found", message);
}

async function load(skills: Skills, { path }: Skill): Promise<string> {
  const { body, description } = await skills.read(path);
  if (isCommand(path)) {
    return (body || description) + (/\$(ARGUMENTS|\d)/.test(body) ? ARGUMENTS_NOTE : "");
  }
  const folder = dirname(path);
  const files = listFiles(folder).filter((file) => join(folder, file) !== path);
  const listing = `\n\n[Its other files, in ${realPathOf(folder)}, which read_skill gives as \`file\`: ${files.join(", ")}]`;
  return (body || description) + (files.length > 0 ? listing : "");
}

/** The shallowest files first. */
function listFiles(folder: string): string[] {
  const isShown = ({ name }: Dirent): boolean => !name.startsWith(".") && name !== "node_modules";
  const files: string[] = [];
  const subfolders = [""];
  for (let next = 0; next < Math.min(subfolders.length, MAX_FILES_LISTED); next++) {
    const subfolder = subfolders[next] ?? "";
    for (const entry of readdirSync(join(folder, subfolder), { withFileTypes: true })) {
      if (isShown(entry)) {
        (entry.isDirectory() ? subfolders : files).push(join(subfolder, entry.name));
      }
    }
  }
  return files.slice(0, MAX_FILES_LISTED);
}

async function readOtherFile(skills: Skills, skill: Skill, file: string): Promise<string> {
  const folder = realPathOf(dirname(skill.path));
  const path = realPathOf(resolve(folder, file));
  try {
    if (!isWithin(folder, path) || !existsSync(path)) {
      throw invalidSkill("The skill's folder has no such file.");
    }
    skills.checkUnprotected(folder, path);
    return await readText(path);
  } catch (error) {
    throw invalidSkill(`Cannot read ${file}. ${messageOf(error)}`);
  }
}

function writeSkillTool(skills: Skills): Tool {
  return defineTool({
    name: "write_skill",
    description: "Save a procedure worth reusing as a skill, or replace one.",
    permission: "edit",
    effects: "write",
    input: WriteInput,
    prepare: ({ name, description, body, global }, { cwd, permission }) => ({
      needsApproval:
        global && permission !== "full"
          ? "The skill would apply to every project, not only this folder."
          : undefined,
      async run() {
        const path = skills.placeFor(name, global ? "user" : "project", cwd);
        const before = await readText(path)
          .then(parseSkill)
          .catch(() => undefined);
        const text = await formatSkill({ ...before?.fields, name, description }, body);
        await replaceFile(path, text);
        return { output: `${before ? "Replaced" : "Saved"} ${path}.` };
      },
    }),
  });
}

function fits(maxLength: number): (text: string) => boolean {
  return (text) => text.trim() !== "" && text.length <= maxLength;
}

async function replaceFile(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const draft = join(dirname(path), `.${randomUUID()}.tmp`);
  try {
    await writeFile(draft, text, { flag: "wx", flush: true });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
