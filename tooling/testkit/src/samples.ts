import type { Reply, ScriptedCall } from "./vendors/script.ts";

export const ONE_PIXEL_PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** A reply that begins and never ends. */
export const STALLED: Reply = { text: ["Working on it"], stall: "text" };

export function shell(command: string, moreInput?: object): ScriptedCall {
  return { name: "shell", input: { command, ...moreInput } };
}

/** A reply whose command leaves the sandbox, which the shell asks about first. */
export function needingApproval(command: string): Reply {
  return { toolCalls: [shell(command, { outside_sandbox: true })] };
}
