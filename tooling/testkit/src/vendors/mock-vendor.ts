import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { listenOnLoopback } from "../loopback.ts";
import { claude } from "./claude/dialect.ts";
import { codex } from "./codex/dialect.ts";
import { deliver, jsonPayload } from "./delivery.ts";
import type { Dialect } from "./dialect.ts";
import { gemini } from "./gemini/dialect.ts";
import { local } from "./local/dialect.ts";
import { type RecordedRequest, respond, type Service } from "./respond.ts";
import type { Responder, Step } from "./script.ts";

export const VENDOR_NAMES = ["claude", "codex", "gemini", "local"] as const;
export type VendorName = (typeof VENDOR_NAMES)[number];

const DIALECTS: Record<VendorName, Dialect> = { claude, codex, gemini, local };

export interface VendorOptions {
  /** Answers to the first requests, in order. */
  replies?: readonly Step[];
  /** Answers whenever the queue is empty. Without it, such a request is rejected. */
  respond?: Responder;
  /** `test-<name>-key` by default. `local` checks no key unless it is given one. */
  apiKey?: string;
  /** The only models to list and serve. By default, any id of the vendor's family is served. */
  models?: readonly string[];
  /** A larger request gets the vendor's overflow error. A token is four characters. */
  contextTokens?: number;
  /** False lets a signature pass after what came before it has changed, as older models do. */
  bindsPrefix?: boolean;
  /** False keeps `requests` empty, for long runs. */
  records?: boolean;
  /** In place of the API that the vendor serves to a key. */
  dialect?: Dialect;
}

export interface MockVendor {
  readonly name: VendorName;
  /** In the form that the vendor's own SDK takes. */
  readonly baseUrl: string;
  readonly apiKey: string;
  /** The first model of its list. */
  readonly model: string;
  /** Every request for an answer, refused or not. */
  readonly requests: RecordedRequest[];
  /** Why each refused request was refused. Scripted failures and overflows are not among them. */
  readonly rejections: string[];
  enqueue(...replies: Step[]): void;
  /** Replaces the `respond` option. */
  respondWith(responder: Responder): void;
  close(): Promise<void>;
}

export async function listenAsVendor(
  name: VendorName,
  options: VendorOptions = {},
): Promise<MockVendor> {
  const dialect = options.dialect ?? DIALECTS[name];
  const apiKey = options.apiKey ?? `test-${name}-key`;
  const requests: RecordedRequest[] = [];
  const rejections: string[] = [];
  const queue = [...(options.replies ?? [])];
  let responder = options.respond;

  const service: Service = {
    name,
    dialect,
    apiKey: name === "local" ? options.apiKey : apiKey,
    models: options.models,
    contextTokens: options.contextTokens ?? dialect.contextTokens,
    bindsPrefix: options.bindsPrefix ?? true,
    nextStep: () => queue.shift() ?? responder,
  };

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const request: RecordedRequest = {
      method: incoming.method ?? "",
      url: new URL(incoming.url ?? "", "http://127.0.0.1"),
      headers: incoming.headers,
      raw: await text(incoming),
      body: undefined,
      aborted: false,
    };
    if (request.method === "POST" && options.records !== false) {
      requests.push(request);
    }
    let isCutOnPurpose = false;
    response.once("close", () => {
      request.aborted = !response.writableEnded && !isCutOnPurpose;
    });

    const { payload, delivery } = await respond(service, request);
    if (request.rejection) {
      rejections.push(request.rejection);
    }
    isCutOnPurpose = delivery?.cut !== undefined;
    await deliver(response, payload, delivery);
  }

  const server = createServer({ noDelay: true, keepAliveTimeout: 0 }, (incoming, response) => {
    serve(incoming, response).catch((error: Error) => {
      // A client that died while sending its request broke no rule.
      if (incoming.complete) {
        const message = `The mock's script failed: ${error.stack}`;
        rejections.push(message);
        return deliver(response, jsonPayload({ status: 400, body: { error: { message } } }));
      }
    });
  });
  const { url, close } = await listenOnLoopback(server);
  const closed = once(server, "close");

  return {
    name,
    baseUrl: url + dialect.basePath,
    apiKey,
    model: (options.models ?? dialect.models)[0] ?? "",
    requests,
    rejections,
    enqueue: (...replies) => queue.push(...replies),
    respondWith(next: Responder): void {
      responder = next;
    },
    async close(): Promise<void> {
      close();
      await closed;
    },
  };
}
