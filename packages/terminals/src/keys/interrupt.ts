import type { Sight } from "../observer.ts";
import { holdsOnly } from "./compose.ts";
import type { Keyboard } from "./keyboard.ts";

export function isAtWork({ state }: Sight): boolean {
  return state === "working" || state === "approval" || state === "question";
}

export function isAtRest({ state }: Sight): boolean {
  return state === "idle" || state === "draft";
}

/** Presses Esc once, if the task is still `isOurs`. Gives whether the agent then left it. */
export async function interrupt(
  keyboard: Keyboard,
  text: string,
  isOurs: (sight: Sight) => boolean,
): Promise<boolean> {
  const isOver = (sight: Sight): boolean => isAtRest(sight) || !isOurs(sight);
  const before = await keyboard.expect({ holds: () => true });
  if (isOver(before)) {
    return true;
  }
  await keyboard.press("Escape", { holds: (sight) => isAtWork(sight) && isOurs(sight) });

  // Stopped before any output, Claude Code logs nothing and puts the task back as a draft, which
  // blocks the next. It may look idle for a moment before it does.
  const after = await keyboard.lookUntil((sight) => sight.state === "draft" || !isOurs(sight));
  const isPutBack = (sight: Sight): boolean => holdsOnly(sight, text);
  if (after && isPutBack(after)) {
    await keyboard.press("C-c", { holds: isPutBack });
    await keyboard.lookUntil((sight) => !isPutBack(sight));
  }
  return !after || isOver(after);
}
