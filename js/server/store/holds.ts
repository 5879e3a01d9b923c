// Which write holds each record, and which `once` values are taken. Both are kept as digests of the
// names that the core gives, and belong to no visitor, so they outlast retention and erasure.
//
// A hold that is released keeps its row for a while, with the journal's next `seq` at that moment.
// That counter, and no clock, tells whether a record was fetched before or after the release.
import type { Database } from "./connection.js";
import { inserter, placeholders, select, selectOne, selectRare, update } from "./statements.js";

const LAST_SEQ = "select coalesce(max(seq), 0) as seq from callgate_journal";

/** The row that stands for every released hold that has been deleted. */
const FORGOTTEN = "";

const setHolds = inserter(
  "callgate_holds",
  "on conflict (digest) do update set call_id = excluded.call_id, released = excluded.released",
);
const addOnce = inserter("callgate_once", "on conflict do nothing");

interface Hold {
  digest: string;
  /** The write that has it, or null if that write has ended since the record was fetched. */
  call_id: string | null;
}

/** Read this before a record is fetched, and give it to `holdsInTheWay`. */
export async function readSeq(db: Database): Promise<number> {
  return (await selectOne<{ seq: number }>(db, LAST_SEQ, []))?.seq ?? 0;
}

/** Those of `digests` that a write has, or has released since `fetchedAt` was read. */
export function holdsInTheWay(
  db: Database,
  digests: string[],
  fetchedAt = Number.MAX_SAFE_INTEGER,
): Promise<Hold[]> {
  const query = `select digest, call_id from callgate_holds
    where (call_id is not null or released > $1) and digest in (${placeholders(digests.length + 1, 2)})
    order by digest`;
  return selectRare(db, query, [fetchedAt, FORGOTTEN, ...digests]);
}

export async function takeHolds(db: Database, callId: string, digests: string[]): Promise<void> {
  const rows = digests.map((digest) => ({ digest, call_id: callId, released: 0 }));
  await setHolds(db, rows);
}

/**
 * Marks these records as changed by a call that has ended, and frees those that it still holds. The
 * same commit must add a journal entry.
 */
export async function releaseHolds(db: Database, callId: string, digests: string[]): Promise<void> {
  await update(
    db,
    `update callgate_holds set released = (${LAST_SEQ}) + 1, call_id = nullif(call_id, $1)
      where digest in (${placeholders(digests.length, 2)})`,
    [callId, ...digests],
  );
}

/** Deletes the holds that were released up to `seq`. A record fetched before then is fetched again. */
export async function forgetHolds(db: Database, seq: number): Promise<void> {
  const old = `delete from callgate_holds where call_id is null and released <= $1 and digest <> $2`;
  if ((await update(db, old, [seq, FORGOTTEN])) > 0) {
    await setHolds(db, [{ digest: FORGOTTEN, call_id: null, released: seq }]);
  }
}

/** Those of these `once` values that some call has taken. */
export function takenAmong(db: Database, digests: string[]): Promise<{ digest: string }[]> {
  const query = `select digest from callgate_once where digest in (${placeholders(digests.length)})`;
  return select(db, query, digests);
}

/** Staff may let a second call take a value, so each call has a row of its own. */
export async function takeOnce(db: Database, callId: string, digests: string[]): Promise<void> {
  const rows = digests.map((digest) => ({ digest, call_id: callId }));
  await addOnce(db, rows);
}

export async function giveBackOnce(db: Database, callId: string, digests: string[]): Promise<void> {
  const own = `call_id = $1 and digest in (${placeholders(digests.length, 2)})`;
  await update(db, `delete from callgate_once where ${own}`, [callId, ...digests]);
}
