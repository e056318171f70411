import type { IncomingMessage } from "node:http";
import { type Clock, InputError, systemClock } from "@pkwn/protocol";
import { bodyTooLarge, MAX_BODY_BYTES } from "@pkwn/protocol/internal";
import { notPkwn, readError, readJson, sendHttp } from "./http.ts";
import { Outage } from "./outage.ts";

export interface Endpoint {
  url: string;
  apiKey?: string;
}

/**
 * Asked before every request, as a daemon may come back on another port. `mayStart` is false while
 * reconnecting, so that a client left open never undoes `pkwn daemon stop`.
 */
export type Locate = (mayStart: boolean) => Promise<Endpoint>;

export interface TransportOptions {
  /** How long a request that is safe to repeat waits for a lost daemon. 30 s by default. */
  reconnectMs?: number;
  clock?: Clock;
}

export interface CallOptions {
  /** Stops the waiting, never the daemon's work. */
  signal?: AbortSignal;
}

export interface RequestOptions extends CallOptions {
  /** Entries that are `undefined` are left out. */
  query?: Readonly<Record<string, string | number | boolean | undefined>>;
  body?: unknown;
  /** Makes a request that is not a GET safe to repeat. */
  idempotencyKey?: string;
}

type Method = "GET" | "POST" | "PATCH" | "PUT" | "DELETE";

const DEFAULT_RECONNECT_MS = 30_000;
const NO_CONTENT = 204;

/** The way to the daemon that every resource shares: address, key, errors and retries. */
export class Transport {
  readonly clock: Clock;
  readonly #locate: Locate;
  readonly #reconnectMs: number;

  constructor(locate: Locate, options: TransportOptions = {}) {
    this.#locate = locate;
    this.#reconnectMs = options.reconnectMs ?? DEFAULT_RECONNECT_MS;
    this.clock = options.clock ?? systemClock;
  }

  /** One JSON exchange, with no time limit. It is retried if it is safe to repeat. */
  async request<Answer>(
    method: Method,
    path: string,
    options: RequestOptions = {},
  ): Promise<Answer> {
    const repeatable = method === "GET" || options.idempotencyKey !== undefined;
    const outage = new Outage(this.clock, repeatable ? this.#reconnectMs : 0);
    for (let mayStart = true; ; mayStart = false) {
      try {
        const { url, response } = await this.open(method, path, options, mayStart);
        const answer = await readJson(response);
        if (answer === undefined && response.statusCode !== NO_CONTENT) {
          throw notPkwn(url, response.statusCode);
        }
        return answer as Answer;
      } catch (error) {
        await outage.waitOrThrow(error, options.signal);
      }
    }
  }

  /** One attempt, whose successful response is left to the caller to read. */
  async open(
    method: Method,
    path: string,
    { query = {}, body, idempotencyKey, signal }: RequestOptions,
    mayStart: boolean,
  ): Promise<{ url: URL; response: IncomingMessage }> {
    const json = body === undefined ? undefined : encodeBody(body);
    const { url: base, apiKey } = await this.#locate(mayStart);
    const url = new URL(base.replace(/\/$/, "") + path);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) {
        url.searchParams.set(name, String(value));
      }
    }
    const headers = {
      ...(apiKey && { authorization: `Bearer ${apiKey}` }),
      ...(json && { "content-type": "application/json" }),
      ...(idempotencyKey && { "idempotency-key": idempotencyKey }),
    };
    const response = await sendHttp(url, { method, headers, body: json, signal });
    if ((response.statusCode ?? 0) >= 300) {
      throw await readError(url, response);
    }
    return { url, response };
  }
}

/** A server that refuses a body hangs up in mid-upload, which would look like a lost daemon. */
function encodeBody(body: unknown): string {
  const json = JSON.stringify(body);
  if (Buffer.byteLength(json) > MAX_BODY_BYTES) {
    throw bodyTooLarge("request");
  }
  return json;
}

/** A template tag for routes, which keeps each value within its own segment. */
export function route(parts: TemplateStringsArray, ...values: string[]): string {
  for (const value of values) {
    if (["", ".", ".."].includes(value)) {
      throw new InputError("invalid_id", `"${value}" is not an id.`);
    }
  }
  return String.raw(parts, ...values.map(encodeURIComponent));
}
