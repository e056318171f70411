import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { type Image, messageOf, type ToolOutput } from "@pkwn/protocol";
import { clip } from "@pkwn/protocol/internal";
import { checkImage } from "../files/read-image.ts";

const MAX_OUTPUT_CHARS = 50_000;
const MAX_IMAGES = 8;

export async function toToolOutput(result: CallToolResult): Promise<ToolOutput> {
  const { content, structuredContent, isError = false } = result;
  const lines: string[] = [];
  const images: Image[] = [];
  for (const block of content) {
    if (block.type !== "image" || images.length >= MAX_IMAGES) {
      lines.push(textOf(block));
      continue;
    }
    try {
      images.push((await checkImage("It", Buffer.from(block.data, "base64"))).image);
      lines.push(`[Image ${images.length}]`);
    } catch (error) {
      lines.push(`[An image was left out. ${messageOf(error)}]`);
    }
  }
  if (structuredContent !== undefined && !content.some(({ type }) => type === "text")) {
    lines.push(JSON.stringify(structuredContent));
  }
  const output = clip(lines.join("\n"), MAX_OUTPUT_CHARS) || "[No output.]";
  return { output, isError, ...(images.length > 0 && { images }) };
}

function textOf(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "resource_link":
      return `[${block.name}: ${block.uri}]`;
    case "resource":
      return "text" in block.resource ? block.resource.text : `[Not text: ${block.resource.uri}]`;
    default:
      return `[Left out: ${block.mimeType}]`;
  }
}
