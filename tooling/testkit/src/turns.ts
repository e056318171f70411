import type { AgentEvent } from "@pkwn/protocol";

export function ofType(events: readonly AgentEvent[], type: AgentEvent["type"]): AgentEvent[] {
  return events.filter((event) => event.type === type);
}

/** Work that never ends of itself, and fails with the signal's reason. */
export function untilAborted(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason));
  });
}
