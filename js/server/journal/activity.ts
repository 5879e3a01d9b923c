// Calls run and refused, and what rules did, by tool. Running totals are stored every
// `JOURNAL_LIMITS.tallyEntries` entries. So the count for any period is the difference of two totals,
// plus the few entries at each end.
import { setImmediate } from "node:timers/promises";
import type { Database } from "../store/connection.js";
import type { Store } from "../store/store.js";
import type { Note } from "./entry.js";
import { JOURNAL_LIMITS } from "./limits.js";
import { endsOfChain } from "./search.js";

export interface Tally {
  /** Null for the names that no tool has. */
  tool: string | null;
  ran: number;
  refused: number;
  /** How many entries have each mark of marks.ts. Totals stored with schema 2 have none. */
  marks?: Record<string, number>;
}

/** By an entry's source: the statuses that count as a run. A call has only one such entry. */
const RAN: Record<string, (string | null)[]> = {
  server: ["running"],
  client: ["done", "failed", "unknown"],
};

/** The sum of `added` less that of `removed`, by tool. */
function sum(added: Tally[], removed: Tally[] = []): Tally[] {
  const totals = new Map<string | null, Required<Tally>>();
  for (const [index, { tool, ran, refused, marks = {} }] of [...added, ...removed].entries()) {
    const sign = index < added.length ? 1 : -1;
    const total = totals.get(tool) ?? { tool, ran: 0, refused: 0, marks: {} };
    totals.set(tool, total);
    total.ran += sign * ran;
    total.refused += sign * refused;
    for (const [mark, count] of Object.entries(marks)) {
      total.marks[mark] = (total.marks[mark] ?? 0) + sign * count;
    }
  }
  return [...totals.values()];
}

/** Counts the entries whose `seq` is above `after`, up to and including `through`. */
async function countStretch(db: Database, after: number, through: number): Promise<Tally[]> {
  const groups = await db
    .selectFrom("callgate_journal")
    .select(["tool", "source", "status", "note", db.fn.countAll<number>().as("count")])
    .where("seq", ">", after)
    .where("seq", "<=", through)
    .where("event", "in", ["call", "overflow"])
    .groupBy(["tool", "source", "status", "note"])
    .execute();
  return groups.map(({ tool, source, status, note, count }) => {
    const { count: overflow = 0, marks = [] } = JSON.parse(note ?? "{}") as Note;
    return {
      tool,
      ran: RAN[source]?.includes(status) ? count : 0,
      refused: count * (status === "denied" ? 1 : overflow),
      marks: Object.fromEntries(marks.map((mark) => [mark, count])),
    };
  });
}

/** The first or the last of the totals whose `seq` is at least `from`. */
async function storedTotals(db: Database, order: "asc" | "desc", from: number) {
  const row = await db
    .selectFrom("callgate_tallies")
    .selectAll()
    .where("seq", ">=", from)
    .orderBy("seq", order)
    .limit(1)
    .executeTakeFirst();
  return row && { seq: row.seq, totals: JSON.parse(row.totals) as Tally[] };
}

/** The latest totals, if enough entries have followed them for the next to be stored. */
async function dueTotals(db: Database) {
  const { first, last } = await endsOfChain(db);
  const base = (await storedTotals(db, "desc", first - 1)) ?? { seq: first - 1, totals: [] };
  return last - base.seq >= JOURNAL_LIMITS.tallyEntries ? { ...base, first } : undefined;
}

/** Brings the stored totals up to date, one in each commit. Instances may do so at the same time. */
export async function updateTotals(store: Store, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && (await dueTotals(store.db))) {
    await store.write(async ({ db }) => {
      const base = await dueTotals(db);
      if (base) {
        const seq = base.seq + JOURNAL_LIMITS.tallyEntries;
        const totals = sum([...base.totals, ...(await countStretch(db, base.seq, seq))]);
        await db
          .insertInto("callgate_tallies")
          .values({ seq, totals: JSON.stringify(totals) })
          .execute();
        await db
          .deleteFrom("callgate_tallies")
          .where("seq", "<", base.first - 1)
          .execute();
      }
    });
  }
}

/** The busiest tool first. Call `updateTotals` first, or one query counts all the newer entries. */
export async function activitySince(db: Database, since: number): Promise<Tally[]> {
  const start = await db
    .selectFrom("callgate_journal")
    .select("seq")
    .where("at", ">=", since)
    .orderBy("at")
    .orderBy("seq")
    .limit(1)
    .executeTakeFirst();
  if (!start) {
    return [];
  }

  const outset = { seq: start.seq - 1, totals: [] };
  const first = (await storedTotals(db, "asc", outset.seq)) ?? outset;
  const last = first === outset ? first : ((await storedTotals(db, "desc", first.seq)) ?? first);
  const head = await countStretch(db, outset.seq, first.seq);
  await setImmediate();
  const tail = await countStretch(db, last.seq, Number.MAX_SAFE_INTEGER);
  const total = (tally: Tally) => tally.ran + tally.refused;
  return sum([...head, ...last.totals, ...tail], first.totals)
    .filter((tally) => total(tally) || Object.values(tally.marks ?? {}).some(Boolean))
    .sort((left, right) => total(right) - total(left));
}
