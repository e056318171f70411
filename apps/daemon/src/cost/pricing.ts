import { promptTokens, totalTokens, type Usage } from "@pkwn/protocol";
import { lazy, roundUsd } from "@pkwn/protocol/internal";
import type { BackendConfig } from "../config/backend-lookup.ts";
import type { Price } from "../config/backends.ts";
import { costAt, type Rates } from "./rates.ts";

/** A write to Anthropic's one-hour cache costs this many times the input. */
const HOUR_CACHE_FACTOR = 2;
const FREE: Price = { input: 0, output: 0 };

const loadPriceList = lazy(() => import("./price-list.ts"));

/** Adds to one request's usage what it cost, or that a plan paid for it. */
export type Pricing = <Counts extends Usage>(usage: Counts, model: string) => Counts;

/** Drops the cost: a program on a plan still reports the API price, which nobody paid. */
export const onPlan: Pricing = (usage) => ({
  ...usage,
  costUsd: undefined,
  planTokens: totalTokens(usage),
});

/** Uses the cost that the server reports, or else the config's `prices`, or else the price list. */
export async function pricingByKey(backend: BackendConfig): Promise<Pricing> {
  const list = mayBeListed(backend) ? await loadPriceList() : undefined;
  return (usage, model) => {
    // With no token counts, the cost is unknown rather than zero.
    if (usage.costUsd !== undefined || totalTokens(usage) === 0) {
      return usage;
    }
    const price = ownPrice(backend, model);
    const rates = price ? ratesOf(price) : list?.listRates(backend, model, promptTokens(usage));
    return rates ? { ...usage, costUsd: roundUsd(costAt(rates, usage)) } : usage;
  };
}

/** The list is large, so it is not loaded for a server that cannot be in it. */
function mayBeListed({ kind, preset, baseUrl }: BackendConfig): boolean {
  if (kind === "openai-compatible") {
    return Boolean(preset?.priceListId ?? baseUrl?.startsWith("https:"));
  }
  return kind !== "mock";
}

function ownPrice(
  { prices = {}, preset, baseUrl }: BackendConfig,
  model: string,
): Price | undefined {
  // At any other address, it may be a gateway to a paid service.
  const isOwnMachine = preset && !preset.apiKeyEnv && baseUrl === preset.baseUrl;
  const price = prices[Object.hasOwn(prices, model) ? model : "*"];
  return price ?? (isOwnMachine ? FREE : undefined);
}

function ratesOf({ input, output, cacheRead = input, cacheWrite = input }: Price): Rates {
  const cacheWriteHour = input * HOUR_CACHE_FACTOR;
  return { input, output, cacheRead, cacheWrite, cacheWriteHour, requestUsd: 0 };
}
