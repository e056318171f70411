import { hash } from "node:crypto";

/** Both agents wrap lines in mid-word, widen tabs and trim ends, so texts are compared this way. */
export function squeezed(text: string): string {
  return text.replace(/\s+/g, "").normalize();
}

export function shortDigest(...parts: readonly (string | number | undefined)[]): string {
  return hash("sha256", JSON.stringify(parts)).slice(0, 12);
}
