// Keeps a wrong clock from deleting records early. A clock that leaps ahead looks just like a long
// stop, so upkeep goes by the time before the leap until the new one has held for some days.
import { sql } from "kysely";
import { FIXED, PERIODS } from "../config/limits.js";
import type { Database } from "./connection.js";
import { type ClockRow, OWNED_TABLES } from "./tables.js";

/** Longer than any pause between a webhook's attempts, and than a sign-in to the console. */
const LONGEST_WAIT_MS = 2 * PERIODS.day;

function afterReading({ believed, doubted }: ClockRow, now: number): ClockRow {
  const hasHeld = doubted !== null && now - doubted >= FIXED.clockDoubtMs;
  const before = hasHeld ? doubted : believed;
  if (now - before <= FIXED.clockLeapMs) {
    return { believed: now, doubted: null };
  }
  return { believed: before, doubted: hasHeld ? now : Math.min(doubted ?? now, now) };
}

async function lastEntryTime(db: Database): Promise<number | undefined> {
  const newest = db.selectFrom("callgate_journal").select("at").orderBy("seq", "desc").limit(1);
  return (await newest.executeTakeFirst())?.at;
}

/** The time by which records may be deleted, and whether a leap has just been seen. */
export async function readClock(db: Database): Promise<{ time: number; hasLeapt: boolean }> {
  const now = Date.now();
  const stored = await db.selectFrom("callgate_clock").selectAll().executeTakeFirst();
  const last = stored ?? { believed: (await lastEntryTime(db)) ?? now, doubted: null };
  const next = afterReading(last, now);

  // An idle endpoint should not write at every reading.
  const hasMoved = Math.abs(next.believed - last.believed) > PERIODS.hour;
  if (!stored) {
    await db.insertInto("callgate_clock").values(next).execute();
  } else if (hasMoved || next.doubted !== last.doubted) {
    await db.updateTable("callgate_clock").set(next).execute();
  }
  return { time: next.believed, hasLeapt: next.doubted !== null && last.doubted === null };
}

/** Brings back to the present what was dated by a clock that ran ahead, with its deadlines. */
export async function redate(db: Database): Promise<void> {
  const now = Date.now();
  const deadlines: Record<string, string> = {
    callgate_sessions: "expires_at",
    callgate_calls: "due_at",
  };
  for (const table of OWNED_TABLES) {
    const column = deadlines[table];
    await db
      .updateTable(table)
      .set({
        created_at: now,
        ...(column && { [column]: sql`${sql.ref(column)} - created_at + ${now}` }),
      })
      .where("created_at", ">", now + FIXED.clockSkewMs)
      .execute();
  }

  const tooLate = now + LONGEST_WAIT_MS;
  await db
    .updateTable("callgate_outbox")
    .set({ due_at: now })
    .where("due_at", ">", tooLate)
    .execute();
  await db
    .updateTable("callgate_conversations")
    .set({ held_until: now })
    .where("held_until", ">", tooLate)
    .execute();
  for (const table of ["callgate_leases", "callgate_staff_sessions"] as const) {
    await db.deleteFrom(table).where("expires_at", ">", tooLate).execute();
  }
}
