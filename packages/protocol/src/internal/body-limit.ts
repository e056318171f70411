import { InputError } from "../errors.ts";

const MAX_BODY_MIB = 32;
export const MAX_BODY_BYTES = MAX_BODY_MIB * 2 ** 20;

export function bodyTooLarge(what: string): InputError {
  return new InputError(
    "body_too_large",
    `The ${what} is over ${MAX_BODY_MIB} MiB. Put the content in a file and name the file instead.`,
  );
}
