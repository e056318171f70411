import {
  calcPrice,
  findProvider,
  type ModelPrice,
  type Provider,
  TieredPrices,
} from "@pydantic/genai-prices";
import type { BackendConfig } from "../config/backend-lookup.ts";
import type { BackendKind } from "../config/backends.ts";
import type { Rates } from "./rates.ts";

const PROVIDER_IDS: Readonly<Partial<Record<BackendKind, string>>> = {
  claude: "anthropic",
  codex: "openai",
  gemini: "google",
};

/**
 * Prices of catalog models that the package does not list yet. The package wins once it has them.
 * The figures come from Claude Code's model menu and `@earendil-works/pi-ai` 1.10. The menu has no
 * cache prices for Claude 5.6, so those of 5.5 are used, whose other prices are the same.
 */
const NEWER_MODELS: Readonly<Record<string, ModelPrice>> = {
  "claude-sonnet-5-6": claudePrice(2, 10, 0.1),
  "claude-opus-5-6": claudePrice(4, 20, 0.2),
  "claude-fable-5-2": claudePrice(8, 40, 0.2),
  "gpt-6.1-terra": gptPrice(1, 5, 0.05),
  "gpt-6.2-sol": gptPrice(2, 10, 0.1),
  "gpt-6.2-astra": gptPrice(8, 40, 0.4),
  "gpt-6.3-astra": gptPrice(8, 40, 0.4),
  "gemini-4-carbon": { input_mtok: 4, output_mtok: 20, cache_read_mtok: 0.2 },
  "gemini-4-hydrogen": { input_mtok: 1.5, output_mtok: 7.5, cache_read_mtok: 0.075 },
  "gemini-4-neon": { input_mtok: 3, output_mtok: 15, cache_read_mtok: 0.15 },
};

const NEWER_PROVIDER: Provider = {
  id: "newer",
  name: "Newer models",
  api_pattern: "",
  models: Object.entries(NEWER_MODELS).map(([id, prices]) => ({
    id,
    prices,
    match: { equals: id },
  })),
};

/** Some prices change with the date or the time of day, and always on a whole minute. */
const MINUTE_MS = 60_000;
const REQUESTS_PER_PRICE = 1000;

/** By vendor, address and model. The package's own sum would be a tenth of each step's work. */
let thisMinute = { minute: 0, prices: new Map<string, ModelPrice | undefined>() };

/** The vendor's list price for a request with this many tokens. Makes no network request. */
export function listRates(
  backend: BackendConfig,
  model: string,
  promptTokens: number,
): Rates | undefined {
  const prices = currentPrices(backend, model);
  // The package lists some models with no figures.
  if (!prices || Object.keys(prices).length === 0) {
    return undefined;
  }
  const rate = (name: string): number | undefined => inTier(prices[name], promptTokens);
  const input = rate("input_mtok") ?? 0;
  const cacheWrite = rate("cache_write_mtok") ?? input;
  return {
    input,
    output: rate("output_mtok") ?? 0,
    cacheRead: rate("cache_read_mtok") ?? input,
    cacheWrite,
    cacheWriteHour: rate("cache_write_1h_mtok") ?? cacheWrite,
    requestUsd: (rate("requests_kcount") ?? 0) / REQUESTS_PER_PRICE,
  };
}

function inTier(price: ModelPrice[string], promptTokens: number): number | undefined {
  if (typeof price !== "object") {
    return price;
  }
  return price.tiers.findLast(({ start }) => promptTokens > start)?.price ?? price.base;
}

function currentPrices(backend: BackendConfig, model: string): ModelPrice | undefined {
  const minute = Math.floor(Date.now() / MINUTE_MS);
  if (minute !== thisMinute.minute) {
    thisMinute = { minute, prices: new Map() };
  }
  const { prices } = thisMinute;
  const key = JSON.stringify([backend.kind, backend.preset?.priceListId, backend.baseUrl, model]);
  if (!prices.has(key)) {
    const provider = providerOf(backend);
    const found =
      provider &&
      (calcPrice({}, model, { provider }) ?? calcPrice({}, model, { provider: NEWER_PROVIDER }));
    prices.set(key, found?.model_price);
  }
  return prices.get(key);
}

/** A gateway at an unlisted address is assumed to charge the same as the vendor behind it. */
function providerOf({ kind, preset, baseUrl }: BackendConfig): Provider | undefined {
  const providerId = preset?.priceListId ?? PROVIDER_IDS[kind];
  const atAddress = baseUrl ? findProvider({ providerApiUrl: baseUrl }) : undefined;
  return atAddress ?? (providerId ? findProvider({ providerId }) : undefined);
}

function claudePrice(input: number, output: number, cacheRead: number): ModelPrice {
  return {
    input_mtok: input,
    output_mtok: output,
    cache_read_mtok: cacheRead,
    cache_write_mtok: input * 1.25,
    cache_write_1h_mtok: input * 2,
  };
}

function gptPrice(input: number, output: number, cacheRead: number): ModelPrice {
  const longContextPrice = (base: number, factor: number): TieredPrices =>
    new TieredPrices({ base, tiers: [{ start: 272_000, price: base * factor }] });
  return {
    input_mtok: longContextPrice(input, 2),
    output_mtok: longContextPrice(output, 1.5),
    cache_read_mtok: longContextPrice(cacheRead, 2),
    cache_write_mtok: longContextPrice(input * 1.25, 2),
  };
}
