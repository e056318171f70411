import { oneLine } from "@pkwn/protocol/internal";

const TITLE_LENGTH = 80;

export function titleFrom(firstMessage: string): string {
  const line = oneLine(firstMessage.trimStart().slice(0, TITLE_LENGTH * 4));
  const characters = [...line.toWellFormed()];
  const fits = characters.length <= TITLE_LENGTH;
  return fits ? characters.join("") : `${characters.slice(0, TITLE_LENGTH - 1).join("")}…`;
}
