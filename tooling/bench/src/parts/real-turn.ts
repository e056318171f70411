import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { claude } from "../contenders/claude.ts";
import { codex } from "../contenders/codex.ts";
import type { CodingAgent, Contender, Session } from "../contenders/contender.ts";
import { opencode } from "../contenders/opencode.ts";
import { pi } from "../contenders/pi.ts";
import { type Daemon, Pkwn } from "../contenders/pkwn.ts";
import type { Lab } from "../lab.ts";
import type { Program } from "../program.ts";
import { fillRepository, git } from "../repository.ts";
import { inTurns, median, medianTimeMs, repeat, timeMs } from "../sampling.ts";
import { OUTSIDE_FILE, REAL_TURN, TEXT_TURN } from "../script.ts";
import { limit, type Row, ratio } from "../table.ts";
import { doTask } from "./agents.ts";

const FILES = 8000;
const HUGE_FILES = 80_000;
const TURNS_PER_ROUND = 7;
/** For the peers and the folders in which a turn takes seconds. */
const SLOW_TURNS_PER_ROUND = 3;
const COMMANDS = 20;

let nextFile = 1;

/** Each turn has files of its own, so that every write is a change. */
function doRealTurn(session: Session): Promise<void> {
  const firstFile = nextFile;
  nextFile = (nextFile + REAL_TURN.reads) % (FILES - REAL_TURN.reads);
  return doTask(session, { ...REAL_TURN, firstFile });
}

/** Fails unless the commands since the last call were confined exactly if they should have been. */
function checkConfinement(lab: Lab, isSandboxed: boolean): void {
  const path = join(lab.cwd, "..", OUTSIDE_FILE);
  if (existsSync(path) === isSandboxed) {
    throw new Error(`The commands ran ${isSandboxed ? "without" : "in"} a sandbox.`);
  }
  rmSync(path, { force: true });
}

/** Fails unless undo takes back all that a turn has written. */
async function checkUndo(daemon: Daemon, cwd: string): Promise<void> {
  const session = await daemon.openSession({ cwd });
  const before = git(cwd, ["diff", "--name-only"]);
  await doRealTurn(session);
  await daemon.api(`/v1/sessions/${session.id}/undo`, {});
  if (git(cwd, ["diff", "--name-only"]) !== before) {
    throw new Error("Undo did not take the turn back.");
  }
}

interface Entrant {
  contender: Contender<CodingAgent>;
  isSandboxed: boolean;
}

interface Cost {
  ms: number;
  cpuMs: number;
}

type NamedCost = Cost & { name: string };

/** Of later turns in one session. The agents take turns, so that a passing load falls on all alike. */
async function costsInRound(
  lab: Lab,
  entrants: Record<string, Entrant>,
  turns: number,
): Promise<NamedCost[]> {
  await using agents = new AsyncDisposableStack();
  const running: (Entrant & { name: string; program: Program; session: Session })[] = [];
  for (const [name, entrant] of Object.entries(entrants)) {
    const agent = agents.use(await entrant.contender.start());
    running.push({ ...entrant, name, program: agent.program, session: await agent.openSession() });
  }

  const costs: NamedCost[] = [];
  for (let turn = 0; turn <= turns; turn++) {
    for (const { name, program, session, isSandboxed } of running) {
      const cpuBefore = program.cpuMs();
      const ms = await timeMs(() => doRealTurn(session));
      costs.push({ name, ms, cpuMs: program.cpuMs() - cpuBefore });
      checkConfinement(lab, isSandboxed);
    }
  }
  return costs.slice(running.length);
}

/** Each round starts the agents again, as one long session would outgrow the model's window. */
async function costOfTurns<Name extends string>(
  lab: Lab,
  entrants: Record<Name, Entrant>,
  turnsPerRound: number,
): Promise<Record<Name, Cost>> {
  await fillRepository(lab.cwd, FILES);
  const rounds = await repeat(lab.settings.rounds, () =>
    costsInRound(lab, entrants, turnsPerRound),
  );
  const medians = Object.keys(entrants).map((name) => {
    const costs = rounds.flat().filter((cost) => cost.name === name);
    return [
      name,
      { ms: median(costs.map(({ ms }) => ms)), cpuMs: median(costs.map(({ cpuMs }) => cpuMs)) },
    ];
  });
  return Object.fromEntries(medians);
}

export async function realTurn(lab: Lab): Promise<Row[]> {
  const entrants = {
    pi: { contender: pi(lab), isSandboxed: false },
    pkwn: { contender: new Pkwn(lab), isSandboxed: true },
  };
  const costs = await costOfTurns(lab, entrants, TURNS_PER_ROUND);
  return [
    ratio({
      work: "The real turn: 8 reads, 6 writes and 6 commands among 8,000 files",
      unit: "ms",
      value: costs.pkwn.ms,
      beside: { name: "pi, with no sandbox or undo", value: costs.pi.ms },
      max: 1,
    }),
    ratio({
      work: "Its CPU time",
      unit: "ms",
      value: costs.pkwn.cpuMs,
      beside: { name: "pi", value: costs.pi.cpuMs },
    }),
  ];
}

export async function realTurnOfPeers(lab: Lab): Promise<Row[]> {
  const entrants = {
    opencode: { contender: opencode(lab), isSandboxed: false },
    claude: { contender: claude(lab), isSandboxed: true },
    codex: { contender: codex(lab), isSandboxed: true },
    pkwn: { contender: new Pkwn(lab), isSandboxed: true },
  };
  const costs = await costOfTurns(lab, entrants, SLOW_TURNS_PER_ROUND);
  return (["claude", "codex", "opencode"] as const).map((name) => {
    const { isSandboxed } = entrants[name];
    return ratio({
      work: `The real turn, beside ${name} with ${isSandboxed ? "its" : "no"} sandbox`,
      unit: "ms",
      value: costs.pkwn.ms,
      beside: { name, value: costs[name].ms },
      max: isSandboxed ? 1 / 2 : undefined,
    });
  });
}

/** From the opening of a session to the end of its first turn. */
function firstTurnMs(agent: CodingAgent): Promise<number> {
  return timeMs(async () => doRealTurn(await agent.openSession()));
}

async function afterStartMs(contender: Contender<CodingAgent>): Promise<number> {
  await using agent = await contender.start();
  return await firstTurnMs(agent);
}

export async function firstTurn(lab: Lab): Promise<Row[]> {
  const otherFolder = join(lab.cwd, "../other");
  await Promise.all([fillRepository(lab.cwd, FILES), fillRepository(otherFolder, 1000)]);
  let pkwn = new Pkwn(lab);
  const measures = {
    pi: () => afterStartMs(pi(lab)),
    async newFolder(): Promise<number> {
      pkwn = new Pkwn(lab);
      await using daemon = await pkwn.start();
      const session = await daemon.openSession({ cwd: otherFolder });
      await doTask(session, { ...REAL_TURN, firstFile: nextFile % 1000 });
      return await firstTurnMs(daemon);
    },
    restart: () => afterStartMs(pkwn),
  };
  const rounds = lab.settings.rounds * SLOW_TURNS_PER_ROUND;
  const times = await inTurns(rounds, measures, (measure) => measure());
  const shared = { unit: "ms", beside: { name: "pi's first turn", value: times.pi }, max: 2 };
  return [
    ratio({ ...shared, work: "The real turn in a new folder", value: times.newFolder }),
    ratio({ ...shared, work: "The real turn after a restart", value: times.restart }),
  ];
}

export async function sandboxedCommand(lab: Lab): Promise<Row[]> {
  await fillRepository(lab.cwd, FILES);
  await using daemon = await new Pkwn(lab).start();
  const sessions = {
    edit: await daemon.openSession({ permission: "edit" }),
    full: await daemon.openSession({ permission: "full" }),
  };
  async function commandMs(session: Session): Promise<number> {
    const ms = await timeMs(() => doTask(session, { ...TEXT_TURN, commands: COMMANDS }));
    checkConfinement(lab, session === sessions.edit);
    return ms / COMMANDS;
  }
  await inTurns(1, sessions, commandMs);
  const { edit, full } = await inTurns(lab.settings.rounds * TURNS_PER_ROUND, sessions, commandMs);
  return [
    limit({
      work: "What the sandbox adds to a command",
      unit: "ms",
      value: edit - full,
      beside: { name: "a step in `full`", value: full },
      max: 10,
    }),
  ];
}

export async function hugeFolder(lab: Lab): Promise<Row[]> {
  const huge = join(lab.cwd, "../huge");
  await Promise.all([fillRepository(huge, HUGE_FILES, 1), fillRepository(lab.cwd, FILES, 1)]);
  await using daemon = await new Pkwn(lab).start();
  const sessions = {
    usual: await daemon.openSession(),
    huge: await daemon.openSession({ cwd: huge }),
  };
  const turnMs = (session: Session): Promise<number> => timeMs(() => doRealTurn(session));
  await inTurns(1, sessions, turnMs);
  const times = await inTurns(lab.settings.rounds * SLOW_TURNS_PER_ROUND, sessions, turnMs);
  const statusMs = await medianTimeMs(TURNS_PER_ROUND, async () => git(huge, ["status"]));
  await checkUndo(daemon, huge);
  return [
    ratio({
      work: "What 80,000 files add to the real turn",
      unit: "ms",
      value: times.huge - times.usual,
      beside: { name: "`git status`", value: statusMs },
      max: 2,
    }),
  ];
}
