import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UnreachableError } from "@pkwn/client";
import { ofType, scratchDir, shell, startPkwn, startVendor } from "@pkwn/testkit";
import Database from "better-sqlite3";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { clientOf, longSleep, storedEvents } from "./daemon-api.ts";

const KILLS = Number(process.env.CRASH_TEST_KILLS ?? 20);
const SEED = Number(process.env.CRASH_TEST_SEED ?? 1);

const VENDORS = ["claude", "codex", "gemini"];
const STEPS = 2;
/** A delta, the usage, and three calls with their results. */
const FEWEST_EVENTS_PER_STEP = 8;

// A moment is counted in events, so the kills fall across whole turns on a machine of any speed.
const plannedKill = fc.record({
  afterEvents: fc.nat(VENDORS.length * STEPS * FEWEST_EVENTS_PER_STEP),
  thenMs: fc.nat(20),
  resumes: fc.boolean(),
});

/** Every shell call writes a number of its own to `ran`, and starts a process that would stay. */
function busyModel(sleeper) {
  let calls = 0;
  const mark = () => `echo ${++calls} >> ran`;
  return ({ step, tools }) => {
    if (step >= STEPS || tools.length === 0) {
      return "Finished.";
    }
    return {
      reasoning: "There is more to do.",
      text: "Working on the next part of it.",
      toolCalls: [
        shell(`${mark()}; ${sleeper.command} >/dev/null 2>&1 & sleep 0.05`),
        { name: "write_file", input: { path: "notes.txt", content: `After ${calls} calls` } },
        shell(mark()),
      ],
      deltaDelayMs: 3,
    };
  };
}

function respondWith(vendors, responder) {
  for (const vendor of vendors) {
    vendor.respondWith(responder);
  }
}

/** Starts a turn in each session, and kills the daemon under them. Gives what each client saw. */
async function workUntilKilled(pkwn, client, sessions, { afterEvents, thenMs }) {
  const due = Promise.withResolvers();
  let remaining = afterEvents;

  async function watch(receipt) {
    const seen = [];
    try {
      for await (const event of client.events.followTurn(receipt, { reconnectMs: 0 })) {
        seen.push(event);
        if (--remaining <= 0) {
          due.resolve();
        }
      }
    } catch (error) {
      expect(error).toBeInstanceOf(UnreachableError);
    }
    return { receipt, seen };
  }

  const receipts = await Promise.all(
    sessions.map(({ id }) => client.turns.enqueue(id, { text: "Work." })),
  );
  const watching = Promise.all(receipts.map(watch));
  await Promise.race([due.promise, watching]);
  await sleep(thenMs);
  await pkwn.killDaemon("SIGKILL");
  return watching;
}

async function expectNothingLost(client, { receipt, seen }) {
  const { outcome } = await client.turns.result(receipt.sessionId, receipt.turnId);
  expect(outcome).toBeOneOf(["interrupted", "done"]);
  const stored = await client.events.list(receipt.sessionId, { after: receipt.afterSeq });
  expect(stored.slice(0, seen.length)).toEqual(seen);
  const { status } = await client.sessions.get(receipt.sessionId);
  expect(status).toBe(outcome === "done" ? "idle" : "interrupted");
  return status;
}

function expectSoundDatabase(pkwn) {
  const database = new Database(join(pkwn.home, "sessions.db"), { readonly: true });
  const verdict = database.pragma("integrity_check", { simple: true });
  database.close();
  expect(verdict).toBe("ok");
}

async function expectWholeLog(client, { id, cwd }) {
  const events = await storedEvents(client, id);
  const all = (type, field) => ofType(events, type).map((event) => event[field]);
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect(all("turn_ended", "turnId")).toEqual(all("turn_started", "turnId"));
  expect(all("tool_result", "id").sort()).toEqual(all("tool_call", "id").sort());

  const ran = readFileSync(join(cwd, "ran"), "utf8").trim().split("\n");
  expect(ran).toEqual([...new Set(ran)]);
  const markOf = ({ input }) => input.command?.match(/\d+/)[0] ?? [];
  const calls = ofType(events, "tool_call");
  const succeeded = new Set(ofType(events, "tool_result").flatMap((r) => (r.isError ? [] : r.id)));
  // Nothing ran without being logged, and nothing logged as done failed to run.
  expect(calls.flatMap(markOf)).toEqual(expect.arrayContaining(ran));
  expect(ran).toEqual(
    expect.arrayContaining(calls.filter((call) => succeeded.has(call.id)).flatMap(markOf)),
  );
}

test(`${KILLS} kills in mid-turn lose nothing and repeat nothing (seed ${SEED})`, {
  timeout: KILLS * 20_000,
}, async () => {
  const sleeper = longSleep();
  const busy = busyModel(sleeper);
  const vendors = await Promise.all(VENDORS.map((name) => startVendor(name, { records: false })));
  const folders = VENDORS.map(() => scratchDir());
  const pkwn = await startPkwn({ vendors });
  const client = clientOf(pkwn);
  const sessions = await Promise.all(
    VENDORS.map((backend, index) =>
      client.sessions.create({ backend, cwd: folders[index], permission: "full" }),
    ),
  );

  let interruptions = 0;
  for (const kill of await fc.sample(fc.noBias(plannedKill), { seed: SEED, numRuns: KILLS })) {
    respondWith(vendors, busy);
    const turns = await workUntilKilled(pkwn, client, sessions, kill);
    await pkwn.startDaemon();

    const statuses = await Promise.all(turns.map((turn) => expectNothingLost(client, turn)));
    interruptions += statuses.filter((status) => status === "interrupted").length;
    await expect.poll(sleeper.survivors).toEqual([]);
    expectSoundDatabase(pkwn);

    respondWith(vendors, () => "Wrapping up.");
    const results = await Promise.all(
      sessions.map(({ id }, index) =>
        kill.resumes && statuses[index] === "interrupted"
          ? client.turns.resume(id)
          : client.turns.send(id, { text: "Wrap up." }),
      ),
    );
    expect(vendors.flatMap(({ rejections }) => rejections)).toEqual([]);
    expect(results.map(({ outcome }) => outcome)).toEqual(["done", "done", "done"]);
  }

  for (const session of sessions) {
    await expectWholeLog(client, session);
  }
  expect(interruptions).toBeGreaterThanOrEqual(KILLS);
});
