import type { IncomingHttpHeaders } from "node:http";
import type { Answer } from "./answer.ts";
import type { Conversation } from "./parsed-request.ts";
import type { Refusal } from "./refusal.ts";
import type { Failure } from "./script.ts";

export interface WireRequest {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: unknown;
}

export interface JsonResponse {
  status: number;
  headers?: Record<string, string>;
  body: unknown;
}

/** One event of a stream, with its framing. */
export interface Frame {
  data: string;
  kind?: "reasoning" | "text" | "arguments" | "end";
}

export interface FailureDetails {
  retryAfterMs: number;
  inputTokens: number;
  contextTokens: number;
}

/** All that differs from one vendor to the next. */
export interface Dialect {
  /** What the vendor's own SDK expects at the end of a base URL. */
  basePath: string;
  modelsPath: RegExp;
  generatePath: RegExp;
  models: readonly string[];
  /** Matches every model id that the vendor serves. */
  modelFamily: RegExp;
  contextTokens: number;
  streamHeaders?: Record<string, string>;
  /** Answers paths other than the two above. */
  serve?(request: WireRequest & { raw: string }): JsonResponse | undefined;
  keyOf(request: WireRequest): string | undefined;
  /** Throws a `Refusal` for whatever the vendor would refuse. */
  parse(request: WireRequest): Conversation;
  /** Why a signature is refused, or nothing if this request asks to let it pass. */
  signatureRefusal(fault: SignatureFault, request: WireRequest): Refusal | undefined;
  stream(answer: Answer, request: WireRequest): Frame[];
  whole(answer: Answer, request: WireRequest): unknown;
  modelList(models: readonly string[], contextTokens: number): unknown;
  refusal(refusal: Refusal): JsonResponse;
  failure(failure: Failure, details: FailureDetails): JsonResponse;
  /** The same error, once the stream has begun. */
  failureFrame(response: JsonResponse): Frame;
}

export interface SignatureFault {
  kind: "foreign" | "prefix_mismatch";
  messageIndex: number;
}

export function bearerToken({ headers }: WireRequest): string | undefined {
  return /^Bearer (.+)$/.exec(headers.authorization ?? "")?.[1];
}

export function retryAfterHeaders({ retryAfterMs }: FailureDetails): Record<string, string> {
  return {
    "retry-after": String(Math.ceil(retryAfterMs / 1000)),
    "retry-after-ms": String(retryAfterMs),
  };
}

/** A server-sent event that is named after its `type`. */
export function namedFrame(event: Record<string, unknown>, kind?: Frame["kind"]): Frame {
  return { data: `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`, kind };
}
