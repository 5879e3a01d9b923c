// Deletes old records, but never work that someone has yet to finish. It leaves an entry in the
// chain that says what it took, which is how verification tells it from tampering.
import { type RawBuilder, sql } from "kysely";
import type { Gate } from "../../core/gate.js";
import { HISTORY_DAYS } from "../../core/records.js";
import { FIXED, PERIODS } from "../config/limits.js";
import type { Database } from "../store/connection.js";
import type { Store } from "../store/store.js";
import { OWNED_TABLES } from "../store/tables.js";
import type { Transaction } from "../store/transaction.js";
import type { Note } from "./entry.js";
import type { Removed } from "./types.js";

type OwnedTable = (typeof OWNED_TABLES)[number];

export function retentionStart(retentionDays: number, now = Date.now()): number {
  return Math.max(0, Math.floor(now - retentionDays * PERIODS.day));
}

/** The key under which the database names a tool whose history rules read. */
const HISTORY_KEY = "history";

/** Throws if calls would be deleted while rules can still read them as the history of `tool`. */
function expectHistoryKept(tool: string | undefined, retentionDays: number): void {
  if (tool !== undefined && retentionDays < HISTORY_DAYS) {
    throw new TypeError(
      `The manifest reads history.${tool}, which goes back ${HISTORY_DAYS} days, but \`retentionDays\` is ${retentionDays}.`,
    );
  }
}

/** Checks `retentionDays`, and stores whether rules read history, for a `prune` with no manifest. */
export async function protectHistory(store: Store, gate: Gate, retentionDays: number) {
  const [tool] = gate.manifest.tools.flatMap(({ name }) => gate.reads(name).history);
  expectHistoryKept(tool, retentionDays);
  await store.write(async ({ db }) => {
    await db.deleteFrom("callgate_keys").where("name", "=", HISTORY_KEY).execute();
    if (tool !== undefined) {
      await db.insertInto("callgate_keys").values({ name: HISTORY_KEY, value: tool }).execute();
    }
  });
}

/** `prune`, as the owner asks for it. */
export async function pruneDays(store: Store, retentionDays: number): Promise<Removed> {
  const keys = store.db.selectFrom("callgate_keys").select("value");
  const noted = await keys.where("name", "=", HISTORY_KEY).executeTakeFirst();
  expectHistoryKept(noted?.value, retentionDays);
  return prune(store, retentionStart(retentionDays));
}

/** Whether nothing in a row's conversation still waits for staff, who would need to read it. */
function isAnswered(table: OwnedTable): RawBuilder<boolean> {
  return sql`not exists (
    select 1 from callgate_conversations as own
    join callgate_conversations as part on part.thread = own.thread
    where own.session_id = ${sql.ref(`${table}.session_id`)} and (
      exists (select 1 from callgate_inbox as item where item.session_id = part.session_id
        and item.kind || '' = 'handover' and item.handled_at is null)
      or exists (select 1 from callgate_calls as waiting where waiting.session_id = part.session_id
        and waiting.staff_queue || '' = 'needs_confirmation')))`;
}

/** Which of a table's old rows may go. */
function isFinished(table: OwnedTable, before: number): RawBuilder<boolean> {
  switch (table) {
    case "callgate_calls":
      // History dates a call from its start, which an approval can put days after its proposal.
      return sql`work is null and coalesce(started_at, 0) < ${before}`;
    case "callgate_outbox":
      // Delivery deletes a row, so each one here has yet to reach its receiver.
      return sql`1 = 0`;
    case "callgate_inbox": {
      // A request that is still open is answered through the same visitor's contact details.
      const noOpenItem = (owner: string) => sql`not exists (
        select 1 from callgate_inbox as item where item.handled_at is null
          and item.kind <> 'unanswered' and item.${sql.ref(owner)} = callgate_inbox.${sql.ref(owner)})`;
      // Nobody waits for the answer to an unanswered question, so an open one goes too.
      return sql`(handled_at < ${before} or (kind = 'unanswered' and handled_at is null))
        and (kind <> 'contact' or (${noOpenItem("session_id")} and ${noOpenItem("user_id")}))`;
    }
    case "callgate_lines":
      return isAnswered(table);
    case "callgate_conversations":
      return sql`${isAnswered(table)} and not exists (select 1 from callgate_lines as line
        where line.session_id = callgate_conversations.session_id)`;
    default:
      return sql`1 = 1`;
  }
}

/** The `seq` of the latest entry from before a time, or 0. */
async function lastOldEntry(db: Database, before: number): Promise<number> {
  const entry = await db
    .selectFrom("callgate_journal")
    .select("seq")
    .where("at", "<", before)
    .orderBy("at", "desc")
    .orderBy("seq", "desc")
    .limit(1)
    .executeTakeFirst();
  return entry?.seq ?? 0;
}

/**
 * Removes one page from the start of the chain, up to the first entry that is too young. An entry
 * dated in the future is as old as those that follow it.
 */
async function pruneEntries(transaction: Transaction, before: number): Promise<number> {
  const { db } = transaction;
  const oldest = await db
    .selectFrom("callgate_journal")
    .select(["seq", "hash", "at"])
    .where("seq", "<=", await lastOldEntry(db, before))
    .orderBy("seq")
    .limit(FIXED.pageRows)
    .execute();
  const future = Date.now() + FIXED.clockSkewMs;
  const young = oldest.findIndex(({ at }) => at >= before && at < future);
  const count = young < 0 ? oldest.length : young;
  const last = oldest[count - 1];
  if (last) {
    const note: Note = { count, through: { seq: last.seq, hash: last.hash } };
    transaction.append({ event: "retention", source: "server", note: JSON.stringify(note) });
    // The new entry is written first, since it links to the chain's last one, which may be deleted.
    await transaction.flush();
    await db.deleteFrom("callgate_journal").where("seq", "<=", last.seq).execute();
  }
  return count;
}

async function pruneRows({ db }: Transaction, table: OwnedTable, before: number): Promise<number> {
  const finished = isFinished(table, before);
  const pageEnd = await db
    .selectFrom(table)
    .select("created_at")
    .where("created_at", "<", before)
    .where(finished)
    .orderBy("created_at")
    .limit(1)
    .offset(FIXED.pageRows)
    .executeTakeFirst();
  const result = await db
    .deleteFrom(table)
    .where("created_at", "<=", pageEnd?.created_at ?? before - 1)
    .where(finished)
    .executeTakeFirstOrThrow();
  return Number(result.numDeletedRows);
}

/** Removes what was finished before a time, a page a transaction, until `signal` aborts. */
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
  const isScrubbed = entries + rows === 0 || (await store.scrub());
  return isScrubbed ? { entries, rows } : { entries, rows, scrubbed: false };
}

/** Changes whenever any process erases or prunes. */
export async function lastRemoval(db: Database): Promise<string> {
  const latest = (event: string) =>
    sql`(select max(seq) from callgate_journal where event = ${event} and note is not null)`;
  const query = sql`select ${latest("erasure")} as erasure, ${latest("retention")} as retention`;
  return JSON.stringify((await query.execute(db)).rows);
}
