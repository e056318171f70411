import { AGENT_NAMES, type Driver, totalTokens, type Usage } from "@pkwn/protocol";
import type { DriverSource, Target } from "@pkwn/sessions";
import { backendConfig, backendNames } from "../config/backend-lookup.ts";
import { hasVendorKey } from "../cost/billing.ts";
import { withPrices } from "../cost/priced-driver.ts";
import { onPlan, pricingByKey } from "../cost/pricing.ts";
import type { CoreServices } from "./core-services.ts";
import { routeByTable } from "./routing-table.ts";

/** These agents work on the user's plan, unless the config gives them a key. */
const PLAN_AGENTS = ["claude-code", "codex", "antigravity"];

/** Picks the driver for each turn. */
export function createDrivers(
  { backends, config, logins, relay, terminals }: CoreServices,
  isEphemeral: boolean,
): DriverSource {
  async function backendDriver(name: string): Promise<Driver> {
    const route = logins.readyRoute(name);
    const { driver, ephemeralDriver = driver, describeModel } = await backends.open(name, route);
    const isOnPlan = route.isOnPlan?.(name);
    const settings = backendConfig(config, name);
    return withPrices(isEphemeral ? ephemeralDriver : driver, {
      pricing: () => (isOnPlan ? onPlan : pricingByKey(settings)),
      resolveModel: (model) => describeModel(model).id,
      unknownCostWarning: (model, usage) =>
        config.maxCostUsdPerDay === undefined || isOnPlan
          ? undefined
          : describeUncounted(name, model, usage),
    });
  }

  /** Without `list_files` the script skips its tour of the folder, so a run starts no process. */
  async function mockAgent(): Promise<Driver> {
    const driver = await backendDriver("mock");
    return {
      ...driver,
      runTurn: (turn) =>
        driver.runTurn({ ...turn, tools: turn.tools.filter(({ name }) => name !== "list_files") }),
    };
  }

  async function agentDriver({ name, model }: Target): Promise<Driver> {
    if (name === "mock") {
      return mockAgent();
    }
    const driver = (await relay()).driver(name, model);
    const isOnPlan = PLAN_AGENTS.includes(name) && !hasVendorKey(config.agents[name]?.env);
    return isOnPlan ? withPrices(driver, { pricing: () => onPlan }) : driver;
  }

  return {
    get backends(): string[] {
      return backendNames(config);
    },
    get agents(): string[] {
      return [...new Set([...AGENT_NAMES, ...Object.keys(config.agents)])];
    },
    isBackendPrefix: (prefix, backend) => logins.isBackendPrefix(prefix, backend),
    autoAgent: (taskClass) => routeByTable(config, taskClass),
    defaultBackend: () => backends.defaultBackend(),
    credentialOf: (backend) => logins.credentialDigest(backend),
    driverFor: async (target) => {
      if (target.kind === "terminal") {
        return (await terminals()).driver;
      }
      return target.kind === "agent" ? agentDriver(target) : backendDriver(target.name);
    },
  };
}

function describeUncounted(backend: string, model: string, usage: Usage): string {
  return totalTokens(usage) === 0
    ? `The server of ${backend} reports no token counts, so maxCostUsdPerDay cannot count it.`
    : `The price of ${backend}:${model} is unknown, so maxCostUsdPerDay cannot count it. Give it in backends.${backend}.prices.`;
}
