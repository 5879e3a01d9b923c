// What follows when a call ends or its time runs out, beside its own row and journal entry.
import type { Step } from "../../core/life.js";
import { giveBackOnce, releaseHolds, takeOnce } from "../store/holds.js";
import type { Transaction } from "../store/transaction.js";
import type { CallContext } from "./context.js";
import { countDone } from "./counts.js";
import { advance, type Details, isErased, type OpenCall } from "./record.js";

/** Tells the team, in the commit in which a call begins to need them. */
export async function awaitStaff(context: CallContext, transaction: Transaction, call: OpenCall) {
  const { row, work } = call;
  const isUnknown = row.status === "unknown";
  const waiting = { callId: row.id, tool: row.tool, arguments: work.arguments, isUnknown };
  // A write that a crash left running may be of a tool that a later manifest no longer has.
  if (!isErased(row) && context.tools.has(row.tool)) {
    await context.awaitsStaff({ ...work.requester, ...waiting }, transaction);
  }
}

/** Frees a write's records if its outcome is known. Only a `done` one keeps its `once` values. */
export async function release(
  { lines }: CallContext,
  transaction: Transaction,
  { row, work }: OpenCall,
  formerStatus: string,
): Promise<void> {
  if (!work.claims || (row.status !== "done" && row.status !== "failed")) {
    return;
  }
  const { holds, once } = work.claims;
  await releaseHolds(transaction.db, row.id, holds);
  if (once.length > 0 && row.status === "failed") {
    await giveBackOnce(transaction.db, row.id, once);
  } else if (once.length > 0 && formerStatus !== "running") {
    // Staff may have settled it as failed, which gave its values back, before its handler ended.
    await takeOnce(transaction.db, row.id, once);
  }
  transaction.afterCommit(() => {
    for (const hold of holds) {
      lines.get(hold)?.[0]?.wake?.(undefined);
    }
  });
}

/** `advance`, for a step that may end the call. */
export async function conclude(
  context: CallContext,
  transaction: Transaction,
  call: OpenCall,
  step: Step,
  details: Details = {},
): Promise<boolean> {
  const formerStatus = call.row.status;
  if (!(await advance(transaction, call, step, details))) {
    return false;
  }
  if (step.fault) {
    const where = { during: "tool", tool: call.row.tool, callId: call.row.id };
    transaction.afterCommit(() => context.report(new Error(step.fault), where));
  }
  if (step.action === "count" && !isErased(call.row)) {
    await countDone(context, transaction.db, call.work.requester, call.row.tool);
  }
  if (step.entry?.status === "unknown") {
    await awaitStaff(context, transaction, call);
  }
  if (step.entry) {
    await release(context, transaction, call, formerStatus);
  }
  return true;
}
