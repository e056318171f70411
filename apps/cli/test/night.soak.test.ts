import { globSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ConflictError } from "@pkwn/protocol";
import {
  git,
  MovableClock,
  needsProgram,
  scratchRepo,
  startPkwn,
  startVendor,
  writeFiles,
} from "@pkwn/testkit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { clientOf } from "./daemon-api.ts";
import { CHECK_SCRIPT, KINDS, nightReply } from "./night-model.ts";

const SEED = Number(process.env.NIGHT_TEST_SEED ?? 1);
const KILLS = Number(process.env.NIGHT_TEST_KILLS ?? 6);
const TASKS = process.env.NIGHT_TEST_KILLS ? 30 : 8;
const MINUTE = 60_000;
const LONGEST_DELAY_MS = 400;

const STATES = ["queued", "working", "checking", "needs_input", "ready", "landing"];
/** A short night takes the first few. Those that conflict or clash come in pairs in one repository. */
const JOBS = [
  ...["plain", "child", "conflicts", "conflicts", "failsFirst", "asks", "hopeless", "revised"],
  ...["clashes", "clashes", "givesUp", "idle", "plain", "child", "child"],
];
const UNCOMMITTED = {
  "README.md": "Edited, not committed\n",
  "draft.txt": "Untracked\n",
  ".env": "A=1\n",
};

function ownersRepository() {
  const repository = scratchRepo({
    ".pkwn/project.json": JSON.stringify({ check: "sh check.sh" }),
    ".gitignore": ".env\n",
    "check.sh": CHECK_SCRIPT,
    "README.md": "A project\n",
    "work/list": "job 0\n",
  });
  git(repository, "config", "user.name", "Owner");
  git(repository, "config", "user.email", "owner@example.com");
  writeFiles(repository, UNCOMMITTED);
  return repository;
}

/** The vendor is down for a while at one request, and out of quota at a later one. */
function withFaults(clock, faults) {
  let requests = 0;
  return (request) => {
    requests += 1;
    const fault = faults.find(
      ({ atRequest, endsAtMs = Infinity }) => requests >= atRequest && clock.passedMs < endsAtMs,
    );
    if (!fault) {
      return nightReply(request);
    }
    fault.endsAtMs ??= clock.passedMs + fault.forMs;
    return { fail: fault.fail };
  };
}

/** Answers questions and lands what is ready. */
async function actAsOwner(client, tasks) {
  for (const { id, status, question, commit, error } of tasks) {
    try {
      if (question) {
        await client.tasks.reply(id, { text: "Blue" });
      } else if (status === "ready") {
        expect(error).toBeNull();
        await client.tasks.land(id, { commit }, { wait: false });
      }
    } catch (refusal) {
      if (!(refusal instanceof ConflictError)) {
        throw refusal;
      }
      expect(["parent_not_landed", "not_ready", "commit_changed"]).toContain(refusal.code);
    }
  }
}

/** Time moves on only while nothing runs, so that no command or check meets its limit. */
async function isAllWaiting(client, tasks) {
  const atWork = tasks.filter(({ status }) => ["working", "checking", "landing"].includes(status));
  const { data } = await client.sessions.list({ status: "waiting" });
  const held = data.filter(({ waitingFor }) => waitingFor?.reason === "outage");
  const isHeld =
    held.length > 0 || tasks.some(({ waitingFor }) => ["quota", "outage"].includes(waitingFor));
  return isHeld && held.length >= atWork.length;
}

function processesIn(folder) {
  return readdirSync("/proc")
    .filter((pid) => /^\d+$/.test(pid))
    .flatMap((pid) => {
      try {
        const place = readlinkSync(`/proc/${pid}/cwd`);
        return place.startsWith(folder) ? [readFileSync(`/proc/${pid}/cmdline`, "utf8")] : [];
      } catch {
        // It has ended, or is another user's.
        return [];
      }
    });
}

function expectSoundRepository(repository, jobs) {
  const subjects = git(repository, "log", "--format=%s", "main").trim().split("\n");
  const landed = jobs.filter(({ kind }) => KINDS[kind].ends === "landed");
  expect(subjects.toSorted()).toEqual([...landed.map(({ prompt }) => prompt), "Start"].sort());
  for (const commit of git(repository, "rev-list", "main").trim().split("\n")) {
    const work = git(repository, "grep", "-h", "", commit, "--", "work");
    expect(work).not.toMatch(/BROKEN|SLOPPY|<<<<<<<|LIT.*LIT/s);
  }
  const list = readFileSync(join(repository, "work/list"), "utf8");
  for (const { number, kind } of landed) {
    expect(readFileSync(join(repository, `work/job-${number}`), "utf8")).toMatch(/^done/);
    expect(list.includes(`job ${number}\n`)).toBe(kind === "conflicts");
  }
  git(repository, "fsck", "--full", "--strict");
  expect(globSync(".git/**/*.lock", { cwd: repository })).toEqual([]);
  expect(git(repository, "status", "--porcelain")).toBe(" M README.md\n?? draft.txt\n");
  for (const [path, text] of Object.entries(UNCOMMITTED)) {
    expect(readFileSync(join(repository, path), "utf8")).toBe(text);
  }
}

test(`${TASKS} tasks end rightly through ${KILLS} kills, an outage and a spent quota (seed ${SEED})`, {
  timeout: 6 * MINUTE + TASKS * 20_000 + KILLS * 10_000,
}, async (context) => {
  needsProgram(context, "bwrap");
  const delays = await fc.sample(fc.noBias(fc.nat(LONGEST_DELAY_MS)), {
    seed: SEED,
    numRuns: KILLS + 100,
  });
  const clock = new MovableClock();
  const faults = [
    { fail: "overloaded", atRequest: TASKS, forMs: 10 * MINUTE },
    { fail: "quota", atRequest: 3 * TASKS, forMs: 40 * MINUTE },
  ];
  const vendor = await startVendor("claude", {
    respond: withFaults(clock, faults),
    records: false,
  });
  const pkwn = await startPkwn({ vendors: [vendor], env: clock.env });

  const client = clientOf(pkwn);

  const repositories = [ownersRepository(), ownersRepository()];
  const jobs = [];
  for (let index = 0; index < TASKS; index++) {
    const kind = JOBS[index % JOBS.length];
    const job = { kind, number: index + 1, prompt: `Job ${index + 1}: ${kind}` };
    const cwd = repositories[index < TASKS / 2 ? 0 : 1];
    const after = kind === "child" ? [jobs.at(-1).id] : [];
    const { id } = await client.tasks.create({ cwd, prompt: job.prompt, backend: "claude", after });
    jobs.push({ ...job, id, cwd });
  }

  const killsByState = Object.fromEntries(STATES.map((state) => [state, 0]));
  let kills = 0;
  async function killDaemon() {
    const { data } = await client.tasks.list();
    await pkwn.restartDaemon("SIGKILL");
    kills += 1;
    for (const state of STATES.filter((each) => data.some(({ status }) => status === each))) {
      killsByState[state] += 1;
    }
  }

  let tasks = [];
  let log = "";
  // This runs before the home is removed.
  context.onTestFinished(() => {
    log = readFileSync(join(pkwn.home, "daemon.log"), "utf8").slice(-4000);
  });
  context.onTestFailed(() => {
    const states = tasks.map(({ title, status, activity, error }) => [
      title,
      status,
      activity ?? error?.message,
    ]);
    console.error(killsByState, states, log);
  });
  while (true) {
    tasks = (await client.tasks.list()).data;
    const open = tasks.filter(({ status }) => STATES.includes(status));
    if (open.length === 0) {
      break;
    }
    expect(open.filter(({ waitingFor }) => waitingFor === "decision")).toEqual([]);
    if (open.some(({ status }) => killsByState[status] === 0)) {
      await killDaemon();
      continue;
    }
    if (await isAllWaiting(client, tasks)) {
      clock.advance(pkwn, 2 * MINUTE);
    }
    // The kills are spread over the night, and the last landing waits until all are made.
    const killsDue = (KILLS * (TASKS - open.length + 1)) / TASKS;
    if (open.length > 1 || kills >= KILLS) {
      await actAsOwner(client, open);
    }
    if (kills < killsDue) {
      await sleep(delays[kills]);
      await killDaemon();
    }
    await sleep(40);
  }

  const endings = tasks
    .toReversed()
    .map(({ title, status, error }) => [title, error?.code ?? status]);
  expect(endings).toEqual(jobs.map(({ prompt, kind }) => [prompt, KINDS[kind].ends]));
  for (const repository of repositories) {
    expectSoundRepository(
      repository,
      jobs.filter(({ cwd }) => cwd === repository),
    );
  }
  const { HOME } = pkwn.env;
  await expect.poll(() => globSync(".local/share/**/check.sh", { cwd: HOME })).toEqual([]);
  await expect.poll(() => processesIn(join(HOME, ".local"))).toEqual([]);
  // The sandbox's proxy lives as long as its daemon. That of a killed one would still be here.
  await pkwn.killDaemon("SIGTERM");
  await expect.poll(() => processesIn(HOME)).toEqual([]);
  expect(vendor.rejections).toEqual([]);
  expect(faults.filter(({ endsAtMs }) => !(endsAtMs <= clock.passedMs))).toEqual([]);
  expect(Math.min(...Object.values(killsByState))).toBeGreaterThan(0);
  expect(kills).toBeGreaterThanOrEqual(KILLS);
  await context.annotate(
    `${kills} kills, with a task in each state: ${JSON.stringify(killsByState)}`,
  );
});
