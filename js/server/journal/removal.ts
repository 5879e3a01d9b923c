// The two ways that data leaves the database: erasure of a person, and retention. Each leaves an
// entry in the chain that says what it took, which is how verification tells them from tampering.
import { sql } from "kysely";
import { FIXED } from "../config/limits.js";
import { userBucket } from "../sessions/caller.js";
import type { Store } from "../store/store.js";
import { OWNED_TABLES } from "../store/tables.js";
import type { Transaction } from "../store/transaction.js";
import type { Note } from "./entry.js";
import type { Removed } from "./types.js";

function runsOf(numbers: number[]): [number, number][] {
  const runs: [number, number][] = [];
  for (const number of numbers.sort((left, right) => left - right)) {
    const last = runs.at(-1);
    if (last?.[1] === number - 1) {
      last[1] = number;
    } else {
      runs.push([number, number]);
    }
  }
  return runs;
}

export async function erasePerson(
  store: Store,
  column: "user_id" | "session_id",
  id: string,
  by: string | undefined,
): Promise<Removed> {
  const removed = await store.write(async (transaction) => {
    const { db } = transaction;
    // Entries waiting for this same commit may be the person's too.
    await transaction.flush();
    const owners = [[column, id] as const];
    if (column === "user_id") {
      // What a user did before signing in names only the session.
      const sessions = await db
        .selectFrom("callgate_sessions")
        .select("session_id")
        .where("user_id", "=", id)
        .where("was_anonymous", "=", 1)
        .execute();
      owners.push(...sessions.map(({ session_id }) => ["session_id", session_id] as const));
    }

    const entries: { seq: number }[] = [];
    let rows = 0;
    for (const [key, value] of owners) {
      const blanked = await db
        .updateTable("callgate_journal")
        .set({ session_id: null, user_id: null, name: null, payload: null, salt: null })
        .where(key, "=", value)
        .returning("seq")
        .execute();
      for (const entry of blanked) {
        entries.push(entry);
      }
      for (const table of OWNED_TABLES) {
        const result = await db.deleteFrom(table).where(key, "=", value).executeTakeFirstOrThrow();
        rows += Number(result.numDeletedRows);
      }
      const owner = key === "user_id" ? userBucket(value) : value;
      const prefix = `${owner} `;
      await db
        .deleteFrom("callgate_counters")
        .where(sql`substr(name, 1, length(${prefix}))`, "=", prefix)
        .execute();
      await db.deleteFrom("callgate_leases").where("bucket", "=", owner).execute();
    }

    const note: Note = { count: entries.length, erased: runsOf(entries.map(({ seq }) => seq)) };
    transaction.append({
      event: "erasure",
      source: "server",
      note: JSON.stringify(note),
      payload: by === undefined ? null : JSON.stringify({ by }),
    });
    return { entries: entries.length, rows };
  });
  await store.scrub();
  return removed;
}

/** Removes one page from the start of the chain. It stops at the first entry that is too young. */
async function pruneEntries(transaction: Transaction, before: number): Promise<number> {
  const { db } = transaction;
  const oldest = await db
    .selectFrom("callgate_journal")
    .select(["seq", "hash", "at"])
    .orderBy("seq")
    .limit(FIXED.pageRows)
    .execute();
  const young = oldest.findIndex((entry) => entry.at >= before);
  const count = young < 0 ? oldest.length : young;
  const last = oldest[count - 1];
  if (last) {
    const note: Note = { count, through: { seq: last.seq, hash: last.hash } };
    transaction.append({ event: "retention", source: "server", note: JSON.stringify(note) });
    // The new entry must link to the chain's end before that can go.
    await transaction.flush();
    await db.deleteFrom("callgate_journal").where("seq", "<=", last.seq).execute();
  }
  return count;
}

async function pruneRows(
  { db }: Transaction,
  table: (typeof OWNED_TABLES)[number],
  before: number,
): Promise<number> {
  const pageEnd = await db
    .selectFrom(table)
    .select("created_at")
    .where("created_at", "<", before)
    .orderBy("created_at")
    .limit(1)
    .offset(FIXED.pageRows)
    .executeTakeFirst();
  const result = await db
    .deleteFrom(table)
    .where("created_at", "<=", pageEnd?.created_at ?? before - 1)
    .executeTakeFirstOrThrow();
  return Number(result.numDeletedRows);
}

/** Removes everything from before a time, a page a transaction, until done or `signal` aborts. */
export async function prune(store: Store, before: number, signal?: AbortSignal): Promise<Removed> {
  async function repeat(step: (transaction: Transaction) => Promise<number>): Promise<number> {
    let total = 0;
    for (let count = FIXED.pageRows; count >= FIXED.pageRows && !signal?.aborted; total += count) {
      count = await store.write(step);
    }
    return total;
  }

  const entries = await repeat((transaction) => pruneEntries(transaction, before));
  let rows = 0;
  for (const table of OWNED_TABLES) {
    rows += await repeat((transaction) => pruneRows(transaction, table, before));
  }
  if (entries + rows > 0) {
    await store.scrub();
  }
  return { entries, rows };
}
