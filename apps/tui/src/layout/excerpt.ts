import { counted } from "@pkwn/protocol/internal";
import { truncate } from "../text/fit.ts";
import { type Line, span } from "../text/line.ts";

/** The most rows that one prompt, output or diff takes when it is expanded. */
export const MAX_EXPANDED_ROWS = 2000;

/** The first `rows` rows that `lay` makes of a text. The rest of it is not laid out. */
export function excerpt(
  text: string,
  rows: number,
  width: number,
  lay: (text: string) => Line[],
): Line[] {
  const whole = text.trimEnd();
  const start = whole
    .slice(0, rows * width * 2)
    .split("\n", rows + 1)
    .join("\n");
  const lines = lay(start.toWellFormed());
  if (start.length === whole.length && lines.length <= rows + 1) {
    return lines;
  }
  const size = `${counted(whole.split("\n").length, "line")}, ${counted(whole.length, "character")}`;
  return [...lines.slice(0, rows), moreLine(size, rows, width)];
}

export function moreLine(what: string, rowsShown: number, width: number): Line {
  const way = rowsShown < MAX_EXPANDED_ROWS ? "Ctrl-O expands" : "`pkwn transcript` has it all";
  return truncate([span(`… ${what} · ${way}`, "dim")], width);
}
