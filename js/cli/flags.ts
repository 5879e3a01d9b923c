// Flags and operands that several commands share, and the reading of flags' values.
import { existsSync } from "node:fs";
import { parseJson } from "../core/json.js";
import { UsageError } from "./command.js";

const MANIFEST_NAMES = ["callgate.yaml", "callgate.yml", "callgate.json"];

/** The system prompt's file, beside the manifest. In a .env file, a "#" or a quote would cut it. */
export const PROMPT_FILE = "callgate.prompt.md";

export const DATABASE_FLAG = {
  database: {
    value: "FILE|URL",
    help: "A SQLite file or postgres:// URL. Default: $CALLGATE_DATABASE, else callgate.db.",
  },
} as const;

export const RECORD_FLAGS = {
  records: { value: "FILE", help: "Fixtures: by read tool, a list of { arguments, result }." },
} as const;

export const CODE_FLAGS = {
  handlers: { value: "FILE", help: "A module that exports a function for each handler tool." },
  config: { value: "FILE", help: "A module that exports other options of createEndpoint." },
  env: { value: "FILE", help: "A .env file of secrets and the model's variables." },
} as const;

export const SITE_FLAGS = {
  ...CODE_FLAGS,
  documents: {
    value: "FOLDER",
    help: "What builtin: documents searches. Default: documents, beside the manifest.",
  },
  prompt: {
    value: "FILE",
    help: "The system prompt. Default: callgate.prompt.md, beside the manifest.",
  },
} as const;

export const PERIOD_FLAGS = {
  since: { value: "TIME", help: "From this time on: 2030-01-31 or 2030-01-31T09:00:00Z." },
  until: { value: "TIME", help: "Before this time." },
} as const;

export function databaseOf(given: string | undefined): string {
  return given ?? (process.env.CALLGATE_DATABASE || "callgate.db");
}

/** The one manifest in the working folder that has a usual name. */
export function usualManifest(): string {
  const found = MANIFEST_NAMES.filter((name) => existsSync(name));
  if (found.length > 1) {
    throw new UsageError(`Name the manifest: this folder has ${found.join(" and ")}.`);
  }
  if (found[0] === undefined) {
    throw new UsageError('Name a manifest, or write one with "callgate init".');
  }
  return found[0];
}

export function wholeNumber(flag: string, text: string, most = Number.MAX_SAFE_INTEGER): number {
  if (!/^\d+$/.test(text) || Number(text) > most) {
    const bound = most < Number.MAX_SAFE_INTEGER ? ` up to ${most}` : "";
    throw new UsageError(`Expected ${flag} to be a whole number${bound}, got "${text}".`);
  }
  return Number(text);
}

export function oneOf<Choice extends string>(
  flag: string,
  text: string,
  choices: readonly Choice[],
): Choice {
  const choice = choices.find((candidate) => candidate === text);
  if (choice === undefined) {
    throw new UsageError(`Expected ${flag} to be one of ${choices.join(", ")}, got "${text}".`);
  }
  return choice;
}

export function jsonObject<Value = object>(flag: string, text?: string): Value | undefined {
  if (text === undefined) {
    return undefined;
  }
  try {
    if (text.trimStart().startsWith("{")) {
      return parseJson(text) as Value;
    }
  } catch {
    // Reported below.
  }
  throw new UsageError(`Expected ${flag} to be a JSON object, got ${text}`);
}

/** Refuses flags that would be ignored in this form of a command. */
export function refuseFlags(values: object, names: string[], form: string): void {
  const given = names.find((name) => name in values);
  if (given) {
    throw new UsageError(`--${given} is only for use with ${form}.`);
  }
}
