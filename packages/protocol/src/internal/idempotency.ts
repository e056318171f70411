import { ConflictError } from "../errors.ts";

/** For a request that has an earlier one's `Idempotency-Key`, but not its content. */
export function keyReused(subject: "session" | "message" | "task" | "reply"): ConflictError {
  const message = `This Idempotency-Key was already used for a different ${subject}. Send a new key.`;
  return new ConflictError("idempotency_key_reused", message);
}
