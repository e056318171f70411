import { complete, type Endpoint } from "../completion.ts";
import { barePipe } from "../contenders/bare.ts";
import type { Contender, Gateway } from "../contenders/contender.ts";
import { finishPutOffWork, Pkwn } from "../contenders/pkwn.ts";
import { portkey } from "../contenders/portkey.ts";
import type { Lab } from "../lab.ts";
import { atOnce, inTurns, median, repeat, timeMs } from "../sampling.ts";
import { MODEL, pacedTurn, TEXT_TURN } from "../script.ts";
import { comparison, type Row } from "../table.ts";

const CLIENTS = 32;
const WARM_UP_COMPLETIONS = 500;
const FIRST_TOKEN_SAMPLES = 80;
const BURST_MS = 3000;
const PACED_COMPLETIONS = 64;

const BURST = pacedTurn(200, 0);
const PACED = pacedTurn(200, 5);
/** The pause keeps the rest of the answer from arriving with its first token. */
const FIRST_TOKEN = { ...TEXT_TURN, pauseMs: 10 };

function compare(
  lab: Lab,
  measure: (gateway: Gateway) => Promise<number>,
): Promise<Record<"bare" | "peer" | "pkwn", number>> {
  const contenders = { bare: barePipe(lab), peer: portkey(lab), pkwn: new Pkwn(lab) };
  return inTurns(lab.settings.rounds, contenders, async (contender: Contender<Gateway>) => {
    await using gateway = await contender.start();
    await repeat(WARM_UP_COMPLETIONS, () => complete(gateway.endpoint, TEXT_TURN), CLIENTS);
    await finishPutOffWork(gateway);
    return await measure(gateway);
  });
}

export async function firstToken(lab: Lab): Promise<Row[]> {
  const direct: Endpoint = { url: `${lab.mockUrl}/v1/messages`, model: MODEL };
  const figures = await compare(lab, async ({ endpoint }) => {
    const addedMs = async (): Promise<number> =>
      (await complete(endpoint, FIRST_TOKEN)) - (await complete(direct, FIRST_TOKEN));
    return median(await repeat(FIRST_TOKEN_SAMPLES, addedMs));
  });
  return [
    comparison({
      work: "Added time to first token",
      unit: "ms",
      figures,
      peerName: "Portkey",
      against: "bare",
      target: "at most 3 ×",
      meets: (ratio) => ratio > 0 && ratio <= 3,
    }),
  ];
}

export async function throughput(lab: Lab): Promise<Row[]> {
  const figures = await compare(lab, async (gateway) => {
    const endAt = performance.now() + BURST_MS;
    let completions = 0;
    const elapsedMs = await timeMs(async () => {
      await atOnce(CLIENTS, async () => {
        while (performance.now() < endAt) {
          await complete(gateway.endpoint, BURST);
          completions += 1;
        }
      });
      await finishPutOffWork(gateway);
    });
    return completions / (elapsedMs / 1000);
  });
  return [
    comparison({
      work: `200-delta completions a second, ${CLIENTS} clients`,
      unit: "",
      figures,
      peerName: "Portkey",
      target: "at least 1.5 ×",
      meets: (ratio) => ratio >= 1.5,
    }),
  ];
}

export async function pacedCpu(lab: Lab): Promise<Row[]> {
  const figures = await compare(lab, async (gateway) => {
    const before = gateway.program.cpuMs();
    await repeat(PACED_COMPLETIONS, () => complete(gateway.endpoint, PACED), CLIENTS);
    await finishPutOffWork(gateway);
    return (gateway.program.cpuMs() - before) / PACED_COMPLETIONS;
  });
  return [
    comparison({
      work: "CPU per completion, deltas 5 ms apart",
      unit: "ms",
      figures,
      peerName: "Portkey",
      target: "at most 0.8 ×",
      meets: (ratio) => ratio <= 0.8,
    }),
  ];
}
