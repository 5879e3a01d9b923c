// Walks the chain. An entry may lack its personal part only if a later erasure entry lists it, and
// the chain may lack its start only up to where the last retention entry says.
import { chainHash, ORIGIN, personalDigest } from "../store/chain.js";
import type { Database } from "../store/connection.js";
import type { JournalRow } from "../store/tables.js";
import type { Note } from "./entry.js";
import { allRows } from "./search.js";
import type { Checkpoint, Verification } from "./types.js";

/** The last entry that retention removed, from which the chain goes on. */
async function startOfChain(db: Database): Promise<Checkpoint> {
  const last = await db
    .selectFrom("callgate_journal")
    .select("note")
    .where("event", "=", "retention")
    .where("note", "is not", null)
    .orderBy("seq", "desc")
    .limit(1)
    .executeTakeFirst();
  try {
    return (JSON.parse(last?.note ?? "{}") as Note).through ?? ORIGIN;
  } catch {
    // A damaged note explains no gap, so the walk will fail.
    return ORIGIN;
  }
}

function invalid(seq: number, fault: string): Verification {
  return { valid: false, seq, message: `Entry ${seq} ${fault}.` };
}

function isBlank(row: JournalRow): boolean {
  return (row.salt ?? row.session_id ?? row.user_id ?? row.name ?? row.payload) === null;
}

async function walk(db: Database, start: Checkpoint, known?: Checkpoint): Promise<Verification> {
  const differs = (place: Checkpoint) => place.seq === known?.seq && place.hash !== known.hash;
  if (known && known.seq > 0 && known.seq < start.seq) {
    return invalid(known.seq, "is the checkpoint's, but retention has removed it. Use a later one");
  }
  if (differs(start)) {
    return invalid(start.seq, "differs from the checkpoint");
  }

  const unexplained = new Set<number>();
  let previous = start;
  for await (const row of allRows(db, { order: "oldest" })) {
    if (row.seq !== previous.seq + 1) {
      const isGap = row.seq > previous.seq;
      return isGap ? invalid(previous.seq + 1, "is missing") : invalid(row.seq, "was added");
    }
    if (row.hash !== chainHash(previous.hash, row)) {
      return invalid(row.seq, "was changed");
    }
    if (!isBlank(row) && row.digest !== personalDigest(row)) {
      return invalid(row.seq, "has a changed payload");
    }
    if (differs(row)) {
      return invalid(row.seq, "differs from the checkpoint");
    }

    if (isBlank(row) && row.digest !== null) {
      unexplained.add(row.seq);
    }
    const runs = row.event === "erasure" ? (JSON.parse(row.note ?? "{}") as Note).erased : [];
    for (const [first, last] of runs ?? []) {
      for (let seq = first; seq <= Math.min(last, row.seq); seq++) {
        unexplained.delete(seq);
      }
    }
    previous = { seq: row.seq, hash: row.hash };
  }

  const [blanked] = unexplained;
  if (blanked !== undefined) {
    return invalid(blanked, "has lost its payload, and no erasure accounts for that");
  }
  if (known && known.seq > previous.seq) {
    return invalid(previous.seq + 1, `is missing: the checkpoint is at entry ${known.seq}`);
  }
  return { valid: true, entries: previous.seq - start.seq, checkpoint: previous };
}

export async function verifyChain(db: Database, checkpoint?: Checkpoint): Promise<Verification> {
  for (;;) {
    const start = await startOfChain(db);
    const verification = await walk(db, start, checkpoint);
    // Retention may have removed entries from under the walk.
    if (verification.valid || (await startOfChain(db)).seq === start.seq) {
      return verification;
    }
  }
}
