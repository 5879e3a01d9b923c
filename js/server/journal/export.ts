import type { JournalFunctions } from "../../core/journal.js";
import { stringifyJson } from "../../core/json.js";
import { expectOption } from "../config/check.js";
import type { Database } from "../store/connection.js";
import type { Filter } from "./filter.js";
import { allEntries } from "./search.js";
import type { JournalEntry } from "./types.js";

const CSV_COLUMNS = [
  "seq",
  "at",
  "event",
  "source",
  "callId",
  "key",
  "session",
  "user",
  "audience",
  "tool",
  "decision",
  "status",
  "arguments",
  "truncated",
  "problems",
  "repairs",
  "result",
  "display",
  "error",
  "durationMs",
  "by",
  "reason",
  "count",
  "erased",
  "escalation",
  "lookups",
  "preview",
  "revision",
  "logged",
  "faults",
  "hash",
] satisfies (keyof JournalEntry)[];

/** What a spreadsheet may take for the start of a formula, in full width too. */
const FORMULA = /^[\t\r\n]|^[\s\0]*[=+\-@＝＋－＠]/;

/** Where lists are written with semicolons, a spreadsheet splits there even within quotes. */
const FORMULA_AFTER_SEPARATOR = /([;\t\r\n])(?=[ "]{0,16}[=+\-@＝＋－＠])/g;

function csvCell(value: unknown): string {
  if (value === undefined || typeof value === "number") {
    return String(value ?? "");
  }
  const text = typeof value === "string" ? value : stringifyJson(value);
  const inert = (FORMULA.test(text) ? "'" : "") + text.replace(FORMULA_AFTER_SEPARATOR, "$1'");
  return /[",;\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

const EXPORTS = {
  jsonl: { header: undefined, line: (entry: JournalEntry) => `${stringifyJson(entry)}\n` },
  csv: {
    header: `${CSV_COLUMNS.join(",")}\r\n`,
    line: (entry: JournalEntry) =>
      `${CSV_COLUMNS.map((column) => csvCell(entry[column])).join(",")}\r\n`,
  },
};

/** Every matching entry, oldest first, as lines that include their ends. */
export async function* exportLines(
  db: Database,
  filter: Filter,
  format: keyof typeof EXPORTS,
  mask: JournalFunctions["mask"],
): AsyncGenerator<string> {
  expectOption(Object.hasOwn(EXPORTS, format), "format", '"jsonl" or "csv"');
  const { header, line } = EXPORTS[format];
  if (header) {
    yield header;
  }
  for await (const entry of allEntries(db, { ...filter, order: "oldest" }, mask)) {
    yield line(entry);
  }
}
