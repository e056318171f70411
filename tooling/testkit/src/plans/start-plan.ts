import { startVendor } from "../start-vendor.ts";
import { bearerToken, type Dialect } from "../vendors/dialect.ts";
import type { MockVendor, VendorName, VendorOptions } from "../vendors/index.ts";
import { claudePlan, claudePlanLogin } from "./claude-plan.ts";
import { codeAssist, type GoogleAccount } from "./code-assist.ts";
import { aiUltraLogin, codeAssistLogin } from "./google-logins.ts";
import { interactions } from "./interactions/dialect.ts";
import type { LoginRules } from "./login-rules.ts";
import { listenForLogins } from "./login-server.ts";
import { chatGptLogin, codexBackendLogin } from "./openai-logins.ts";
import { chatGptPlan, codexBackend } from "./openai-plans.ts";
import { TokenIssuer } from "./token-issuer.ts";

export type PlanName = "chatgpt" | "codex-backend" | "claude-plan" | "code-assist" | "ai-ultra";

export interface PlanOptions extends VendorOptions {
  googleAccount?: GoogleAccount;
}

/** A vendor that takes only its own login's tokens. Its `rejections` cover the login too. */
export interface MockPlan extends MockVendor {
  /** As `backends.<id>.oauth` takes it. */
  oauth: { issuer: string; clientId?: string; clientSecret?: string };
  tokens: TokenIssuer;
}

function partsOf(plan: PlanName, account: GoogleAccount): [VendorName, LoginRules, Dialect] {
  switch (plan) {
    case "chatgpt":
      return ["codex", chatGptLogin(), chatGptPlan];
    case "codex-backend":
      return ["codex", codexBackendLogin(), codexBackend];
    case "claude-plan":
      return ["claude", claudePlanLogin(), claudePlan];
    case "code-assist":
      return ["gemini", codeAssistLogin(), codeAssist(account)];
    case "ai-ultra":
      return ["gemini", aiUltraLogin(), interactions];
  }
}

/** A plan's login server and model API on loopback, closed when the running test ends. */
export async function startPlan(plan: PlanName, options: PlanOptions = {}): Promise<MockPlan> {
  const [name, rules, dialect] = partsOf(plan, options.googleAccount ?? "licensed");
  const tokens = new TokenIssuer(rules);
  const apiKey = "a live access token";
  const keyOf: Dialect["keyOf"] = (request) =>
    tokens.accepts(bearerToken(request)) ? apiKey : undefined;

  const vendor = await startVendor(name, { ...options, apiKey, dialect: { ...dialect, keyOf } });
  const { url: issuer } = await listenForLogins(rules, tokens, vendor.rejections);
  return { ...vendor, oauth: { issuer, ...rules.client }, tokens };
}

/** Opens a login's URL as its user would, and gives the address that the browser ends on. */
export async function approveLogin(url: string): Promise<string> {
  const response = await fetch(url, { redirect: "manual" });
  const callback = response.headers.get("location");
  if (!callback) {
    throw new Error(`The login was refused: ${await response.text()}`);
  }
  return callback;
}
