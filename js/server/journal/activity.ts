// Calls run and refused, by tool. Running totals are stored at regular places in the chain, so the
// count for any period is a subtraction and two short stretches, however long the period is.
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
}

/** The statuses of the one entry that stands for a call that ran, by who journaled it. */
const RAN: Record<string, (string | null)[]> = {
  server: ["running"],
  client: ["done", "failed", "unknown"],
};

function sum(tallies: Tally[]): Tally[] {
  const totals = new Map<string | null, Tally>();
  for (const { tool, ran, refused } of tallies) {
    const total = totals.get(tool) ?? { ran: 0, refused: 0 };
    totals.set(tool, { tool, ran: total.ran + ran, refused: total.refused + refused });
  }
  return [...totals.values()];
}

/** Counts the entries after one place, up to and including another. */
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
    const overflow = note === null ? 0 : (JSON.parse(note) as Note).count;
    return {
      tool,
      ran: RAN[source]?.includes(status) ? count : 0,
      refused: count * (status === "denied" ? 1 : overflow),
    };
  });
}

/** The first or the last of the totals stored from a place on. */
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

/** The totals to build on, if a whole stretch has been journaled since. */
async function dueTotals(db: Database) {
  const { first, last } = await endsOfChain(db);
  const base = (await storedTotals(db, "desc", first - 1)) ?? { seq: first - 1, totals: [] };
  return last - base.seq >= JOURNAL_LIMITS.tallyEntries ? { ...base, first } : undefined;
}

/** Brings the stored totals up to date, a stretch a commit. Instances may do so at the same time. */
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

/** The busiest tool first. Call `updateTotals` before, or what came since is counted at one go. */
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
  const earlier = first.totals.map(({ tool, ran, refused }) => ({
    tool,
    ran: -ran,
    refused: -refused,
  }));

  const total = (tally: Tally) => tally.ran + tally.refused;
  return sum([...head, ...last.totals, ...earlier, ...tail])
    .filter(total)
    .sort((left, right) => total(right) - total(left));
}
