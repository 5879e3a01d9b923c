// The table of webhooks and mails that have yet to arrive. An instance takes a row by moving its `due_at`
// past the attempt's deadline, so a crash needs no recovery: the row just comes due again.
import type { User } from "../../config/options.js";
import type { Draft } from "../../store/chain.js";
import type { Database } from "../../store/connection.js";
import { randomId } from "../../store/digest.js";
import type { KeptCall, OutboxRow } from "../../store/tables.js";
import type { Transaction } from "../../store/transaction.js";
import { ACTION_LIMITS } from "./limits.js";

export interface Failure {
  error: string;
  /** The receiver asked for no more attempts. */
  isFinal?: boolean;
  retryAfterMs?: number;
  /** For a mail that some recipients got: the others, to whom alone it is sent again. */
  remaining?: string[];
}

/** Whether a call waits for staff: to approve it, or to settle it because it is `unknown`. */
export type Waits = boolean | "unknown";

/** The call that a row is about. A notice keeps this as JSON. */
interface Cause extends Pick<Failure, "remaining"> {
  callId: string;
  tool: string;
  waits?: Waits;
  /** How to reach a signed-in visitor, as `identify` gave it. */
  account?: object;
}

export function causeOf(row: OutboxRow): Cause {
  return row.notice ? JSON.parse(row.notice) : { callId: row.call_id, tool: row.tool };
}

/** A notice of `call`, for one of the team's receivers. */
export function noticeOf(call: KeptCall, receiver: string, waits: Waits, user?: User) {
  const reach = Object.entries(user ?? {}).filter(
    ([key, value]) => /^(name|email|phone)$/.test(key) && typeof value === "string",
  );
  const cause: Cause = {
    callId: call.call_id,
    tool: call.tool,
    waits,
    account: Object.fromEntries(reach),
  };
  return {
    ...call,
    call_id: `notice_${randomId()}`,
    tool: receiver,
    notice: JSON.stringify(cause),
  };
}

export async function enqueue(db: Database, call: KeptCall, audience: string): Promise<void> {
  await db
    .insertInto("callgate_outbox")
    .values({ ...call, audience, attempts: 0, due_at: call.created_at, error: null })
    .execute();
}

/** Which of these tools have a webhook that is due. */
export async function toolsDue(db: Database, tools: string[]): Promise<string[]> {
  const rows = await db
    .selectFrom("callgate_outbox")
    .select("tool")
    .distinct()
    .where("tool", "in", tools)
    .where("due_at", "<=", Date.now())
    .execute();
  return rows.map((row) => row.tool);
}

/** Takes up to `count` of a tool's due rows, longest due first, for `leaseMs`. */
export function lease(
  { db }: Transaction,
  tool: string,
  count: number,
  leaseMs: number,
): Promise<OutboxRow[]> {
  const now = Date.now();
  const due = db
    .selectFrom("callgate_outbox")
    .select("call_id")
    .where("tool", "=", tool)
    .where("due_at", "<=", now)
    .orderBy("due_at")
    .limit(count);
  return db
    .updateTable("callgate_outbox")
    .set({ due_at: now + leaseMs })
    .where("call_id", "in", due)
    .returningAll()
    .execute();
}

/** Changes a row unless it was erased meanwhile, or its lease ran out and another instance has it. */
async function updateLeased(
  db: Database,
  row: OutboxRow,
  change: Partial<OutboxRow>,
): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable("callgate_outbox")
    .set(change)
    .where("call_id", "=", row.call_id)
    .where("due_at", "=", row.due_at)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0n;
}

function entryOf(row: OutboxRow, failure?: Failure): Draft {
  const { callId, tool } = causeOf(row);
  return {
    event: "webhook",
    source: "server",
    call_id: callId,
    tool,
    audience: row.audience,
    status: failure ? "failed" : "done",
    session_id: row.session_id,
    user_id: row.user_id,
    payload: JSON.stringify({ error: failure?.error }),
  };
}

export async function recordDelivery(transaction: Transaction, row: OutboxRow): Promise<void> {
  const { numDeletedRows } = await transaction.db
    .deleteFrom("callgate_outbox")
    .where("call_id", "=", row.call_id)
    .executeTakeFirstOrThrow();
  if (numDeletedRows > 0n) {
    transaction.append(entryOf(row));
  }
}

/** Undefined when it is time to give up. The jitter spreads out the retries after an outage. */
function pauseAfter(row: OutboxRow, { isFinal, retryAfterMs = 0 }: Failure): number | undefined {
  const planned = ACTION_LIMITS.retryMs[row.attempts];
  if (isFinal || planned === undefined) {
    return undefined;
  }
  const asked = Math.min(retryAfterMs, ACTION_LIMITS.retryAfterMs);
  return Math.max(asked, Math.round(planned * (0.8 + 0.4 * Math.random())));
}

/** Plans the next attempt. Answers whether it gave up instead. */
export async function recordFailure(
  transaction: Transaction,
  row: OutboxRow,
  failure: Failure,
): Promise<boolean> {
  const { remaining } = failure;
  const pauseMs = pauseAfter(row, failure);
  const isRecorded = await updateLeased(transaction.db, row, {
    attempts: row.attempts + 1,
    due_at: pauseMs === undefined ? null : Date.now() + pauseMs,
    error: failure.error,
    ...(remaining && { notice: JSON.stringify({ ...causeOf(row), remaining }) }),
  });
  const gaveUp = isRecorded && pauseMs === undefined;
  if (gaveUp) {
    transaction.append(entryOf(row, failure));
  }
  return gaveUp;
}

/** Gives a row back with its attempt uncounted, for any instance to take at once. */
export async function release({ db }: Transaction, row: OutboxRow): Promise<void> {
  await updateLeased(db, row, { due_at: Date.now() });
}
