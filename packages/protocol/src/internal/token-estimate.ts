import type { AssistantBlock, Message, UserBlock } from "../history.ts";

/** What vendors charge for an image at the size they scale it down to. */
export const TOKENS_PER_IMAGE = 1600;
/** A PDF's page is read both as text and as a picture. */
export const TOKENS_PER_PAGE = 2500;

/** For English and code, with any of the vendors. */
const USUAL_BYTES_PER_TOKEN = 4;

type Block = UserBlock | AssistantBlock;

export interface TokenRates {
  bytesPerToken: number;
  /** Added to each block, for its role, call id and the like. */
  framingTokens: number;
}

export interface TokenEstimator {
  textTokens(text: string): number;
  blockTokens(blocks: readonly Block[]): number;
  messageTokens(message: Message): number;
  historyTokens(messages: readonly Message[]): number;
}

/** Estimates by size, as only one of the vendors offers an exact count. */
export function estimateTextTokens(text: string, bytesPerToken = USUAL_BYTES_PER_TOKEN): number {
  return Math.ceil(Buffer.byteLength(text) / bytesPerToken);
}

export function tokenEstimator({ bytesPerToken, framingTokens }: TokenRates): TokenEstimator {
  function textTokens(text: string): number {
    return estimateTextTokens(text, bytesPerToken);
  }

  function contentTokens(block: Block): number {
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

  function blockTokens(blocks: readonly Block[]): number {
    return blocks.reduce((sum, block) => sum + framingTokens + contentTokens(block), 0);
  }

  function messageTokens(message: Message): number {
    if (message.role !== "tool") {
      return blockTokens(message.content);
    }
    const images = message.images?.length ?? 0;
    return framingTokens + textTokens(message.output) + images * TOKENS_PER_IMAGE;
  }

  function historyTokens(messages: readonly Message[]): number {
    return messages.reduce((sum, message) => sum + messageTokens(message), 0);
  }

  return { textTokens, blockTokens, messageTokens, historyTokens };
}
