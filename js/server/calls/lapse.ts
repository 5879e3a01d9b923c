// Calls whose time has run out. Any instance may mark them, on reading one or in its sweep.
import { FIXED } from "../config/limits.js";
import type { Database } from "../store/connection.js";
import type { CallRow } from "../store/tables.js";
import type { Transaction } from "../store/transaction.js";
import { conclude } from "./conclude.js";
import type { CallContext } from "./context.js";
import { advance, isOpen, type StoredCall, stepOf, storedCall } from "./record.js";

export function isOverdue(row: CallRow): boolean {
  return row.due_at !== null && row.due_at <= Date.now();
}

/**
 * Marks an overdue call as `expired` or `unknown`. With `isAnswered`, as when it is confirmed or
 * repeated, a card also expires if its tool has changed. Only reading a call never does that, since
 * this instance may be one deploy behind.
 */
export async function lapse(
  context: CallContext,
  transaction: Transaction,
  call: StoredCall,
  { isAnswered = false } = {},
): Promise<void> {
  if (!isOpen(call)) {
    return;
  }
  const { gate, tools } = context;
  const target = tools.get(call.row.tool);
  // A built-in does one fixed thing, and an upgrade that rewords its schema must not lose a lead.
  const isSame = target?.tool.builtin || target?.definition === call.work.definition;
  if (isOverdue(call.row)) {
    await conclude(context, transaction, call, stepOf(gate, call, { type: "overdue" }));
  } else if (isAnswered && !isSame) {
    await advance(transaction, call, stepOf(gate, call, { type: "redefined" }));
  }
}

/** Expires the cards of a session that is ending. */
export async function abandon(
  { gate }: CallContext,
  transaction: Transaction,
  sessionId: string,
): Promise<void> {
  const rows = await transaction.db
    .selectFrom("callgate_calls")
    .selectAll()
    .where("session_id", "=", sessionId)
    .where("status", "=", "needs_confirmation")
    .execute();
  for (const call of rows.map(storedCall).filter(isOpen)) {
    await advance(transaction, call, stepOf(gate, call, { type: "abandoned" }));
  }
}

export async function lapseOverdue(context: CallContext, time = Date.now()): Promise<void> {
  const { store } = context;
  const overdue = (db: Database) =>
    db.selectFrom("callgate_calls").where("due_at", "<=", Math.min(time, Date.now()));

  while (await overdue(store.db).select("id").limit(1).executeTakeFirst()) {
    await store.write(async (transaction) => {
      const page = overdue(transaction.db).selectAll().limit(FIXED.pageRows);
      for (const row of await page.execute()) {
        await lapse(context, transaction, storedCall(row));
      }
    });
  }
}
