import { hasSameJson, wellFormedJson } from "./json.ts";

interface Encoded {
  /** The body without its history, and then each entry of the history. */
  parts: readonly unknown[];
  /** Where each part ends in `bytes`. */
  ends: readonly number[];
  /** The body, followed by room for the next ones. */
  bytes: Buffer;
  /** Whether its request has been answered, so that the bytes may be overwritten. */
  isReleased: boolean;
}

export interface EncodedBody {
  body: Buffer;
  /** Call this once the vendor has answered. The next body may then overwrite this one. */
  release(): void;
}

/** Allocating and filling 2 MB at each step would be a third of its work. */
const ROOM_TO_GROW = 1.25;

/** The last body of each conversation, weakly keyed by its first message. */
const lastBodies = new WeakMap<object, Encoded>();

/**
 * Encodes a request's body as well-formed JSON. Each request extends the previous one, so only the
 * new part is serialised. In a long session, serialising it all would be most of a step's work.
 */
export function encodeBody(body: object, firstMessage: object | undefined): EncodedBody {
  const [name = "", history] = Object.entries(body).at(-1) ?? [];
  if (!firstMessage || !Array.isArray(history)) {
    return { body: Buffer.from(wellFormedJson(body)), release: () => {} };
  }
  const parts = [{ ...body, [name]: [] }, ...history];
  const last = lastBodies.get(firstMessage);
  let shared = 0;
  while (last && shared < parts.length && hasSameJson(parts[shared], last.parts[shared])) {
    shared += 1;
  }

  const ends = last?.ends.slice(0, shared) ?? [];
  const keptBytes = ends.at(-1) ?? 0;
  const added: string[] = [];
  for (const part of parts.slice(shared)) {
    const json = wellFormedJson(part);
    const isHead = ends.length === 0;
    const text = isHead ? json.slice(0, -"]}".length) : `${ends.length > 1 ? "," : ""}${json}`;
    added.push(text);
    ends.push((ends.at(-1) ?? 0) + Buffer.byteLength(text));
  }
  const length = (ends.at(-1) ?? 0) + "]}".length;
  const bytes = bufferAfter(last, keptBytes, length);
  bytes.write(`${added.join("")}]}`, keptBytes);
  const encoded = { parts, ends, bytes, isReleased: false };
  lastBodies.set(firstMessage, encoded);
  return {
    body: bytes.subarray(0, length),
    release(): void {
      encoded.isReleased = true;
    },
  };
}

/** A buffer of at least `length` that starts with the last body's first `keptBytes`. */
function bufferAfter(last: Encoded | undefined, keptBytes: number, length: number): Buffer {
  if (last?.isReleased && length <= last.bytes.length) {
    return last.bytes;
  }
  const bytes = Buffer.allocUnsafe(Math.ceil(length * ROOM_TO_GROW));
  last?.bytes.copy(bytes, 0, 0, keptBytes);
  return bytes;
}
