import { type FailureDetails, type JsonResponse, retryAfterHeaders } from "./dialect.ts";
import type { Refusal } from "./refusal.ts";
import type { Failure } from "./script.ts";

export function openAiRefusal({ status, code, message }: Refusal): JsonResponse {
  return error(status, "invalid_request_error", code ?? null, message);
}

export function openAiFailure(kind: Failure, details: FailureDetails): JsonResponse {
  switch (kind) {
    case "quota":
      return error(
        429,
        "insufficient_quota",
        "insufficient_quota",
        "You exceeded your current quota, please check your plan and billing details.",
      );
    case "throttle":
      return {
        ...error(
          429,
          "requests",
          "rate_limit_exceeded",
          `Rate limit reached. Please try again in ${details.retryAfterMs / 1000}s.`,
        ),
        headers: retryAfterHeaders(details),
      };
    case "overloaded":
      return error(503, "server_error", "server_is_overloaded", "Our servers are overloaded.");
    case "server_error":
      return error(500, "server_error", "server_error", "The server had an error.");
    case "overflow":
      return error(
        400,
        "invalid_request_error",
        "context_length_exceeded",
        "Your input exceeds the context window of this model. Please adjust your input and try again.",
      );
    case "bad_key":
      return error(401, "invalid_request_error", "invalid_api_key", "Incorrect API key provided.");
    case "forbidden":
      return error(
        403,
        "request_forbidden",
        "unsupported_country_region_territory",
        "Country, region, or territory not supported",
      );
  }
}

function error(status: number, type: string, code: string | null, message: string): JsonResponse {
  return { status, body: { error: { message, type, param: null, code } } };
}
