// A write that is identical to its caller's pending, running or unknown one is that same call. The
// new key is stored as another name for it, so that a retry after it has ended runs nothing either.

import type { Verdict } from "../../core/types.js";
import { PERIODS } from "../config/limits.js";
import { EndpointError } from "../errors.js";
import type { Requester } from "../sessions/caller.js";
import { quotasOf } from "../sessions/proxies.js";
import type { Database } from "../store/connection.js";
import { takeQuota } from "../store/counters.js";
import { digestOf } from "../store/digest.js";
import { select, selectRare } from "../store/statements.js";
import type { CallRow } from "../store/tables.js";
import type { Transaction } from "../store/transaction.js";
import type { CallContext, Turn } from "./context.js";
import { lapse } from "./lapse.js";
import { callById, isOpen, type KeyedCall, type OpenCall, rowByKey, storedCall } from "./record.js";

const SAME_OPEN_WRITES = `select * from callgate_calls
  where open_for = $1 and id <> $2 and (proposed in ($3, $4) or confirmed in ($3, $4))`;

/** A write's own digest, and the one it had if its caller asked for it before signing in. */
type WriteDigests = [own: string, anonymous: string];

/** The same for two calls exactly when they ask for the same thing. */
export function writeDigests(
  { gate }: CallContext,
  { audience }: Pick<Requester, "audience">,
  verdict: Pick<Verdict, "tool" | "arguments">,
): WriteDigests {
  const identity = JSON.parse(gate.identity(verdict.tool, verdict.arguments));
  return [digestOf(audience, ...identity), digestOf("public", ...identity)];
}

function unknownKey(): EndpointError {
  return new EndpointError(404, "unknown_call", "This session has no call with that key.");
}

/** The call that a key's row stands for, under the key that its first answer gave. */
export async function resolveKey(db: Database, row: CallRow | undefined): Promise<KeyedCall> {
  const call = row?.repeats ? await callById(db, row.repeats) : row && storedCall(row);
  if (!row || !call) {
    throw unknownKey();
  }
  const isSameSession = call.row.session_id === row.session_id;
  return { call, key: isSameSession ? call.row.key : row.key };
}

export async function callByKey(
  db: Database,
  requester: Requester,
  key: string,
): Promise<KeyedCall> {
  return resolveKey(db, await rowByKey(db, requester.sessionId, key));
}

/**
 * The caller's identical write that ended after the journal's entry `since`. A write with no card is
 * not stored while it waits for its turn, so this is how the second of two finds the first.
 */
async function endedSince(
  context: CallContext,
  transaction: Transaction,
  { row, work }: OpenCall,
  digest: string,
  since: number,
): Promise<string | undefined> {
  const { userId, sessionId } = work.requester;
  await transaction.flush();
  const entries = await select<{ call_id: string; audience: string; payload: string }>(
    transaction.db,
    `select call_id, audience, payload from callgate_journal
      where ${userId === null ? "session_id" : "user_id"} = $1 and seq > $2 and tool = $3
        and event = 'call' and source = 'server' and status in ('done', 'failed')`,
    [userId ?? sessionId, since, row.tool],
  );
  return entries.find((entry) => {
    const ended = { tool: row.tool, arguments: JSON.parse(entry.payload).arguments };
    return writeDigests(context, entry, ended)[0] === digest;
  })?.call_id;
}

/**
 * The id of the caller's other write that `call` repeats: one with either digest that is open, or
 * that ended while `call` waited for its turn. A stored call only repeats one that has started.
 */
export async function findOriginal(
  context: CallContext,
  transaction: Transaction,
  call: OpenCall,
  digests: WriteDigests,
  { since }: Turn,
): Promise<string | undefined> {
  const values = [call.row.open_for, call.row.id, ...digests];
  const rows = await selectRare<CallRow>(transaction.db, SAME_OPEN_WRITES, values);

  for (const other of rows.map(storedCall)) {
    await lapse(context, transaction, other, { isAnswered: true });
    if (isOpen(other) && (call.isNew || other.row.status !== "needs_confirmation")) {
      return other.row.id;
    }
  }
  return since === undefined
    ? undefined
    : endedSince(context, transaction, call, digests[0], since);
}

/** A repeat uses none of its tool's limits but stores a row, so repeats have a quota of their own. */
export async function takeRepeat(
  { limits }: CallContext,
  db: Database,
  requester: Requester,
): Promise<void> {
  const limit = limits.repeatsPerHour;
  const quota = { name: "repeats", periodMs: PERIODS.hour, limit };
  const spent = await takeQuota(db, quotasOf(requester, limits, quota));
  if (spent) {
    const message = `This write is under way, and at most ${limit} repeats may be sent in an hour.`;
    throw new EndpointError(429, "rate_limited", message, spent.retryAfterMs);
  }
}

/** Makes the key of `row`, whether stored or new, another name for the call `originalId`. */
export async function storeRepeat(
  db: Database,
  row: CallRow,
  originalId: string,
): Promise<KeyedCall> {
  const columns = {
    repeats: originalId,
    status: "repeat",
    work: null,
    open_for: null,
    proposed: null,
    confirmed: null,
    staff_queue: null,
    due_at: null,
  };
  await db
    .insertInto("callgate_calls")
    .values({ ...row, ...columns })
    .onConflict((conflict) => conflict.column("id").doUpdateSet(columns))
    .execute();
  return resolveKey(db, { ...row, ...columns });
}
