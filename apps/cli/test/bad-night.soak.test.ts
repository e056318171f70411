import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  MovableClock,
  needsProgram,
  scratchDir,
  shell,
  smallDisk,
  startPkwn,
  startVendor,
  startWebServer,
  VENDOR_NAMES,
} from "@pkwn/testkit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { clientOf } from "./daemon-api.ts";

const SEED = Number(process.env.BAD_NIGHT_SEED ?? 1);
const SESSIONS = 10;
const STEPS = 30;
const MINUTE = 60_000;

const FAULTS = {
  overload: { reply: { fail: "overloaded" }, forMs: 4 * MINUTE },
  serverError: { reply: { fail: "server_error" }, forMs: 10_000 },
  lostNetwork: { reply: { text: "Lost", cut: "headers" }, forMs: 2 * MINUTE },
  bare429: { reply: { raw: { status: 429, body: '{"error":{"message":"Slow"}}' } }, forMs: MINUTE },
  cutStream: { reply: { text: "Half of it", cut: "text" } },
  endedEarly: { reply: { text: "Half of it", truncate: "text" } },
  empty: { reply: {} },
  cutOff: { reply: { text: "As I was", stop: "max_tokens" } },
};

/** Three sessions meet something that does not pass, at step 20. */
const LASTING = [
  { code: "overloaded", reply: () => ({ fail: "overloaded" }) },
  { code: "empty_reply", reply: () => ({}) },
  { code: "stuck_in_loop", reply: () => ({ toolCalls: [shell("false")] }) },
];

const plannedFaults = fc.array(
  fc.record({ step: fc.nat(STEPS), name: fc.constantFrom(...Object.keys(FAULTS)) }),
  { minLength: 4, maxLength: 6 },
);

/** Each step appends its number to `ran`. The model reads from the history how far it has come. */
function nightModel(plans, clock, onStep) {
  return ({ messages }) => {
    const plan = plans[Number(messages[0].text.match(/\d+/)[0])];
    const calls = messages.flatMap(({ toolCalls = [] }) => toolCalls);
    const step = calls.filter(({ input }) => input.command.startsWith("echo")).length;
    if (step === 20 && plan.lasting) {
      return plan.lasting.reply();
    }
    const fault = plan.faults.find((each) => each.step === step && !each.isOver);
    if (fault) {
      const { reply, forMs = 0 } = FAULTS[fault.name];
      fault.untilMs ??= clock.passedMs + forMs;
      fault.isOver = clock.passedMs >= fault.untilMs;
      return reply;
    }
    onStep();
    return step < STEPS ? { toolCalls: [shell(`echo ${step} >> ran`)] } : "All done.";
  };
}

function stepsRun({ cwd }) {
  const path = join(cwd, "ran");
  return existsSync(path) ? readFileSync(path, "utf8").trim().split("\n").map(Number) : [];
}

test(`a bad night ends every session truthfully, and runs nothing twice (seed ${SEED})`, {
  timeout: 5 * MINUTE,
}, async (context) => {
  needsProgram(context, "bwrap");
  const disk = await smallDisk(context, 128);
  const clock = new MovableClock();
  const faults = await fc.sample(fc.noBias(plannedFaults), { seed: SEED, numRuns: SESSIONS });
  const plans = faults.map((each, index) => ({ faults: each, lasting: LASTING[index] }));
  let steps = 0;
  const respond = nightModel(plans, clock, () => steps++);
  const vendors = await Promise.all(
    VENDOR_NAMES.map((name) => startVendor(name, { respond, records: false })),
  );
  const pkwn = await startPkwn({ vendors, env: clock.env, userHome: disk.dir });
  const client = clientOf(pkwn);
  const webhook = await startWebServer((response) => response.end());
  await pkwn.api("/v1/subscriptions", { json: { target: { kind: "webhook", url: webhook.url } } });

  const sessions = await Promise.all(
    plans.map((_, index) =>
      client.sessions.create({ backend: VENDOR_NAMES[index % 4], cwd: scratchDir() }),
    ),
  );
  const results = [];
  function follow(index, receipt) {
    results[index] = undefined;
    void client.turns.result(receipt.sessionId, receipt.turnId).then((result) => {
      results[index] = result;
    });
  }
  for (const [index, { id }] of sessions.entries()) {
    follow(index, await client.turns.enqueue(id, { text: `Do job ${index}.` }));
  }

  /** Time moves on only while no session works, so that no command runs into its limit. */
  async function runUntil(isOver) {
    while (!isOver() && results.includes(undefined)) {
      const { data } = await client.sessions.list();
      if (
        data.every(({ status, waitingFor }) => status === "idle" || waitingFor?.reason === "outage")
      ) {
        clock.advance(pkwn, 30_000);
      }
      await sleep(40);
    }
  }

  await runUntil(() => steps > 50);
  clock.jump(pkwn, 8 * 60 * MINUTE);
  await runUntil(() => steps > 150);
  disk.fill();
  await runUntil(() => results.some((result) => result?.error?.code === "storage_full"));
  disk.free();
  await runUntil(() => false);

  const told = () => webhook.requests.map(({ body }) => JSON.parse(body));
  const expectTold = ({ turnId, outcome }) =>
    expect
      .poll(() => told().find(({ id }) => id === turnId)?.type)
      .toBe(`dev.pkwn.turn.${outcome}`);
  const hitByDisk = [...results.entries()].filter(
    ([, { error }]) => error?.code === "storage_full",
  );
  expect(hitByDisk.length).toBeGreaterThan(0);
  for (const [index, result] of hitByDisk) {
    await expectTold(result);
    follow(index, await client.turns.enqueueResume(result.sessionId));
  }
  await runUntil(() => false);

  expect(vendors.flatMap(({ rejections }) => rejections)).toEqual([]);
  for (const [index, result] of results.entries()) {
    const { lasting } = plans[index];
    expect(result.error?.code ?? result.text.endsWith("All done.")).toBe(lasting?.code ?? true);
    expect(result.outcome).toBe(lasting ? "error" : "done");
    await expectTold(result);

    // The full disk can stop a step before it runs, and its result then says so.
    const ran = stepsRun(sessions[index]);
    const mayLack = hitByDisk.some(([hit]) => hit === index) ? 1 : 0;
    expect(ran).toEqual([...new Set(ran)].sort((a, b) => a - b));
    expect(ran.length).toBeGreaterThanOrEqual((lasting ? 20 : STEPS) - mayLack);
  }
  expect(clock.passedMs).toBeGreaterThanOrEqual(30 * MINUTE);
});
