import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { HandedSkill, InputError, messageOf, validate } from "@pkwn/protocol";
import { parseJson } from "@pkwn/protocol/internal";
import { parseSkill } from "@pkwn/skills";

/** The value of `--skills-json`: each item is a skill, or the path of one. */
export async function readHandedSkills(json: string): Promise<HandedSkill[]> {
  const items = parseJson(json);
  if (!Array.isArray(items)) {
    throw new InputError(
      "invalid_request",
      `Bad --skills-json. Give a list, as in '["./skills/review", {"name": "style", "description": "How to write", "body": "Be brief."}]'.`,
    );
  }
  const skills = items.map(async (item: unknown, index) => {
    const skill = typeof item === "string" ? await readSkill(resolve(item)) : item;
    return validate(HandedSkill, skill, `Bad --skills-json, item ${index + 1}`);
  });
  return Promise.all(skills);
}

async function readSkill(path: string): Promise<unknown> {
  try {
    const file = statSync(path).isDirectory() ? join(path, "SKILL.md") : path;
    const text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
    const { name = basename(dirname(file)), description, body } = await parseSkill(text);
    return { name, description, body };
  } catch (cause) {
    throw new InputError("invalid_skill", `Cannot read the skill ${path}: ${messageOf(cause)}`, {
      cause,
    });
  }
}
