import {
  type CallToolResult,
  Client,
  type FetchLike,
  type Tool as ListedTool,
  ProtocolError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import type { Supervisor } from "@pkwn/processes";
import { type Environment, messageOf, PkwnError } from "@pkwn/protocol";
import { oneLine } from "@pkwn/protocol/internal";
import { expand, expandValues, type McpServerConfig } from "./config.ts";
import { ProcessTransport } from "./process-transport.ts";

/** Long enough for `npx` to fetch a server. Turns do not wait this long. */
const START_LIMIT_MS = 120_000;
const DEFAULT_CALL_TIMEOUT_MS = 120_000;
const PING_TIMEOUT_MS = 5000;
const MAX_CAUSE_LENGTH = 600;

export interface ConnectOptions {
  supervisor: Supervisor;
  /** What servers inherit, and what `${NAME}` is read from. See `withoutSecrets`. */
  env: Environment;
  /** pkwn's version, which servers are told. */
  version: string;
  fetch?: FetchLike;
}

export interface Connection {
  /** By name. They are listed once, so that the prompt stays the same from turn to turn. */
  readonly tools: readonly ListedTool[];
  isOpen(): boolean;
  /** Never repeated, as a call that failed may have had its effect. */
  call(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult>;
}

/** The connection lasts until the server goes away or `lifetime` aborts. */
export async function connect(
  config: McpServerConfig,
  options: ConnectOptions,
  lifetime: AbortSignal,
): Promise<Connection> {
  const transport = await openTransport(config, options, lifetime);
  // Some stdio servers exit at the probe for the newest protocol, and none needs it yet.
  const versionNegotiation = { mode: "url" in config ? "auto" : "legacy" } as const;
  const identity = { name: "pkwn", version: options.version };
  const client = new Client(identity, { versionNegotiation, logger: {} });
  let isOpen = true;

  function close(): void {
    if (isOpen) {
      isOpen = false;
      lifetime.removeEventListener("abort", close);
      transport.close().catch(() => undefined);
    }
  }

  function explain(error: unknown): PkwnError {
    const ending = transport instanceof ProcessTransport ? transport.ending : undefined;
    const reason = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : "";
    const message = oneLine(ending ?? messageOf(error) + reason);
    return new PkwnError("mcp_failed", message.slice(0, MAX_CAUSE_LENGTH), { cause: error });
  }

  /** A server that hangs, or has forgotten its session, is dropped so that a new one is started. */
  async function closeUnlessAlive(signal: AbortSignal): Promise<void> {
    await client.ping({ timeout: PING_TIMEOUT_MS, signal }).catch((error: unknown) => {
      if (!signal.aborted && !(error instanceof ProtocolError)) {
        close();
      }
    });
  }

  const call: Connection["call"] = async (name, input, signal) => {
    try {
      return await client.callTool(
        { name, arguments: input },
        {
          signal,
          timeout: config.callTimeoutMs ?? DEFAULT_CALL_TIMEOUT_MS,
          resetTimeoutOnProgress: true,
          // Servers report progress only to a client that listens for it.
          onprogress: () => undefined,
        },
      );
    } catch (error) {
      const failure = explain(error);
      if (!(error instanceof ProtocolError)) {
        await closeUnlessAlive(signal);
      }
      throw failure;
    }
  };

  client.onclose = close;
  lifetime.addEventListener("abort", close);
  try {
    const limits = { timeout: START_LIMIT_MS, signal: lifetime };
    await client.connect(transport, limits);
    const listed = client.getServerCapabilities()?.tools && (await client.listTools({}, limits));
    const tools = listed?.tools.toSorted((one, other) => (one.name < other.name ? -1 : 1)) ?? [];
    return { tools, isOpen: () => isOpen, call };
  } catch (error) {
    close();
    throw explain(error);
  }
}

async function openTransport(
  config: McpServerConfig,
  { supervisor, env, version, fetch }: ConnectOptions,
  signal: AbortSignal,
): Promise<ProcessTransport | StreamableHTTPClientTransport> {
  if ("url" in config) {
    const headers = { "user-agent": `pkwn/${version}`, ...expandValues(config.headers, env) };
    const url = new URL(expand(config.url, env));
    return new StreamableHTTPClientTransport(url, { fetch, requestInit: { headers } });
  }
  const args = config.args?.map((arg) => expand(arg, env)) ?? [];
  const child = await supervisor.spawn(expand(config.command, env), args, {
    // Never a project's folder, whose own files could stand in for the program.
    cwd: config.cwd ? expand(config.cwd, env) : (env.HOME ?? "/"),
    env: { ...env, ...expandValues(config.env, env) },
    signal,
  });
  return new ProcessTransport(child);
}
