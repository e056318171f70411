import { join } from "node:path";
import type { Session } from "@pkwn/protocol";
import { expandPath } from "@pkwn/protocol/internal";
import type { Equipment } from "@pkwn/sessions";
import type { Skills } from "@pkwn/skills";
import type { Basics } from "./services.ts";

export interface SkillShelf {
  skills: Skills;
  equip(session: Session): Promise<Equipment>;
}

export async function openSkills({ config, env, toolbox }: Basics): Promise<SkillShelf> {
  const { describeSkills, Skills, skillTools } = await import("@pkwn/skills");
  const skills = new Skills({
    userFolder: join(config.home, "skills"),
    userHome: expandPath("~", env),
    protectedPaths: (await toolbox()).setting.protectedPaths,
  });
  const tools = skillTools(skills);
  const told = new Set<string>();

  async function equip({ cwd, lastSeq }: Session): Promise<Equipment> {
    const found = await skills.find(cwd);
    // A broken skill is named in a session's first turn, and in the first turn after it broke.
    const messages = found.problems
      .map(({ path, cause }) => `The skill ${path} did not load. ${cause}`)
      .filter((message) => lastSeq === 0 || !told.has(message));
    for (const message of messages) {
      told.add(message);
    }
    const notices = messages.map((message) => ({ code: "skill_broken", message }));
    return { system: describeSkills(found.skills), tools, notices };
  }

  return { skills, equip };
}
