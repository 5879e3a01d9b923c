// Which sessions have a kept conversation, and whether staff hold it. Staff may answer after the
// session that asked for them has ended, so the same visitor's next session joins its thread.
import { sql } from "kysely";
import type { Owner } from "../../sessions/caller.js";
import type { Database } from "../../store/connection.js";
import { randomId } from "../../store/digest.js";
import type { Store } from "../../store/store.js";
import type { ConversationRow } from "../../store/tables.js";
import { CONVERSATION_LIMITS } from "./limits.js";

/** One conversation, as one of its sessions sees it. */
export interface Thread {
  own: ConversationRow;
  sessions: string[];
  /** Whether it was handed over, or staff have written in it. */
  isHandedOver: boolean;
  /** Defined while staff hold it. */
  heldUntil: number | undefined;
  /** The `seq` of the last message of staff that has reached a page. */
  heard: number;
}

export async function threadOf(db: Database, session: string): Promise<Thread | undefined> {
  const conversations = db.selectFrom("callgate_conversations");
  const rows = await conversations
    .selectAll()
    .where("thread", "in", conversations.select("thread").where("session_id", "=", session))
    .execute();
  const own = rows.find((row) => row.session_id === session);
  const heldUntil = Math.max(...rows.map((row) => row.held_until));
  return (
    own && {
      own,
      sessions: rows.map((row) => row.session_id),
      isHandedOver: rows.some((row) => row.handed_over === 1),
      heldUntil: heldUntil > Date.now() ? heldUntil : undefined,
      heard: Math.max(...rows.map((row) => row.heard)),
    }
  );
}

/**
 * Makes sure that a session's conversation is kept, and applies `change` to it. Nothing is stored for
 * a session that has been erased meanwhile.
 */
export async function keep(
  db: Database,
  sessionId: string,
  change: Partial<ConversationRow> = {},
): Promise<void> {
  const session = await db
    .selectFrom("callgate_sessions")
    .select(["session_id", "user_id"])
    .where("session_id", "=", sessionId)
    .executeTakeFirst();
  if (session) {
    const fresh = { thread: randomId(), handed_over: 0, held_until: 0, heard: 0, page: null };
    await db
      .insertInto("callgate_conversations")
      .values({ ...session, created_at: Date.now(), ...fresh, ...change })
      .onConflict((conflict) =>
        conflict.column("session_id").doUpdateSet({ ...session, ...change }),
      )
      .execute();
  }
}

async function awaitsApproval(db: Database, { sessions }: Thread): Promise<boolean> {
  // The queue is tested as an expression, or the database may read all of it by that index.
  const call = await db
    .selectFrom("callgate_calls")
    .select("id")
    .where("session_id", "in", sessions)
    .where(sql`staff_queue || ''`, "=", "needs_confirmation")
    .limit(1)
    .executeTakeFirst();
  return call !== undefined;
}

/** The latest handover that staff have not marked as handled. */
export function openHandover(db: Database, { sessions }: Thread) {
  return db
    .selectFrom("callgate_inbox")
    .selectAll()
    .where("session_id", "in", sessions)
    .where(sql`kind || ''`, "=", "handover")
    .where("handled_at", "is", null)
    .orderBy("call_id", "desc")
    .limit(1)
    .executeTakeFirst();
}

/** Staff's messages after the one numbered `heard`, oldest first. */
export function messagesAfter(db: Database, { sessions }: Thread, heard: number) {
  return db
    .selectFrom("callgate_lines")
    .select(["seq", "text", "written_by"])
    .where("session_id", "in", sessions)
    .where("seq", ">", heard)
    .where("speaker", "=", "staff")
    .orderBy("seq")
    .execute();
}

/** Whether staff may be writing to the visitor, whose page should then keep asking. */
export async function isOpen(db: Database, thread: Thread): Promise<boolean> {
  return thread.isHandedOver || awaitsApproval(db, thread);
}

/** Whether the visitor is still owed something, so that their next session joins the thread. */
export async function isUnfinished(db: Database, thread: Thread): Promise<boolean> {
  const awaitsPerson =
    thread.isHandedOver &&
    (thread.heldUntil !== undefined ||
      (await openHandover(db, thread)) !== undefined ||
      (await messagesAfter(db, thread, thread.heard)).length > 0);
  return awaitsPerson || awaitsApproval(db, thread);
}

/** The anonymous session that came before in the same browser, then the user's other sessions. */
async function earlierSessions(db: Database, { userId }: Owner, previousId?: string) {
  const conversations = db.selectFrom("callgate_conversations").select("session_id");
  const anonymous = previousId
    ? await conversations
        .where("session_id", "=", previousId)
        .where("user_id", "is", null)
        .execute()
    : [];
  const own = userId
    ? await conversations
        .where("user_id", "=", userId)
        .orderBy("handed_over", "desc")
        .orderBy("created_at", "desc")
        .limit(CONVERSATION_LIMITS.earlierThreads)
        .execute()
    : [];
  return [...anonymous, ...own].map((row) => row.session_id);
}

/** A session's thread, once it has joined any that the same visitor left unfinished. */
export async function resumeThread(
  store: Store,
  owner: Owner,
  previousId?: string,
): Promise<Thread | undefined> {
  const { db } = store;
  const present = await threadOf(db, owner.sessionId);
  const others = present?.isHandedOver ? [] : await earlierSessions(db, owner, previousId);
  for (const session of others.filter((other) => !present?.sessions.includes(other))) {
    const earlier = await threadOf(db, session);
    if (earlier && (await isUnfinished(db, earlier))) {
      const joined = { thread: earlier.own.thread, heard: earlier.heard };
      await store.write((transaction) => keep(transaction.db, owner.sessionId, joined));
      return threadOf(db, owner.sessionId);
    }
  }
  return present;
}
