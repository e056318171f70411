import { InputError } from "@pkwn/protocol";
import { bodyTooLarge, MAX_BODY_BYTES } from "@pkwn/protocol/internal";

/** The words of the command line, or stdin if they are a lone `-`. */
export async function readPrompt(words: readonly string[]): Promise<string> {
  const written = words.join(" ");
  const prompt = written === "-" ? await readStdin() : written;
  if (prompt.trim() === "") {
    throw new InputError("empty_prompt", "The prompt is empty. Say what the agent is to do.");
  }
  return prompt;
}

async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) {
      throw bodyTooLarge("prompt");
    }
    chunks.push(chunk);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new InputError("invalid_prompt", "The prompt on stdin is not UTF-8 text. Convert it.");
  }
}
