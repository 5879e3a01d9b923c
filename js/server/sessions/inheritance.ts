// Staff may approve or reject a call after the session that made it has ended. The call is marked
// `unheard` until a page fetches its outcome, and until then the same person's next session
// inherits it.
import type { Outcome } from "../../core/types.js";
import type { Database } from "../store/connection.js";
import type { Store } from "../store/store.js";
import type { Owner } from "./caller.js";

/** The most calls that one session inherits, since each costs a row. */
const INHERITED_CALLS = 20;

/** The ids of a session's calls, as a subquery. A repeat stands for the call that it repeats. */
function callsOf(db: Database, sessionId: string) {
  return db
    .selectFrom("callgate_calls")
    .select(({ fn }) => fn.coalesce("repeats", "id").as("id"))
    .where("session_id", "=", sessionId);
}

/** Gives `outcome` back. If it tells the page that a call waits for staff, the call is marked. */
export async function markUnheard(
  store: Store,
  { sessionId }: Owner,
  outcome: Outcome,
): Promise<Outcome> {
  if (outcome.status === "needs_confirmation" && outcome.confirmBy === "staff") {
    await store.write(({ db }) =>
      db
        .updateTable("callgate_calls")
        .set({ unheard: 1 })
        .where("id", "in", callsOf(db, sessionId).where("key", "=", outcome.key))
        .execute(),
    );
  }
  return outcome;
}

/** Gives `outcome` back. If it tells the page how a call ended, the call's mark is taken off. */
export async function markHeard(
  store: Store,
  { sessionId }: Owner,
  outcome: Outcome,
): Promise<Outcome> {
  const hasEnded = outcome.status !== "needs_confirmation" && outcome.status !== "running";
  const marked =
    hasEnded &&
    (await store.db
      .selectFrom("callgate_calls")
      .select("id")
      .where("id", "in", callsOf(store.db, sessionId).where("key", "=", outcome.key))
      .where("unheard", "=", 1)
      .executeTakeFirst());
  if (marked) {
    await store.write(({ db }) =>
      db.updateTable("callgate_calls").set({ unheard: null }).where("id", "=", marked.id).execute(),
    );
  }
  return outcome;
}

/**
 * Gives a session the marked calls of its user, and those of the anonymous session that it follows
 * in one browser. The session knows each by the call's id, which none of its own keys can be.
 */
export async function inheritCalls(
  db: Database,
  { sessionId, userId }: Owner,
  previousId?: string,
): Promise<void> {
  const marked = db
    .selectFrom("callgate_calls")
    .select(["id", "tool", "fingerprint"])
    .where("unheard", "=", 1)
    .where("session_id", "<>", sessionId)
    .orderBy("created_at", "desc")
    .limit(INHERITED_CALLS);
  const calls = userId === null ? [] : await marked.where("user_id", "=", userId).execute();
  if (previousId !== undefined) {
    const anonymous = callsOf(db, previousId).where("user_id", "is", null);
    calls.push(...(await marked.where("id", "in", anonymous).execute()));
  }

  for (const { id, tool, fingerprint } of calls) {
    await db
      .insertInto("callgate_calls")
      .values({
        id: `${id} ${sessionId}`,
        session_id: sessionId,
        user_id: userId,
        created_at: Date.now(),
        key: id,
        fingerprint,
        repeats: id,
        tool,
        status: "repeat",
        outcome: "{}",
      })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

/** The calls that a session has inherited, and whose outcome no page has fetched. */
export function inheritedCalls(
  db: Database,
  sessionId: string,
): Promise<{ key: string; tool: string }[]> {
  return db
    .selectFrom("callgate_calls as heir")
    .innerJoin("callgate_calls as call", "call.id", "heir.repeats")
    .select(["heir.key", "call.tool"])
    .where("heir.session_id", "=", sessionId)
    .whereRef("heir.key", "=", "call.id")
    .where("call.unheard", "=", 1)
    .orderBy("call.created_at")
    .execute();
}
