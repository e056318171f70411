import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { isoTime, PkwnError } from "@pkwn/protocol";
import { parseJson } from "@pkwn/protocol/internal";
import { z } from "zod";
import { SavedState, STATE_VERSION } from "./schema.ts";

const FromNewerRelease = z.object({ version: z.number().gt(STATE_VERSION) });

export interface LoadedState {
  saved: SavedState;
  /** Where a file that could not be understood was copied to. */
  damagedCopy?: string;
}

export function loadState(path: string, nowMs: number): LoadedState {
  const empty: SavedState = { version: STATE_VERSION, chats: {}, bots: {} };
  if (!existsSync(path)) {
    return { saved: empty };
  }
  const written = parseJson(new TextDecoder().decode(readFileSync(path)));
  if (FromNewerRelease.safeParse(written).success) {
    throw new PkwnError(
      "state_too_new",
      `${path} was written by a newer pkwn. Upgrade pkwn, or move the file away.`,
    );
  }
  const parsed = SavedState.safeParse(written);
  if (parsed.success) {
    return { saved: parsed.data };
  }
  // The original stays until the write that also stores the warnings about it.
  const damagedCopy = `${path}.damaged-${isoTime(nowMs).replaceAll(":", "")}`;
  copyFileSync(path, damagedCopy);
  return { saved: empty, damagedCopy };
}
