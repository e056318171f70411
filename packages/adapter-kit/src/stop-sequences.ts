import { NO_USAGE } from "@pkwn/protocol";
import { estimateTextTokens } from "@pkwn/protocol/internal";
import type { DraftReply, EmitDelta } from "./wire-format.ts";

/** Honours stop sequences for a vendor that cannot, by watching the text as it streams. */
export class StopWatcher {
  /** The sequence that ended the text. */
  matched: string | undefined;
  readonly #sequences: readonly string[];
  readonly #emit: EmitDelta;
  #reasoning = "";
  #text = "";
  /** Text after `#text` that is held back, as it may be the start of a stop sequence. */
  #held = "";

  constructor(sequences: readonly string[], emit: EmitDelta) {
    this.#sequences = sequences;
    this.#emit = emit;
  }

  readonly feed: EmitDelta = (type, fragment) => {
    if (this.matched !== undefined) {
      return;
    }
    if (type === "reasoning_delta") {
      this.#reasoning += fragment;
      this.#emit(type, fragment);
      return;
    }
    const text = this.#held + fragment;
    const match = firstMatch(text, this.#sequences);
    const end = match?.start ?? partialMatchStart(text, this.#sequences);
    this.matched = match?.sequence;
    this.#held = match ? "" : text.slice(end);
    this.#text += text.slice(0, end);
    this.#emit(type, text.slice(0, end));
  };

  /** Emits the held text, for a reply that ended without a stop sequence. */
  flush(): void {
    this.#emit("text_delta", this.#held);
  }

  /** The reply as far as the sequence. Vendors count tokens only at the end, so usage is estimated. */
  cutReply(input: string): DraftReply {
    return {
      content: [
        { type: "reasoning", text: this.#reasoning },
        { type: "text", text: this.#text },
      ],
      stopReason: "stop_sequence",
      stopDetail: this.matched,
      usage: {
        ...NO_USAGE,
        inputTokens: estimateTextTokens(input),
        outputTokens: estimateTextTokens(this.#reasoning + this.#text),
      },
    };
  }
}

/** The sequence that ends first, so that the result does not depend on how the text was split. */
function firstMatch(
  text: string,
  sequences: readonly string[],
): { sequence: string; start: number } | undefined {
  return sequences
    .map((sequence) => ({ sequence, start: text.indexOf(sequence) }))
    .filter(({ start }) => start >= 0)
    .sort((a, b) => a.start + a.sequence.length - (b.start + b.sequence.length))[0];
}

/**
 * The start of the longest suffix that could begin a sequence, or the text's length if none could.
 */
function partialMatchStart(text: string, sequences: readonly string[]): number {
  const longest = sequences.reduce((length, sequence) => Math.max(length, sequence.length), 0);
  for (let start = Math.max(text.length - longest, 0); start < text.length; start++) {
    const ending = text.slice(start);
    if (sequences.some((sequence) => sequence.startsWith(ending))) {
      return start;
    }
  }
  return text.length;
}
