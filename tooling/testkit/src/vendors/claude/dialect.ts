import { newId } from "../answer.ts";
import {
  bearerToken,
  type Dialect,
  type FailureDetails,
  type JsonResponse,
  namedFrame,
  retryAfterHeaders,
} from "../dialect.ts";
import type { Failure } from "../script.ts";
import { stream, whole } from "./answers.ts";
import { parse, signatureRefusal } from "./rules.ts";

/** Anthropic's Messages API. */
export const claude: Dialect = {
  basePath: "",
  modelsPath: /^\/v1\/models$/,
  generatePath: /^\/v1\/messages$/,
  models: ["claude-sonnet-5-6", "claude-opus-5-6", "claude-haiku-5-5", "claude-haiku-4-5"],
  modelFamily: /^claude-/,
  contextTokens: 1_000_000,
  keyOf: (request) => request.headers["x-api-key"]?.toString() ?? bearerToken(request),
  parse,
  signatureRefusal,
  stream,
  whole,
  modelList: (models, contextTokens) => ({
    data: models.map((id) => ({
      type: "model",
      id,
      display_name: id,
      created_at: "2026-10-01T00:00:00Z",
      max_input_tokens: contextTokens,
      max_tokens: Math.min(128_000, Math.floor(contextTokens / 4)),
    })),
    has_more: false,
    first_id: models[0],
    last_id: models.at(-1),
  }),
  refusal: ({ status, message }) =>
    error(status, status === 404 ? "not_found_error" : "invalid_request_error", message),
  failure,
  failureFrame: ({ body }) => namedFrame(body as Record<string, unknown>),
};

function failure(kind: Failure, details: FailureDetails): JsonResponse {
  switch (kind) {
    case "quota":
      return error(429, "rate_limit_error", "You have reached your spend limit.", {
        error_code: "enforced_spend_limit_reached",
      });
    case "throttle":
      return {
        ...error(429, "rate_limit_error", "This request would exceed your rate limit."),
        headers: retryAfterHeaders(details),
      };
    case "overloaded":
      return error(529, "overloaded_error", "Overloaded");
    case "server_error":
      return error(500, "api_error", "Internal server error");
    case "overflow":
      return error(
        400,
        "invalid_request_error",
        `prompt is too long: ${details.inputTokens} tokens > ${details.contextTokens} maximum`,
      );
    case "bad_key":
      return error(401, "authentication_error", "invalid x-api-key");
    case "forbidden":
      return error(403, "permission_error", "Your API key may not use this resource.");
  }
}

function error(status: number, type: string, message: string, details?: object): JsonResponse {
  return {
    status,
    body: { type: "error", error: { type, message, details }, request_id: newId("req_") },
  };
}
