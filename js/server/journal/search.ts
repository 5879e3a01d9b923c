// Reading the journal. Every query looks at one short stretch of one index, whatever the filter, so
// memory stays flat and visitors' calls go on between two of them.
import { setImmediate } from "node:timers/promises";
import type { JournalFunctions } from "../../core/journal.js";
import { stringifyJson } from "../../core/json.js";
import { expectOption } from "../config/check.js";
import { FIXED } from "../config/limits.js";
import type { Database } from "../store/connection.js";
import type { JournalRow } from "../store/tables.js";
import { showEntry } from "./entry.js";
import { type Filter, type Plan, planOf, readText } from "./filter.js";
import { JOURNAL_LIMITS } from "./limits.js";
import type { JournalEntry, JournalSearch } from "./types.js";

export type Search = Filter & JournalSearch;
type Mask = JournalFunctions["mask"];

/** The entries strictly between two places. */
interface Stretch {
  after: number;
  before: number;
  /** How many entries have been looked at once it is read. */
  reach: number;
  isLast: boolean;
}

export function pageSize(limit = 100): number {
  const isValid = Number.isInteger(limit) && limit > 0 && limit <= FIXED.searchRows;
  expectOption(isValid, "limit", `a whole number from 1 to ${FIXED.searchRows}`);
  return limit;
}

function isOldestFirst({ order = "newest" }: Search): boolean {
  return readText(order, "order") === "oldest";
}

function between(db: Database, condition: Plan["indexed"][number], after: number, before: number) {
  return db
    .selectFrom("callgate_journal")
    .where(condition)
    .where("seq", ">", after)
    .where("seq", "<", before);
}

/** Cuts the chain into stretches. The first is the size of a page, which is often all it takes. */
async function* stretchesOf(db: Database, plan: Plan, search: Search): AsyncGenerator<Stretch> {
  const { cursor, limit = JOURNAL_LIMITS.scanRows } = search;
  const isForward = isOldestFirst(search);
  let { after, before } = plan;
  if (cursor !== undefined) {
    expectOption(Number.isSafeInteger(cursor), "cursor", "the seq of an entry");
    after = isForward ? Math.max(after, cursor) : after;
    before = isForward ? before : Math.min(before, cursor);
  }

  let size = Math.min(limit, JOURNAL_LIMITS.scanRows);
  for (let reach = size; ; size = JOURNAL_LIMITS.scanRows, reach += size) {
    const starts: number[] = [];
    for (const condition of plan.indexed) {
      const next = await between(db, condition, after, before)
        .select("seq")
        .orderBy("seq", isForward ? "asc" : "desc")
        .limit(1)
        .offset(size)
        .execute();
      starts.push(...next.map(({ seq }) => seq));
    }
    if (starts.length === 0) {
      yield { after, before, reach, isLast: true };
      return;
    }
    if (isForward) {
      const next = Math.min(...starts);
      yield { after, before: next, reach, isLast: false };
      after = next - 1;
    } else {
      const next = Math.max(...starts);
      yield { after: next, before, reach, isLast: false };
      before = next + 1;
    }
    await setImmediate();
  }
}

/** A query for each indexed condition. The inner limit keeps the database from choosing another index. */
function matchesIn(db: Database, plan: Plan, { after, before }: Stretch) {
  return plan.indexed.map((condition) => {
    const rows = between(db, condition, after, before).selectAll().limit(Number.MAX_SAFE_INTEGER);
    return db.selectFrom(rows.as("stretch")).where((row) => row.and(plan.conditions));
  });
}

async function rowsIn(
  db: Database,
  plan: Plan,
  search: Search,
  stretch: Stretch,
): Promise<JournalRow[]> {
  const rows: JournalRow[] = [];
  for (const matches of matchesIn(db, plan, stretch)) {
    rows.push(...(await matches.selectAll().execute()));
  }
  const direction = isOldestFirst(search) ? 1 : -1;
  return rows.sort((left, right) => direction * (left.seq - right.seq));
}

/** Gives the rows, and lets other work in whenever their reader has been busy for a while. */
async function* paced(rows: JournalRow[]): AsyncGenerator<JournalRow> {
  let start = performance.now();
  for (const row of rows) {
    yield row;
    if (performance.now() - start > JOURNAL_LIMITS.sliceMs) {
      await setImmediate();
      start = performance.now();
    }
  }
}

/** Every row that the database takes to match. */
export async function* allRows(
  db: Database,
  search: Search,
): AsyncGenerator<JournalRow, undefined> {
  const plan = await planOf(db, search);
  for await (const stretch of stretchesOf(db, plan, search)) {
    yield* paced(await rowsIn(db, plan, search, stretch));
  }
}

function textsOf(entry: JournalEntry): string[] {
  const { key, result, display, problems = [], escalation = [], error, by, reason } = entry;
  const messages = [...problems, ...escalation, ...(entry.logged ?? [])].flatMap(
    ({ message, messages = {} }) => [message, ...Object.values(messages)],
  );
  const shown = entry.preview?.lines.map(({ value }) => value);
  const texts = [key, entry.arguments, ...messages, error, by, reason];
  return [...texts, result, display, shown, entry.faults].map((part = "") =>
    typeof part === "string" ? part : stringifyJson(part),
  );
}

/** Text is sought in what the reader is shown, or a masked value could be guessed letter by letter. */
function entryIfMatched(
  row: JournalRow,
  { needle }: Plan,
  { named, personal }: Search,
  mask: Mask,
): JournalEntry | undefined {
  const show = () => showEntry(row, personal === true ? undefined : mask);
  if (!needle || named?.tools.includes(row.tool ?? "")) {
    return show();
  }
  const holds = (entry: JournalEntry) =>
    (entry.user !== undefined && entry.user === named?.user) || textsOf(entry).some(needle.isIn);
  // The entry is searched unmasked first: masking is far slower, and can only take a match away.
  const entry = holds(showEntry(row)) ? show() : undefined;
  return entry && holds(entry) ? entry : undefined;
}

/** Gives the matches among the first `reach` entries looked at, then whether others were left. */
export async function* allEntries(
  db: Database,
  search: Search,
  mask: Mask,
  reach = Number.POSITIVE_INFINITY,
): AsyncGenerator<JournalEntry, boolean> {
  const plan = await planOf(db, search);
  for await (const stretch of stretchesOf(db, plan, search)) {
    for await (const row of paced(await rowsIn(db, plan, search, stretch))) {
      const entry = entryIfMatched(row, plan, search, mask);
      if (entry) {
        yield entry;
      }
    }
    if (stretch.reach >= reach && !stretch.isLast) {
      return true;
    }
  }
  return false;
}

/** Up to `limit` entries. `isPartial` says that the search gave up at `reach`, short of that. */
export async function readPage(
  db: Database,
  search: Search,
  mask: Mask,
  reach?: number,
): Promise<{ entries: JournalEntry[]; isPartial: boolean }> {
  const limit = pageSize(search.limit);
  const found = allEntries(db, { ...search, limit }, mask, reach);
  const entries: JournalEntry[] = [];
  while (entries.length < limit) {
    const { done, value } = await found.next();
    if (done) {
      return { entries, isPartial: value };
    }
    entries.push(value);
  }
  return { entries, isPartial: false };
}

/** The places of the oldest and the newest entry. In an empty chain the last is before the first. */
export async function endsOfChain(db: Database): Promise<{ first: number; last: number }> {
  const end = (order: "asc" | "desc") =>
    db.selectFrom("callgate_journal").select("seq").orderBy("seq", order).limit(1);
  const first = await end("asc").executeTakeFirst();
  const last = await end("desc").executeTakeFirst();
  return { first: first?.seq ?? 1, last: last?.seq ?? 0 };
}

/** How many entries match. With `isPartial` the counting stopped, and there may be more. */
export async function countEntries(
  db: Database,
  filter: Filter,
  mask: Mask,
  reach = Number.POSITIVE_INFINITY,
): Promise<{ count: number; isPartial: boolean }> {
  if (Object.entries(filter).every(([name, value]) => value === undefined || name === "personal")) {
    const { first, last } = await endsOfChain(db);
    return { count: last - first + 1, isPartial: false };
  }
  if (filter.text !== undefined) {
    const limit = JOURNAL_LIMITS.countedTexts;
    const { entries, isPartial } = await readPage(db, { ...filter, limit }, mask, reach);
    return { count: entries.length, isPartial: isPartial || entries.length === limit };
  }

  const plan = await planOf(db, filter);
  let count = 0;
  for await (const stretch of stretchesOf(db, plan, filter)) {
    for (const matches of matchesIn(db, plan, stretch)) {
      const counted = matches.select(db.fn.countAll<number>().as("count"));
      count += (await counted.executeTakeFirstOrThrow()).count;
    }
    if (!stretch.isLast && (stretch.reach >= reach || count >= JOURNAL_LIMITS.countedEntries)) {
      return { count, isPartial: true };
    }
  }
  return { count, isPartial: false };
}
