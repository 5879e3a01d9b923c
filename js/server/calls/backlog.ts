import { type Backlog, backlogOf } from "../store/backlog.js";
import type { Database } from "../store/connection.js";

/** The calls that wait for staff: to approve them, or to say what became of them. */
export function callBacklog(
  db: Database,
  queue: "needs_confirmation" | "unknown",
): Promise<Backlog> {
  return backlogOf(db, (order) =>
    db
      .selectFrom("callgate_calls")
      .select(["id as item", "created_at"])
      .where("staff_queue", "=", queue)
      .orderBy("created_at", order),
  );
}
