import type { MockVendor, VendorName } from "../vendors/index.ts";

export interface DaemonOptions {
  /** Each becomes the backend of its name, with its key. */
  vendors?: readonly MockVendor[];
  /** The rest of `config.json`. The port is 0, which takes a free one, unless it is set here. */
  config?: { backends?: Record<string, object>; [key: string]: unknown };
}

const KEY_VARIABLES: Partial<Record<VendorName, string>> = {
  claude: "ANTHROPIC_API_KEY",
  codex: "OPENAI_API_KEY",
  gemini: "GEMINI_API_KEY",
};

export function configText({ vendors = [], config = {} }: DaemonOptions): string {
  const backends = { ...config.backends };
  for (const { name, baseUrl, model } of vendors) {
    backends[name] = { baseUrl, model, ...backends[name] };
  }
  return JSON.stringify({ port: 0, ...config, backends });
}

/** The variables that hold the vendors' keys. */
export function vendorKeys({ vendors = [] }: DaemonOptions): Record<string, string> {
  const keyed = vendors.filter(({ name }) => name in KEY_VARIABLES);
  return Object.fromEntries(keyed.map(({ name, apiKey }) => [KEY_VARIABLES[name], apiKey]));
}
