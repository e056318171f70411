import { codeOfStatus, type Diagnosis, type Failure } from "@pkwn/adapter-kit";
import { estimateTextTokens } from "@pkwn/protocol/internal";
import { z } from "zod";

const Violation = z.object({
  quotaId: z.string().default(""),
  quotaValue: z.coerce.number().optional().catch(undefined),
});

const Detail = z.object({
  reason: z.string().optional(),
  retryDelay: z.string().optional(),
  violations: z.array(Violation).optional(),
});

const GoogleError = z.object({
  code: z.number().optional().catch(undefined),
  message: z.string().optional(),
  details: z.array(Detail.catch({})).catch([]),
});
type GoogleError = z.output<typeof GoogleError>;

const ErrorBody = z.object({ error: GoogleError });

const LONGEST_THROTTLE_MS = 300_000;
const DAY_MS = 86_400_000;
const DAILY = /PerDay|Daily/;
const LONGER_THAN_DAILY = /Month|Per30Days|Week/;
const TOO_LONG = /input token count.*exceeds the maximum|payload size exceeds/i;

export function diagnose(failure: Failure): Diagnosis {
  const error = errorOf(failure);
  const detail = error.message;
  const status = statusOf(failure);
  if (hasReason(error, "API_KEY_INVALID")) {
    return { code: "credential_rejected", detail };
  }
  if (hasReason(error, "MODEL_CAPACITY_EXHAUSTED")) {
    return { code: "overloaded", detail, retryAfterMs: retryDelayMs(error) };
  }
  if (TOO_LONG.test(detail ?? "")) {
    return { code: "context_overflow", detail };
  }
  if (status === 429) {
    return { ...diagnoseLimit(error, failure), detail };
  }
  return { code: codeOfStatus(status), detail };
}

/** An error inside a stream has its status only in the body. */
export function statusOf(failure: Failure): number | undefined {
  return failure.status ?? errorOf(failure).code;
}

function errorOf({ body }: Failure): GoogleError {
  return ErrorBody.safeParse([body].flat()[0]).data?.error ?? { details: [] };
}

/** Every 429 speaks of quota and billing, so only the details tell them apart. */
function diagnoseLimit(error: GoogleError, { requestBody, nowMs }: Failure): Diagnosis {
  const violations = error.details.flatMap((detail) => detail.violations ?? []);
  const quotaIds = violations.map(({ quotaId }) => quotaId).join(" ");
  const delayMs = retryDelayMs(error);
  // A spent quota also comes with a short delay, which says nothing about when it resets.
  const longDelayMs = delayMs && delayMs > LONGEST_THROTTLE_MS ? delayMs : undefined;

  if (/limit: 0\b/.test(error.message ?? "") || LONGER_THAN_DAILY.test(quotaIds)) {
    return { code: "quota_exhausted", retryAfterMs: longDelayMs };
  }
  if (DAILY.test(quotaIds)) {
    return { code: "quota_exhausted", retryAfterMs: longDelayMs ?? untilPacificMidnightMs(nowMs) };
  }
  if (longDelayMs || hasReason(error, "QUOTA_EXHAUSTED")) {
    return { code: "quota_exhausted", retryAfterMs: longDelayMs };
  }
  const tokenLimit = violations.find(({ quotaId }) => quotaId.includes("InputTokens"))?.quotaValue;
  if (tokenLimit && estimateRequestTokens(requestBody) > tokenLimit) {
    return { code: "context_overflow" };
  }
  return { code: "throttled", retryAfterMs: delayMs };
}

function hasReason({ details }: GoogleError, reason: string): boolean {
  return details.some((detail) => detail.reason === reason);
}

function retryDelayMs({ details }: GoogleError): number | undefined {
  const delay = details.find((detail) => detail.retryDelay)?.retryDelay;
  return delay ? Number.parseFloat(delay) * 1000 : undefined;
}

/** Leaves out images and signatures, which take many bytes but few tokens. */
function estimateRequestTokens(requestBody: string): number {
  return estimateTextTokens(requestBody.replace(/"(data|thoughtSignature)":"[^"]*"/g, ""));
}

/** When Google resets daily quotas. It is an hour off on the two days that the clocks change. */
function untilPacificMidnightMs(nowMs: number): number {
  const time = new Date(nowMs).toLocaleTimeString("en-GB", { timeZone: "America/Los_Angeles" });
  return DAY_MS - Date.parse(`1970-01-01T${time}Z`) - (nowMs % 1000);
}
