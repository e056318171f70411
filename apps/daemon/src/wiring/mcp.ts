import { expandPath } from "@pkwn/protocol/internal";
import type { McpClient, McpServerConfig } from "@pkwn/tools/mcp";
import { fetchThrough } from "../config/proxy.ts";
import { VERSION } from "../version.ts";
import type { Basics } from "./services.ts";

/** Gives nothing, and loads nothing, unless the config has a server. */
export async function openMcp(basics: Basics, signal: AbortSignal): Promise<McpClient | undefined> {
  const servers: Record<string, McpServerConfig> = {};
  for (const [name, server] of Object.entries(basics.config.mcpServers)) {
    const { disabled, url, command = "", cwd, ...rest } = server;
    if (!disabled) {
      const folder = cwd?.startsWith("~") ? expandPath(cwd, basics.env) : cwd;
      servers[name] = url === undefined ? { ...rest, command, cwd: folder } : { ...rest, url };
    }
  }
  if (Object.keys(servers).length === 0) {
    return undefined;
  }
  const { createMcpClient } = await import("@pkwn/tools/mcp");
  const { supervisor, env } = (await basics.toolbox()).setting;
  const dispatcher = await basics.proxy();
  const fetch = dispatcher && (await fetchThrough(dispatcher));
  return createMcpClient({ servers, supervisor, env, fetch, signal, version: VERSION });
}
