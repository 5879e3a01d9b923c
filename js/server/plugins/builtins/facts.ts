import { FIXED } from "../../config/limits.js";
import type { Owner } from "../../sessions/caller.js";
import type { Database } from "../../store/connection.js";
import type { KeptCall } from "../../store/tables.js";

export async function rememberFact(db: Database, call: KeptCall, fact: string): Promise<void> {
  const { call_id, session_id, user_id, created_at } = call;
  await db
    .insertInto("callgate_facts")
    .values({ call_id, session_id, user_id, created_at, fact })
    .execute();
}

/** A user's latest facts, or else the session's, each once and oldest first. */
export async function recallFacts(db: Database, owner: Owner, before: number): Promise<string[]> {
  const rows = await db
    .selectFrom("callgate_facts")
    .select(({ fn }) => ["fact", fn.max("created_at").as("stated_at")])
    .where((row) =>
      owner.userId === null
        ? row("session_id", "=", owner.sessionId)
        : row("user_id", "=", owner.userId),
    )
    .where("created_at", "<", before)
    .groupBy("fact")
    .orderBy("stated_at", "desc")
    .orderBy("fact", "desc")
    .limit(FIXED.facts)
    .execute();
  return rows.map((row) => row.fact).reverse();
}

/** Deletes the facts of anonymous visitors whose session is gone, which nobody can recall. */
export async function forgetEndedSessions(db: Database): Promise<void> {
  const session = db.selectFrom("callgate_sessions").select("session_id");
  await db
    .deleteFrom("callgate_facts")
    .where("user_id", "is", null)
    .where((row) =>
      row.not(row.exists(session.where("session_id", "=", row.ref("callgate_facts.session_id")))),
    )
    .execute();
}
