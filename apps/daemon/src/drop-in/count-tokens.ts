import type { ClientRequest } from "@pkwn/api-formats";
import type { Message } from "@pkwn/protocol";
import { TOKENS_PER_IMAGE, TOKENS_PER_PAGE } from "@pkwn/protocol/internal";

const BYTES_PER_TOKEN = 3.5;
const TOKENS_PER_MESSAGE = 4;

/** An estimate that errs on the high side. Only one of the vendors could give an exact count. */
export function estimateTokens({
  settings,
  messages,
}: Pick<ClientRequest, "settings" | "messages">): number {
  const preamble = (settings.system ?? "") + (settings.tools ? JSON.stringify(settings.tools) : "");
  return Math.ceil(messages.reduce((sum, message) => sum + ofMessage(message), ofText(preamble)));
}

function ofMessage(message: Message): number {
  if (message.role === "tool") {
    return (
      TOKENS_PER_MESSAGE + ofText(message.output) + (message.images?.length ?? 0) * TOKENS_PER_IMAGE
    );
  }
  const blocks = message.content.map((block) => {
    if (block.type === "image") {
      return TOKENS_PER_IMAGE;
    }
    if (block.type === "document") {
      return block.pages * TOKENS_PER_PAGE;
    }
    return ofText(
      block.type === "tool_call" ? block.name + JSON.stringify(block.input) : block.text,
    );
  });
  return blocks.reduce((sum, tokens) => sum + tokens, TOKENS_PER_MESSAGE);
}

function ofText(text: string): number {
  return Buffer.byteLength(text) / BYTES_PER_TOKEN;
}
