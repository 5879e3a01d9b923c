// A stored call. Every change of status goes through `advance`, which journals it in the same
// transaction, so the table and the journal cannot disagree.
import { parseJson, stringifyJson } from "../../core/json.js";
import type { Decision, Outcome, OutcomeStatus, Problem } from "../../core/types.js";
import type { Payload } from "../journal/entry.js";
import type { Requester } from "../sessions/caller.js";
import type { Draft } from "../store/chain.js";
import type { Database } from "../store/connection.js";
import { inserter, select, update } from "../store/statements.js";
import type { CallRow } from "../store/tables.js";
import type { Transaction } from "../store/transaction.js";

/** What it takes to go on with a call, on any instance and under any later manifest. */
export interface Work {
  requester: Requester;
  /** The checked text. */
  arguments: string;
  decision: Decision;
  confirmBy?: "visitor" | "staff";
  /** Digest of the tool, or "" if the name is not declared. */
  definition: string;
  isWrite: boolean;
  personal: string[];
}

export interface StoredCall {
  row: CallRow;
  /** Undefined once the call has ended. */
  work: Work | undefined;
  /** Whether the row has yet to be inserted. */
  isNew?: boolean;
}

/** A call that is pending, running or unknown. */
export type OpenCall = StoredCall & { work: Work };

export interface Change extends Pick<Payload, "repairs" | "error" | "by" | "reason" | "truncated"> {
  status: OutcomeStatus;
  result?: unknown;
  display?: unknown;
  problems?: Problem[];
  /** When a pending call expires, or a running one is given up. */
  dueAt?: number;
  durationMs?: number;
}

const OPEN_STATUSES: readonly string[] = ["needs_confirmation", "running", "unknown"];

export function isOpen(call: StoredCall): call is OpenCall {
  return OPEN_STATUSES.includes(call.row.status);
}

export function storedCall(row: CallRow): StoredCall {
  return { row, work: row.work === null ? undefined : (parseJson(row.work) as Work) };
}

export async function callById(db: Database, id: string): Promise<StoredCall | undefined> {
  const query = db.selectFrom("callgate_calls").selectAll().where("id", "=", id);
  const row = await query.executeTakeFirst();
  return row && storedCall(row);
}

export async function rowByKey(
  db: Database,
  sessionId: string,
  key: string,
): Promise<CallRow | undefined> {
  const text = "select * from callgate_calls where session_id = $1 and key = $2";
  return (await select<CallRow>(db, text, [sessionId, key]))[0];
}

/** The journal entry that tells of a change. */
export function entryOf({ row, work }: OpenCall, change: Change): Draft {
  const { status, dueAt: _dueAt, durationMs, ...details } = change;
  const personal = work.personal.length > 0 ? work.personal : undefined;
  const payload: Payload = { key: row.key, arguments: work.arguments, personal, ...details };
  // A name that no tool has is the model's own text, which may be personal.
  const isDeclared = work.definition !== "";
  return {
    event: "call",
    source: "server",
    call_id: row.id,
    tool: isDeclared ? row.tool : null,
    name: isDeclared ? null : row.tool,
    audience: work.requester.audience,
    decision: status === "denied" ? "deny" : work.decision,
    status,
    duration_ms: durationMs,
    session_id: row.session_id,
    user_id: row.user_id,
    payload: stringifyJson(payload),
  };
}

/** The columns that follow from a change. */
export function columnsOf({ row, work }: OpenCall, change: Change) {
  const { status, result, display, problems, dueAt } = change;
  const staysOpen = OPEN_STATUSES.includes(status);
  const needsApproval = status === "needs_confirmation" && work.confirmBy === "staff";
  return {
    status,
    outcome: stringifyJson({ result, display, problems }),
    work: staysOpen ? stringifyJson(work) : null,
    open_for: staysOpen ? row.open_for : null,
    proposed: staysOpen ? row.proposed : null,
    confirmed: staysOpen ? row.confirmed : null,
    staff_queue: needsApproval || status === "unknown" ? status : null,
    due_at: dueAt ?? null,
  };
}

const insertCalls = inserter("callgate_calls");

function updateCall(db: Database, row: CallRow, formerStatus: string): Promise<number> {
  const { status, outcome, work, open_for, proposed, confirmed, staff_queue, due_at, id } = row;
  return update(
    db,
    `update callgate_calls set status = $1, outcome = $2, work = $3, open_for = $4, proposed = $5,
      confirmed = $6, staff_queue = $7, due_at = $8 where id = $9 and status = $10`,
    [status, outcome, work, open_for, proposed, confirmed, staff_queue, due_at, id, formerStatus],
  );
}

/**
 * Stores and journals a change, and updates `call` to match. It answers false, and does neither, if
 * the stored call no longer has the status that `call` has.
 */
export async function advance(
  transaction: Transaction,
  call: OpenCall,
  change: Change,
): Promise<boolean> {
  const { db } = transaction;
  const row = { ...call.row, ...columnsOf(call, change) };
  const stored = await (call.isNew ? insertCalls(db, [row]) : updateCall(db, row, call.row.status));
  if (stored === 0) {
    return false;
  }
  transaction.append(entryOf(call, change));
  call.row = row;
  call.isNew = false;
  return true;
}

/** What the caller is told of a call, under the key by which they know it. */
export function outcomeOf({ row, work }: StoredCall, key = row.key): Outcome {
  const outcome = {
    key,
    tool: row.tool,
    status: row.status,
    ...(parseJson(row.outcome) as object),
  };
  if (row.status === "needs_confirmation" && work) {
    const expiresAt = new Date(row.due_at ?? 0).toISOString();
    Object.assign(outcome, { confirmBy: work.confirmBy, arguments: work.arguments, expiresAt });
  }
  return outcome as Outcome;
}
