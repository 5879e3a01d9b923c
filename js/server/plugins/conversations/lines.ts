// Writes what was said, within its bounds.
import type { Database } from "../../store/connection.js";
import type { LineRow } from "../../store/tables.js";
import { CONVERSATION_LIMITS } from "./limits.js";
import type { Thread } from "./threads.js";

/** A line whose `id` is already stored is not stored again, so a request can be repeated. */
export type Line = Pick<LineRow, "id" | "speaker" | "source" | "text" | "written_by">;

/** Text that both databases can hold, cut with a sign if it is too long. */
export function storable(text: string): string {
  const { lineLength } = CONVERSATION_LIMITS;
  const cut = text.length > lineLength ? `${text.slice(0, lineLength - 1)}…` : text;
  return cut.replaceAll("\0", "\uFFFD").toWellFormed();
}

/**
 * Adds lines at the end of a thread, and drops the session's oldest once it has too many. Gives the
 * lines that were not stored already.
 */
export async function addLines(db: Database, thread: Thread, lines: Line[]) {
  if (lines.length === 0) {
    return [];
  }
  const { session_id, user_id } = thread.own;
  const { last } = await db
    .selectFrom("callgate_lines")
    .select(({ fn }) => fn.max("seq").as("last"))
    .where("session_id", "in", thread.sessions)
    .executeTakeFirstOrThrow();
  const created_at = Date.now();
  // Numbers follow the clock, so that the lines of two sessions are in order when their threads join.
  const first = Math.max(created_at, (last ?? 0) + 1);
  const added = await db
    .insertInto("callgate_lines")
    .values(
      lines.map((line, at) => ({ ...line, session_id, user_id, created_at, seq: first + at })),
    )
    .onConflict((conflict) => conflict.doNothing())
    .returning("speaker")
    .execute();
  if (added.length === 0) {
    return added;
  }
  await db
    .updateTable("callgate_conversations")
    .set({ active_at: created_at })
    .where("session_id", "=", session_id)
    .execute();

  const newestSurplus = db
    .selectFrom("callgate_lines")
    .select("seq")
    .where("session_id", "=", session_id)
    .orderBy("seq", "desc")
    .limit(1)
    .offset(CONVERSATION_LIMITS.lines);
  await db
    .deleteFrom("callgate_lines")
    .where("session_id", "=", session_id)
    .where("seq", "<=", newestSurplus)
    .execute();
  return added;
}
