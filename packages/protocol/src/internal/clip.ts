export interface Clip {
  add(text: string): void;
  text(): string;
}

/** Collects text of any length in bounded memory, keeping its head and its tail. */
export function createClip(maxChars: number): Clip {
  const half = Math.floor(maxChars / 2);
  let head = "";
  let tail = "";
  let totalChars = 0;
  return {
    add(text: string): void {
      const room = half - head.length;
      head += text.slice(0, room);
      tail = (tail + text.slice(room)).slice(-half);
      totalChars += text.length;
    },
    text(): string {
      const cutChars = totalChars - head.length - tail.length;
      const gap = cutChars > 0 ? `\n[${cutChars} of ${totalChars} characters cut here]\n` : "";
      // A cut may fall inside a surrogate pair, which vendors refuse.
      return (head + gap + tail).toWellFormed();
    },
  };
}

export function clip(text: string, maxChars: number): string {
  const clipped = createClip(maxChars);
  clipped.add(text);
  return clipped.text();
}
