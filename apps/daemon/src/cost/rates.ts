import type { Usage } from "@pkwn/protocol";

const TOKENS_PER_RATE = 1_000_000;

/** In dollars for a million tokens. */
export interface Rates {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  cacheWriteHour: number;
  /** A fee for the request itself. */
  requestUsd: number;
}

export function costAt(rates: Rates, usage: Usage): number {
  const hourTokens = Math.min(usage.cacheWriteHourTokens ?? 0, usage.cacheWriteTokens);
  const sum =
    usage.inputTokens * rates.input +
    usage.cacheReadTokens * rates.cacheRead +
    (usage.cacheWriteTokens - hourTokens) * rates.cacheWrite +
    hourTokens * rates.cacheWriteHour +
    usage.outputTokens * rates.output;
  return rates.requestUsd + sum / TOKENS_PER_RATE;
}
