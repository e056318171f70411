import type { AssistantBlock, Message, UserBlock } from "@pkwn/protocol";
import { TOKENS_PER_IMAGE, TOKENS_PER_PAGE } from "@pkwn/protocol/internal";

/** Prose runs to about four bytes a token, code and CJK text to about three. Erring high is safe. */
export const BYTES_PER_TOKEN = 3;
/** Roles, call ids and the like. */
const FRAMING_TOKENS = 8;

export function textTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

export function blockTokens(blocks: readonly (UserBlock | AssistantBlock)[]): number {
  return blocks.reduce((sum, block) => sum + FRAMING_TOKENS + contentTokens(block), 0);
}

export function messageTokens(message: Message): number {
  if (message.role !== "tool") {
    return blockTokens(message.content);
  }
  const images = message.images?.length ?? 0;
  return FRAMING_TOKENS + textTokens(message.output) + images * TOKENS_PER_IMAGE;
}

export function historyTokens(messages: readonly Message[]): number {
  return messages.reduce((sum, message) => sum + messageTokens(message), 0);
}

function contentTokens(block: UserBlock | AssistantBlock): number {
  switch (block.type) {
    case "image":
      return TOKENS_PER_IMAGE;
    case "document":
      return block.pages * TOKENS_PER_PAGE;
    case "tool_call":
      return textTokens(block.name + JSON.stringify(block.input));
    default:
      return textTokens(block.text);
  }
}
