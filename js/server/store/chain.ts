// The journal's hash chain. Each hash covers the one before, the entry's impersonal columns and a
// salted digest of its personal ones. Erasing those with their salt leaves the chain whole, and
// leaves nothing to test a guess against.

import type { Database } from "./connection.js";
import { digestOf, randomId } from "./digest.js";
import { inserter, selectOne } from "./statements.js";
import type { ChainedColumns, ErasableColumns, JournalRow } from "./tables.js";

/** An entry before it has a place in the chain. */
export type Draft = Pick<JournalRow, "event" | "source"> &
  Partial<Omit<JournalRow, "seq" | "at" | "digest" | "salt" | "hash">>;

/** The place before the first entry. */
export const ORIGIN = { seq: 0, hash: "" };

const ROWS_PER_INSERT = 16;
const insertEntries = inserter("callgate_journal");

export function personalDigest(row: ErasableColumns): string {
  return digestOf(row.salt, row.session_id, row.user_id, row.name, row.payload);
}

export function chainHash(previous: string, row: ChainedColumns): string {
  return digestOf(
    previous,
    row.seq,
    row.at,
    row.event,
    row.source,
    row.call_id,
    row.tool,
    row.audience,
    row.decision,
    row.status,
    row.duration_ms,
    row.note,
    row.digest,
  );
}

function link(previous: typeof ORIGIN, draft: Draft, at: number): JournalRow {
  const row: JournalRow = {
    seq: previous.seq + 1,
    at,
    event: draft.event,
    source: draft.source,
    call_id: draft.call_id ?? null,
    tool: draft.tool ?? null,
    audience: draft.audience ?? null,
    decision: draft.decision ?? null,
    status: draft.status ?? null,
    duration_ms: draft.duration_ms ?? null,
    note: draft.note ?? null,
    digest: null,
    hash: "",
    session_id: draft.session_id ?? null,
    user_id: draft.user_id ?? null,
    name: draft.name ?? null,
    salt: null,
    payload: draft.payload ?? null,
  };
  if ((row.session_id ?? row.user_id ?? row.name ?? row.payload) !== null) {
    row.salt = randomId();
    row.digest = personalDigest(row);
  }
  row.hash = chainHash(previous.hash, row);
  return row;
}

/** The caller holds the write lock. */
export async function appendToChain(db: Database, drafts: Draft[]): Promise<void> {
  if (drafts.length === 0) {
    return;
  }
  const last = await selectOne<typeof ORIGIN>(
    db,
    "select seq, hash from callgate_journal order by seq desc limit 1",
    [],
  );

  const at = Date.now();
  const rows: JournalRow[] = [];
  for (const draft of drafts) {
    rows.push(link(rows.at(-1) ?? last ?? ORIGIN, draft, at));
  }
  while (rows.length > 0) {
    await insertEntries(db, rows.splice(0, ROWS_PER_INSERT));
  }
}
