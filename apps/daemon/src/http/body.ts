import { InputError, messageOf } from "@pkwn/protocol";
import { oneLine } from "@pkwn/protocol/internal";

/** Far above any real tool schema, and far below what overflows the stack when it is stored. */
const MAX_DEPTH = 200;

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** No bytes at all count as `{}`. */
export function parseJsonBody(bytes: Uint8Array): unknown {
  let body: unknown;
  try {
    body = bytes.length === 0 ? {} : JSON.parse(utf8.decode(bytes));
  } catch (error) {
    const fault = oneLine(messageOf(error));
    throw new InputError("invalid_json", `The body is not JSON in UTF-8 (${fault}). Correct it.`);
  }
  if (isDeeperThan(MAX_DEPTH, body)) {
    throw new InputError(
      "invalid_json",
      `The body nests over ${MAX_DEPTH} levels deep. Flatten it.`,
    );
  }
  return body;
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) {
    return false;
  }
  return levels === 0 || Object.values(value).some((child) => isDeeperThan(levels - 1, child));
}
