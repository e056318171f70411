import { PkwnError } from "@pkwn/protocol";
import { counted } from "@pkwn/protocol/internal";

const MAX_BYTES = 50_000;
const NEWLINE = 0x0a;

export interface LineRange {
  /** Counted from 1. */
  first: number;
  limit: number;
}

type Chunks = Iterable<Buffer> | AsyncIterable<Buffer>;

/** The lines as they are in the file, and a note on how to go on if there are more. */
export async function readLines(chunks: Chunks, { first, limit }: LineRange): Promise<string> {
  const bytes = await bytesFromLine(chunks, first);
  if (bytes.length === 0) {
    return "[The file is empty.]";
  }

  let end = 0;
  let lines = 0;
  while (lines < limit && end < bytes.length) {
    const lineEnd = bytes.indexOf(NEWLINE, end) + 1 || bytes.length;
    if (lineEnd > MAX_BYTES) {
      break;
    }
    end = lineEnd;
    lines += 1;
  }

  const text = new TextDecoder().decode(bytes.subarray(0, end || MAX_BYTES));
  if (lines === 0) {
    return `${text}\n[Line ${first} is cut at 50 KB. The next is at offset=${first + 1}.]`;
  }
  if (end < bytes.length) {
    return `${text}[Lines ${first}-${first + lines - 1}. Go on with offset=${first + lines}.]`;
  }
  return text;
}

/** Reads only a little more than can be shown, and keeps nothing that comes before the line. */
async function bytesFromLine(chunks: Chunks, first: number): Promise<Buffer> {
  let kept = Buffer.alloc(0);
  let line = 1;
  let endsMidLine = false;
  for await (const chunk of chunks) {
    let start = 0;
    while (line < first && start < chunk.length) {
      const newline = chunk.indexOf(NEWLINE, start);
      endsMidLine = newline < 0;
      start = endsMidLine ? chunk.length : newline + 1;
      line += endsMidLine ? 0 : 1;
    }
    kept = Buffer.concat([kept, chunk.subarray(start, start + MAX_BYTES + 1)]);
    if (kept.length > MAX_BYTES) {
      break;
    }
  }
  if (kept.length === 0 && first > 1) {
    const length = counted(endsMidLine ? line : line - 1, "line");
    throw new PkwnError("offset_past_end", `The file has only ${length}. Use a lower offset.`);
  }
  return kept;
}
