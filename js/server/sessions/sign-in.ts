import type { Database } from "../store/connection.js";
import { OWNED_TABLES } from "../store/tables.js";
import type { Requester } from "./caller.js";
import { inheritCalls } from "./inheritance.js";

/** Makes an anonymous session and its rows a user's. Its journal entries cannot change. */
export async function passToUser(
  db: Database,
  user: Pick<Requester, "sessionId" | "userId" | "audience" | "bucket">,
): Promise<void> {
  const { sessionId, userId, audience, bucket } = user;
  await db
    .updateTable("callgate_sessions")
    // Erasure finds the session's anonymous entries through this row. With a new date, retention
    // keeps it for longer than any of them.
    .set({ audience, was_anonymous: 1, created_at: Date.now() })
    .where("session_id", "=", sessionId)
    .execute();
  for (const table of OWNED_TABLES) {
    const rows = db.updateTable(table).where("session_id", "=", sessionId);
    await rows.set({ user_id: userId }).execute();
  }
  const open = db.updateTable("callgate_calls").where("open_for", "=", sessionId);
  await open.set({ open_for: bucket }).execute();
  await inheritCalls(db, user);
}
