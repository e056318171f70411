import { promptTokens } from "@pkwn/protocol";
import { calcPrice, findProvider } from "@pydantic/genai-prices";
import { expect, it, onTestFinished, vi } from "vitest";
import { PRESETS } from "../src/config/presets.ts";
import { listRates } from "../src/cost/price-list.ts";
import { costAt } from "../src/cost/rates.ts";

const PRESET_IDS = [...PRESETS.values()].flatMap(({ priceListId }) => priceListId ?? []);
const PROVIDER_IDS = ["anthropic", "openai", "google", "perplexity", ...PRESET_IDS];

const usageOf = (scale) => ({
  inputTokens: 3 * scale,
  cacheReadTokens: 11 * scale,
  cacheWriteTokens: 7 * scale,
  cacheWriteHourTokens: 2 * scale,
  outputTokens: 5 * scale,
});

function packageCost(providerId, model, usage) {
  const counts = {
    input_tokens: promptTokens(usage),
    cache_read_tokens: usage.cacheReadTokens,
    cache_write_tokens: usage.cacheWriteTokens,
    cache_write_1h_tokens: usage.cacheWriteHourTokens,
    output_tokens: usage.outputTokens,
  };
  return calcPrice(counts, model, { provider: findProvider({ providerId }) })?.total_price ?? 0;
}

function ownCost(priceListId, model, usage) {
  const backend = { kind: "openai-compatible", preset: { priceListId } };
  const rates = listRates(backend, model, promptTokens(usage));
  return rates ? costAt(rates, usage) : 0;
}

it.each(PROVIDER_IDS)("prices every model of %s as the price package does", (providerId) => {
  const { models } = findProvider({ providerId });
  expect(models.length).toBeGreaterThan(0);
  for (const { id } of models) {
    for (const usage of [usageOf(100), usageOf(30_000)]) {
      expect(ownCost(providerId, id, usage), id).toBeCloseTo(packageCost(providerId, id, usage), 9);
    }
  }
});

it("follows a price that changes with the time of day", () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  const usage = usageOf(1000);
  const costs = ["2025-08-01T16:29:59Z", "2025-08-01T16:30:00Z"].map((time) => {
    vi.setSystemTime(time);
    const cost = ownCost("deepseek", "deepseek-chat", usage);
    expect(cost).toBeCloseTo(packageCost("deepseek", "deepseek-chat", usage), 9);
    return cost;
  });
  expect(costs[1]).toBeLessThan(costs[0]);
});
