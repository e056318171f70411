// What the sandbox's helper programs need. Unbundled, the other entries would load every schema.

export { messageOf, PkwnError } from "../errors.ts";
export { linkTarget, realPathOf } from "./real-path.ts";
export { readLines } from "./streams.ts";
export { hasCode } from "./system-errors.ts";
