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
  /** The `seq` of the last line that a member of staff has seen. */
  seen: number;
  activeAt: number;
}

export async function threadOf(db: Database, session: string): Promise<Thread | undefined> {
  const conversations = db.selectFrom("callgate_conversations");
  const rows = await conversations
    .selectAll()
    .where("thread", "in", conversations.select("thread").where("session_id", "=", session))
    .execute();
  const own = rows.find((row) => row.session_id === session);
  const latest = (column: "held_until" | "heard" | "seen" | "active_at") =>
    Math.max(...rows.map((row) => row[column]));
  const heldUntil = latest("held_until");
  return (
    own && {
      own,
      sessions: rows.map((row) => row.session_id),
      isHandedOver: rows.some((row) => row.handed_over === 1),
      heldUntil: heldUntil > Date.now() ? heldUntil : undefined,
      heard: latest("heard"),
      seen: latest("seen"),
      activeAt: latest("active_at"),
    }
  );
}

/**
 * Makes sure that a session's conversation is kept, and applies `change` to it. Nothing is stored for
 * a session that has been erased meanwhile.
 */
export async function keepConversation(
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
    const fresh = { thread: randomId(), handed_over: 0, heard: 0, seen: 0, page: null };
    const times = { created_at: Date.now(), active_at: Date.now(), held_until: 0 };
    await db
      .insertInto("callgate_conversations")
      .values({ ...session, ...times, ...fresh, ...change })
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

function latestHandover(db: Database, { sessions }: Thread) {
  return db
    .selectFrom("callgate_inbox")
    .where("session_id", "in", sessions)
    .where(sql`kind || ''`, "=", "handover")
    .orderBy("call_id", "desc")
    .limit(1);
}

/** The latest handover that staff have not marked as handled. */
export function openHandover(db: Database, thread: Thread) {
  return latestHandover(db, thread).selectAll().where("handled_at", "is", null).executeTakeFirst();
}

/** Puts the thread's handover back in the inbox. */
export async function reopenHandover(db: Database, thread: Thread): Promise<void> {
  await db
    .updateTable("callgate_inbox")
    .set({ handled_at: null, handled_by: null })
    .where("call_id", "in", latestHandover(db, thread).select("call_id"))
    .execute();
}

/** Whether the visitor's next message is for staff: they hold the thread, or theirs was the last word. */
export async function isForStaff(db: Database, thread: Thread): Promise<boolean> {
  // Handing back sets `held_until` to 0, while a hold that lapsed keeps its time.
  if (thread.heldUntil !== undefined || thread.own.held_until === 0) {
    return thread.heldUntil !== undefined;
  }
  const last = await db
    .selectFrom("callgate_lines")
    .select("speaker")
    .where("session_id", "in", thread.sessions)
    .orderBy("seq", "desc")
    .limit(1)
    .executeTakeFirst();
  return last?.speaker === "staff";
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

/** Whether staff may write to the visitor. */
export async function isOpen(db: Database, thread: Thread): Promise<boolean> {
  return thread.isHandedOver || awaitsApproval(db, thread);
}

/** Whether a message of staff is likely, so that the visitor's page should poll for it. */
export async function expectsStaff(db: Database, thread: Thread): Promise<boolean> {
  if (thread.isHandedOver) {
    const isRecent = Date.now() - thread.activeAt < CONVERSATION_LIMITS.lingerMs;
    if (isRecent || thread.heldUntil || (await messagesAfter(db, thread, thread.heard))[0]) {
      return true;
    }
    // A line's `seq` follows the clock, so this asks whether staff have answered the handover.
    const handover = await openHandover(db, thread);
    if (handover && !(await messagesAfter(db, thread, handover.created_at - 1))[0]) {
      return true;
    }
  }
  return awaitsApproval(db, thread);
}

/** Whether the visitor still waits for something, so that their next session joins the thread. */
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
      const { thread, held_until, active_at } = earlier.own;
      const joined = { thread, held_until, active_at, heard: earlier.heard };
      await store.write((transaction) => keepConversation(transaction.db, owner.sessionId, joined));
      return threadOf(db, owner.sessionId);
    }
  }
  return present;
}
