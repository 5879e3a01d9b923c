// What the commands print. Much of it was written by a model or a visitor, so control characters
// are escaped before they reach a terminal.
import { stringifyJson } from "../core/json.js";
import type { Problem } from "../core/types.js";

const CONTROLS = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** One line, with control characters written as JSON escapes. */
export function escapeControls(text: string): string {
  return text.replace(
    CONTROLS,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function print(...lines: string[]): void {
  process.stdout.write(lines.map((line) => `${escapeControls(line)}\n`).join(""));
}

export function printJson(value: unknown): void {
  print(stringifyJson(value));
}

/** "1 error", "2 errors". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

export function shorten(text: string, length: number): string {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length).join("")}…` : text;
}

export function describeProblem({ code, path, message }: Problem): string {
  return `${code}${path && ` at ${path}`}${message && `: ${message}`}`;
}
