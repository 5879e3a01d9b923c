// What the commands print. Much of it was written by a model or a visitor, so a terminal is never
// sent a character that it would obey.
import { stringifyJson } from "../core/json.js";
import type { Problem } from "../core/types.js";

const OBEYED = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** One line, with control characters written as JSON escapes. */
export function inert(text: string): string {
  return text.replace(OBEYED, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function print(...lines: string[]): void {
  process.stdout.write(lines.map((line) => `${inert(line)}\n`).join(""));
}

export function printJson(value: unknown): void {
  print(stringifyJson(value));
}

/** "1 error", "2 errors". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

export function describeProblem({ code, path, message }: Problem): string {
  return `${code}${path && ` at ${path}`}${message && `: ${message}`}`;
}
