import { InputError } from "@pkwn/protocol";
import { parseJson } from "@pkwn/protocol/internal";
import type { Command, Option } from "commander";

const ALIASES: Readonly<Record<string, string>> = {
  prompt: "intent",
  timeoutMs: "timeout",
  skills: "skillsJson",
};

/**
 * Sets the command's options from a JSON object with their names in camel case. Each value is read
 * as its flag would be, and a flag that was given wins.
 */
export function applyInputJson(command: Command, json: string): void {
  const fields = parseJson(json);
  if (typeof fields !== "object" || fields === null || Array.isArray(fields)) {
    throw badInput(`Give a JSON object, as in '{"intent": "Fix the build", "cwd": "/srv/app"}'.`);
  }
  const options = command.options.filter((option) => option.attributeName() !== "inputJson");
  for (const [field, value] of Object.entries(fields)) {
    const name = Object.hasOwn(ALIASES, field) ? ALIASES[field] : field;
    const option = options.find((each) => each.attributeName() === name);
    if (!option) {
      const known = options.map((each) => each.attributeName()).join(", ");
      throw badInput(`There is no field "${field}". Use ${known}.`);
    }
    if (value !== null && command.getOptionValueSource(option.attributeName()) !== "cli") {
      command.setOptionValue(option.attributeName(), readValue(option, field, value));
    }
  }
}

function readValue(option: Option, field: string, value: unknown): unknown {
  if (option.isBoolean()) {
    if (typeof value !== "boolean") {
      throw badInput(`${field}: Give true or false.`);
    }
    return value;
  }
  try {
    const written = asArgument(option, value);
    return option.parseArg ? option.parseArg(written, undefined) : written;
  } catch (error) {
    throw badInput(`${field}: ${(error as Error).message}`);
  }
}

function asArgument(option: Option, value: unknown): string {
  if (typeof value === "string" || typeof value === "number") {
    return String(value);
  }
  if (option.flags.endsWith("<json>")) {
    return JSON.stringify(value);
  }
  if (Array.isArray(value) && option.parseArg) {
    return value.join(",");
  }
  throw new TypeError("Give a string.");
}

function badInput(message: string): InputError {
  return new InputError("invalid_request", `Bad --input-json. ${message}`);
}
