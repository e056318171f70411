import { basename } from "node:path";
import type { CreateSessionBody, Session, SessionSettings } from "@pkwn/protocol";
import { realPathOf } from "@pkwn/protocol/internal";

/** Who does the work. With neither a backend nor an agent, nothing is chosen yet. */
export type Target = Pick<SessionSettings, "backend" | "agent" | "model">;

/** The active session's settings, or those that the first message will create one with. */
export type Settings = Target &
  Pick<SessionSettings, "cwd" | "permission" | "effort" | "mockAssetMode"> &
  Pick<CreateSessionBody, "fallback" | "followLinks">;

/** Links are followed in a folder that the user has just named, and in no other. */
export type Folder = Pick<Settings, "cwd" | "followLinks">;

export const NO_TARGET: Target = { backend: undefined, agent: undefined, model: undefined };

export function defaultSettings({ cwd, followLinks }: Folder): Settings {
  return { cwd, followLinks, permission: "edit", mockAssetMode: false };
}

/** A folder of this machine, as it is now. */
export function pinnedFolder(path: string): Folder {
  return { cwd: realPathOf(path), followLinks: false };
}

export function settingsOf(session: Session): Settings {
  const { backend, agent, model, cwd, permission, effort, mockAssetMode, fallback } = session;
  const folder = { cwd, followLinks: false };
  return { backend, agent, model, ...folder, permission, effort, mockAssetMode, fallback };
}

export function folderName(cwd: string): string {
  return basename(cwd) || cwd;
}
