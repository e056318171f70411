import { StringDecoder } from "node:string_decoder";
import { messageOf } from "@pkwn/protocol";
import { parseJson } from "@pkwn/protocol/internal";
import { createParser } from "eventsource-parser";
import type { Dispatcher } from "undici";
import { DiagnosedError, VendorError } from "./failures.ts";
import { isRecord } from "./json.ts";
import type { ResponseHeaders } from "./wire-format.ts";

const MAX_EVENT_LENGTH = 64 * 1024 * 1024;
const MAX_LISTING_BYTES = 32 * 1024 * 1024;
const MAX_ERROR_BYTES = 256 * 1024;
const TIMEOUT_CODES = new Set<unknown>(["UND_ERR_HEADERS_TIMEOUT", "UND_ERR_BODY_TIMEOUT"]);

export interface HttpCall {
  url: string;
  headers: Record<string, string>;
  /** Makes it a POST. */
  body?: string;
  signal?: AbortSignal;
  dispatcher?: Dispatcher;
  /** Sees the headers of every response, whatever its status. */
  onHeaders?(headers: ResponseHeaders): void;
  stallTimeoutMs: number;
}

/** Loaded on first use, as it would slow the start of every program that only holds an adapter. */
let undici: typeof import("undici") | undefined;

export async function fetchJson(call: HttpCall): Promise<unknown> {
  const { body } = await send(call);
  return JSON.parse(await readText(body, MAX_LISTING_BYTES));
}

/** Hands each event's JSON to `onEvent`, until that returns true or the stream ends. */
export async function streamEvents(
  call: HttpCall,
  onEvent: (event: unknown) => boolean,
): Promise<void> {
  const { body } = await send(call);
  return new Promise((resolve, reject) => {
    const decoder = new StringDecoder();
    let isSettled = false;
    let sinceLastEvent = "";
    let latestText = "";

    const parser = createParser({
      maxBufferSize: MAX_EVENT_LENGTH,
      onEvent({ data }): void {
        sinceLastEvent = latestText;
        if (isSettled || data === "") {
          return;
        }
        call.signal?.throwIfAborted();
        // What is left of the body is read and dropped, so that the connection can be used again.
        if (data === "[DONE]" || onEvent(parseEvent(data))) {
          isSettled = true;
          resolve();
        }
      },
      onError(error): void {
        if (error.type === "max-buffer-size-exceeded") {
          throw new DiagnosedError("connection_failed", "one event was larger than 64 MiB");
        }
      },
    });

    function feed(text: string): void {
      if (isSettled) {
        return;
      }
      latestText = text;
      if (sinceLastEvent.length < MAX_ERROR_BYTES) {
        sinceLastEvent += text;
      }
      try {
        parser.feed(text);
      } catch (error) {
        isSettled = true;
        reject(error);
        body.destroy();
      }
    }

    body.on("data", (bytes: Buffer) => feed(decoder.write(bytes)));
    body.on("error", (error) => reject(networkError(error, call)));
    body.on("end", () => {
      // The last event may lack its blank line.
      feed(`${decoder.end()}\n\n`);
      const failure = isSettled ? undefined : unframedError(sinceLastEvent);
      if (failure) {
        reject(failure);
      } else {
        resolve();
      }
    });
  });
}

async function send(call: HttpCall): Promise<Dispatcher.ResponseData> {
  undici ??= await import("undici");
  const { url, headers, body, signal, dispatcher, stallTimeoutMs } = call;
  let response: Dispatcher.ResponseData;
  try {
    // `request` follows no redirect, so the credential goes to this host alone.
    response = await undici.request(url, {
      method: body === undefined ? "GET" : "POST",
      headers,
      body,
      signal,
      dispatcher,
      headersTimeout: stallTimeoutMs,
      bodyTimeout: stallTimeoutMs,
    });
  } catch (error) {
    throw networkError(error, call);
  }
  call.onHeaders?.(response.headers);
  const status = response.statusCode;
  if (status < 300) {
    return response;
  }
  const text = await readText(response.body, MAX_ERROR_BYTES).catch(() => "");
  const redirected = "it answered with a redirect, which pkwn does not follow with a credential";
  throw new VendorError(
    status < 400 ? redirected : (parseJson(text) ?? text),
    status,
    response.headers,
  );
}

async function readText(body: AsyncIterable<Buffer>, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > maxBytes) {
      break;
    }
  }
  return Buffer.concat(chunks).toString();
}

function parseEvent(data: string): unknown {
  const event = parseJson(data);
  if (event === undefined) {
    throw new DiagnosedError("connection_failed", "an event was cut short or was not JSON");
  }
  return event;
}

/** Google, and some local servers, end a stream with a bare JSON error in place of an event. */
function unframedError(tail: string): VendorError | undefined {
  const lastParagraph =
    tail
      .trim()
      .split(/\r?\n\r?\n/)
      .at(-1) ?? "";
  const [body] = [parseJson(lastParagraph)].flat();
  return isRecord(body) && body.error ? new VendorError(body) : undefined;
}

function networkError(error: unknown, call: HttpCall): DiagnosedError {
  const code = isRecord(error) ? error.code : undefined;
  if (TIMEOUT_CODES.has(code)) {
    return new DiagnosedError("stream_stalled", `nothing came for ${call.stallTimeoutMs / 1000} s`);
  }
  const reason = messageOf(error) || String(code);
  return new DiagnosedError("connection_failed", `${reason} (${new URL(call.url).host})`);
}
