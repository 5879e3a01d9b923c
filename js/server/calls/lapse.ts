// Calls whose time has run out. Any instance may mark them, on reading one or in its sweep.
import type { Problem } from "../../core/types.js";
import { FIXED } from "../config/limits.js";
import type { Store } from "../store/store.js";
import type { CallRow } from "../store/tables.js";
import type { Transaction } from "../store/transaction.js";
import { advance, type Change, isOpen, type StoredCall, storedCall, type Work } from "./record.js";
import type { ServerTool } from "./runner.js";

/** A read whose end was not seen has failed. A write may have happened. */
export function unseenEnd(work: Work, code: "timeout" | "failed"): Change {
  const cause =
    code === "timeout" ? "The tool did not answer in time." : "The tool gave no answer.";
  const advice = work.isWrite ? " The action may have happened. Do not repeat it." : "";
  const problems: Problem[] = [{ code, path: "", message: cause + advice }];
  return { status: work.isWrite ? "unknown" : "failed", problems };
}

export function isOverdue(row: CallRow): boolean {
  return row.due_at !== null && row.due_at <= Date.now();
}

/** Brings a call up to date. Given the present tools, it also expires a card whose tool changed. */
export async function lapse(
  transaction: Transaction,
  call: StoredCall,
  tools?: Map<string, ServerTool>,
): Promise<void> {
  if (!isOpen(call)) {
    return;
  }
  const { row, work } = call;
  const isPending = row.status === "needs_confirmation";
  if (isOverdue(row)) {
    const change: Change = isPending
      ? { status: "expired", reason: "Nobody answered in time." }
      : { ...unseenEnd(work, "timeout"), reason: "No outcome was recorded by its deadline." };
    await advance(transaction, call, change);
  } else if (isPending && tools && tools.get(row.tool)?.definition !== work.definition) {
    await advance(transaction, call, {
      status: "expired",
      reason: "The tool's definition changed.",
    });
  }
}

/** Expires what waits for the visitor. What waits for staff needs no session. */
export async function expireCards(transaction: Transaction, sessionId: string): Promise<void> {
  const rows = await transaction.db
    .selectFrom("callgate_calls")
    .selectAll()
    .where("session_id", "=", sessionId)
    .where("status", "=", "needs_confirmation")
    .where("staff_queue", "is", null)
    .execute();
  for (const call of rows.map(storedCall).filter(isOpen)) {
    await advance(transaction, call, {
      status: "expired",
      reason: "The session's caller changed.",
    });
  }
}

export async function lapseOverdue(store: Store, time = Date.now()): Promise<void> {
  const overdue = (db: Store["db"]) =>
    db.selectFrom("callgate_calls").where("due_at", "<=", Math.min(time, Date.now()));

  while (await overdue(store.db).select("id").limit(1).executeTakeFirst()) {
    await store.write(async (transaction) => {
      const page = overdue(transaction.db).selectAll().limit(FIXED.pageRows);
      for (const row of await page.execute()) {
        await lapse(transaction, storedCall(row));
      }
    });
  }
}
