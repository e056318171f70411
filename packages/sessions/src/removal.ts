import { isoTime, type PruneSessionsBody } from "@pkwn/protocol";
import { sessionNotFound } from "./lookup.ts";
import type { Host } from "./options.ts";
import type { Runner } from "./runner.ts";
import { cancelled } from "./stop-cause.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

/** The sessions that match, with their children. A family with any work left is spared whole. */
export function prunableSessions(
  { store, clock }: Host,
  { origin, olderThanDays = 0 }: PruneSessionsBody,
): string[] {
  const cutOff = isoTime(Math.max(clock.now() - olderThanDays * DAY_MS, 0));
  const busy = new Set(store.turns.sessionsWithWork());
  const families = store.sessions
    .unusedSince(cutOff, origin)
    .map((id) => store.sessions.family(id))
    .filter((family) => !family.some((id) => busy.has(id)));
  return [...new Set(families.flat())];
}

export function removeSessions(
  { store, journal, snapshots }: Host,
  runner: Runner,
  ids: readonly string[],
): Promise<void> {
  return runner.holding(ids, async () => {
    for (const id of ids) {
      runner.current(id)?.stop(cancelled());
    }
    await Promise.all(ids.map((id) => runner.finished(id)));
    store.deleteSessions(ids);
    for (const id of ids) {
      runner.abandon(id, sessionNotFound(id));
      journal.dismiss(id);
      await snapshots?.forget(id);
    }
  });
}
