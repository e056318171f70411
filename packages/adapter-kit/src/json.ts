export { isRecord } from "@pkwn/protocol/internal";

/** An escaped backslash is matched too, so that the text after one is not taken for an escape. */
const SURROGATE_ESCAPE = /\\\\|\\ud[89a-f][0-9a-f]{2}/g;

/** JSON in which every lone surrogate, which vendors refuse, has become U+FFFD. */
export function wellFormedJson(value: unknown): string {
  // `JSON.stringify` escapes a surrogate only when it stands alone.
  const json = JSON.stringify(value);
  if (!json.includes("\\ud")) {
    return json;
  }
  return json.replace(SURROGATE_ESCAPE, (found) => (found === "\\\\" ? found : "\ufffd"));
}

/** Whether two values have the same JSON. `isDeepStrictEqual` is too slow, and ignores the keys' order. */
export function hasSameJson(a: unknown, b: unknown): boolean {
  if (a === b) {
    return true;
  }
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => hasSameJson(item, b[index]));
  }
  if (!isPlainObject(a) || !isPlainObject(b)) {
    return false;
  }
  const keys = Object.keys(a);
  const otherKeys = Object.keys(b);
  return (
    keys.length === otherKeys.length &&
    keys.every((key, index) => key === otherKeys[index] && hasSameJson(a[key], b[key]))
  );
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value?.constructor === Object;
}
