// Reading the journal. Long reads go a page at a time, so memory stays flat and writers go on.
import { setImmediate } from "node:timers/promises";
import { sql } from "kysely";
import type { JournalFunctions } from "../../core/journal.js";
import { stringifyJson } from "../../core/json.js";
import { expectOption } from "../config/check.js";
import { FIXED } from "../config/limits.js";
import { userIdOf } from "../sessions/caller.js";
import type { Database } from "../store/connection.js";
import type { JournalRow } from "../store/tables.js";
import { showEntry } from "./entry.js";
import type { JournalEntry, JournalFilter, JournalSearch } from "./types.js";

const COLUMNS = {
  session: "session_id",
  callId: "call_id",
  status: "status",
  source: "source",
  event: "event",
} as const;

const CHOICES: Record<string, string[]> = {
  status: [
    "denied",
    "needs_confirmation",
    "running",
    "done",
    "failed",
    "declined",
    "expired",
    "unknown",
  ],
  source: ["server", "client"],
  event: ["call", "overflow", "erasure", "retention", "staff", "webhook"],
  order: ["newest", "oldest"],
};

export const FILTER_KEYS = [
  ...Object.keys(COLUMNS),
  ...["tool", "user", "since", "until", "text", "personal"],
];

/** How the whole journal is read. */
export const FROM_THE_START = { order: "oldest", limit: FIXED.readRows } as const;

export function pageSize(limit = 100): number {
  const isValid = Number.isInteger(limit) && limit > 0 && limit <= FIXED.searchRows;
  expectOption(isValid, "limit", `a whole number from 1 to ${FIXED.searchRows}`);
  return limit;
}

function readText(value: unknown, name: string): string {
  const choices = CHOICES[name];
  const isValid = typeof value === "string" && (choices?.includes(value) ?? true);
  expectOption(isValid, name, choices ? `one of ${choices.join(", ")}` : "a string");
  return value as string;
}

/** A time with no offset would mean another instant on another machine. */
const ISO_TIME = /^\d{4}-\d\d-\d\d(T[\d:.]+(Z|[+-]\d\d:\d\d))?$/i;

function readTime(value: Date | number | string, name: string): number {
  const isAmbiguous = typeof value === "string" && !ISO_TIME.test(value);
  const time = isAmbiguous ? Number.NaN : new Date(value).getTime();
  const what = 'a Date, epoch milliseconds, "2030-01-31" or "2030-01-31T09:00:00Z"';
  expectOption(!Number.isNaN(time), name, what);
  return time;
}

function filtered(db: Database, filter: JournalFilter) {
  let query = db.selectFrom("callgate_journal").selectAll();
  for (const [name, column] of Object.entries(COLUMNS)) {
    const value = filter[name as keyof typeof COLUMNS];
    if (value !== undefined) {
      query = query.where(column, "=", readText(value, name));
    }
  }

  const { tool, user, since, until, text } = filter;
  if (tool !== undefined) {
    query = query.where((row) => row.or({ tool: readText(tool, "tool"), name: tool }));
  }
  if (user !== undefined) {
    query = query.where("user_id", "=", userIdOf(user, "user"));
  }
  if (since !== undefined) {
    query = query.where("at", ">=", readTime(since, "since"));
  }
  if (until !== undefined) {
    query = query.where("at", "<", readTime(until, "until"));
  }
  if (text !== undefined) {
    // This only narrows the rows down for `holdsText`. A payload escapes quotes and control
    // characters, and SQLite knows the case of ASCII alone, so the rest match anything here.
    const literal = readText(text, "text").replace(/[!%_]/g, "!$&");
    const pattern = `%${literal.replace(/(?:["\\]|[^ -~])+/g, "%")}%`;
    query = query.where(sql<boolean>`lower(payload) like lower(${pattern}) escape '!'`);
  }
  return query;
}

function searchRows(db: Database, search: JournalSearch): Promise<JournalRow[]> {
  const { order = "newest", cursor } = search;
  const isOldestFirst = readText(order, "order") === "oldest";
  let query = filtered(db, search);
  if (cursor !== undefined) {
    expectOption(Number.isSafeInteger(cursor), "cursor", "the seq of an entry");
    query = query.where("seq", isOldestFirst ? ">" : "<", cursor);
  }
  return query
    .orderBy("seq", isOldestFirst ? "asc" : "desc")
    .limit(pageSize(search.limit))
    .execute();
}

/** Every row that the database takes to match, `limit` at a time, until it has reached the end. */
export async function* allRows(db: Database, search: JournalSearch): AsyncGenerator<JournalRow> {
  const limit = pageSize(search.limit);
  for (let { cursor } = search; ; await setImmediate()) {
    const page = await searchRows(db, { ...search, limit, cursor });
    yield* page;
    if (page.length < limit) {
      return;
    }
    cursor = page.at(-1)?.seq;
  }
}

function holdsText(entry: JournalEntry, text: string): boolean {
  const { key, result, display, problems = [], error, by, reason } = entry;
  const messages = problems.map(({ message }) => message);
  return [key, entry.arguments, result, display, ...messages, error, by, reason]
    .map((part = "") => (typeof part === "string" ? part : stringifyJson(part)))
    .some((part) => part.toLowerCase().includes(text.toLowerCase()));
}

/** Text is sought in what the reader is shown, or a masked value could be guessed letter by letter. */
export async function* allEntries(
  db: Database,
  search: JournalSearch,
  mask: JournalFunctions["mask"],
): AsyncGenerator<JournalEntry> {
  for await (const row of allRows(db, search)) {
    const entry = showEntry(row, search.personal === true ? undefined : mask);
    if (search.text === undefined || holdsText(entry, search.text)) {
      yield entry;
    }
  }
}
