import { stripVTControlCharacters } from "node:util";
import { oneLine } from "@pkwn/protocol/internal";

/** Accents, and the vowel points of Hebrew and Arabic, which people type or leave out at will. */
const OPTIONAL_MARKS = /[\u0300-\u036f\u05b0-\u05bd\u064b-\u0652]/g;

/** One line that is safe to print, with no colour codes, control characters or runs of spaces. */
export function plainText(text: string): string {
  return oneLine(stripVTControlCharacters(text.toWellFormed())).normalize("NFC");
}

/** The form in which texts are compared: without case, accents, ligatures or full-width forms. */
export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .toUpperCase()
    .toLowerCase()
    .replaceAll("ς", "σ")
    .replaceAll(OPTIONAL_MARKS, "")
    .normalize("NFC");
}

export function isAscii(text: string): boolean {
  return Buffer.byteLength(text) === text.length;
}
