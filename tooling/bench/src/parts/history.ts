import type { CodingAgent, Contender } from "../contenders/contender.ts";
import { pi } from "../contenders/pi.ts";
import { Daemon, finishPutOffWork, Pkwn } from "../contenders/pkwn.ts";
import { type Lab, writeUnder } from "../lab.ts";
import { inTurns } from "../sampling.ts";
import { fileName, fileText, TEXT_TURN, TOOL_LOOP } from "../script.ts";
import { type Row, ratio } from "../table.ts";
import { doTask } from "./agents.ts";

const HISTORY_BYTES = 2_000_000;
const LONG_READS = { ...TEXT_TURN, firstFile: 100, reads: 100 };
const LINES_PER_FILE = 56;
/** pkwn knows that its window holds a million tokens. */
const LARGE_MODEL = "claude:claude-sonnet-4-6";
const LOOPS = 3;

async function stepCpuMs(lab: Lab, contender: Contender<CodingAgent>): Promise<number> {
  await using agent = await contender.start();
  const isPkwn = agent instanceof Daemon;
  const session = await (isPkwn
    ? agent.openSession({ backend: LARGE_MODEL })
    : agent.openSession());
  await doTask(session, LONG_READS);
  await finishPutOffWork(agent);
  const before = agent.program.cpuMs();
  for (let loop = 0; loop < LOOPS; loop++) {
    await doTask(session, TOOL_LOOP);
  }
  await finishPutOffWork(agent);
  const cpuMs = agent.program.cpuMs() - before;
  if ((await lab.lastRequest()).length < HISTORY_BYTES) {
    throw new Error("The request does not hold the whole history.");
  }
  return cpuMs / (LOOPS * (TOOL_LOOP.reads + 1));
}

export async function longHistory(lab: Lab): Promise<Row[]> {
  const { firstFile, reads } = LONG_READS;
  for (let file = firstFile; file < firstFile + reads; file++) {
    writeUnder(lab.cwd, fileName(file), `${fileText(file)}\n`.repeat(LINES_PER_FILE));
  }
  const contenders = { pi: pi(lab), pkwn: new Pkwn(lab) };
  const costs = await inTurns(lab.settings.rounds, contenders, (each) => stepCpuMs(lab, each));
  return [
    ratio({
      work: "CPU for a step with a 2 MB history",
      unit: "ms",
      value: costs.pkwn,
      beside: { name: "pi", value: costs.pi },
      max: 1 / 3,
    }),
  ];
}
