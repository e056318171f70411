import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { startWebServer, type WebServer } from "../servers.ts";
import { createSampleServer } from "./server.ts";

/** The sample server, as an entry of `mcpServers`. */
export const STDIO_SERVER = {
  command: process.execPath,
  args: [join(import.meta.dirname, "stdio.ts")],
  startTimeoutMs: 50_000,
};

/** The sample server over streamable HTTP, until the test ends. */
export async function startHttpServer(): Promise<WebServer> {
  const handler = createMcpHandler(createSampleServer);
  const server = await startWebServer(async (outgoing, { method, headers, body }) => {
    const request = new Request("http://127.0.0.1/mcp", {
      method,
      headers: headers as Record<string, string>,
      body: body || undefined,
    });
    const response = await handler.fetch(request);
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    await pipeline(response.body ?? [], outgoing).catch(() => undefined);
  });
  return { ...server, url: `${server.url}/mcp` };
}
