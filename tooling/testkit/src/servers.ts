import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { Server } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { type Listening, listenOnLoopback } from "./loopback.ts";

export interface SeenRequest {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface WebServer extends Listening {
  requests: SeenRequest[];
}

type Handler = (response: ServerResponse, request: SeenRequest) => unknown;

/** Puts a server on a free port of loopback, until the running test ends. */
export async function listen(server: Server): Promise<Listening> {
  const listening = await listenOnLoopback(server);
  onTestFinished(listening.close);
  return listening;
}

/** Records its requests. The nth handler answers the nth, and the last one all after it. */
export async function startWebServer(...handlers: Handler[]): Promise<WebServer> {
  const requests: SeenRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const { method = "", url = "", headers } = incoming;
    const request = { method, url, headers, body: await text(incoming) };
    const handler = handlers[requests.length] ?? handlers.at(-1);
    requests.push(request);
    handler?.(response, request);
  });
  return { ...(await listen(server)), requests };
}
