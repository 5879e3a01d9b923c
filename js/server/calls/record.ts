// A stored call. The core decides each change, and `advance` stores and journals it in one
// transaction, so the table and the journal cannot disagree.
import type { Gate } from "../../core/gate.js";
import { parseJson, stringifySmall } from "../../core/json.js";
import { type CallEvent, type Entry, type Life, outcomeOf, type Step } from "../../core/life.js";
import type { Decision, Outcome, OutcomeStatus } from "../../core/types.js";
import { EndpointError } from "../errors.js";
import type { Payload } from "../journal/entry.js";
import type { Requester } from "../sessions/caller.js";
import type { Draft } from "../store/chain.js";
import type { Database } from "../store/connection.js";
import { inserter, selectOne, update } from "../store/statements.js";
import { type CallRow, NO_SESSION } from "../store/tables.js";
import type { Transaction } from "../store/transaction.js";

/** Digests of a write's records and of its `once` values. `holds` has both. */
export interface Claims {
  holds: string[];
  once: string[];
}

/** What it takes to go on with a call, on any instance and under any later manifest. */
export interface Work extends Omit<Life, "tool" | "status"> {
  requester: Requester;
  decision: Decision;
  /** Digest of the tool, or "" if the name is not declared. */
  definition: string;
  personal: string[];
  /** The id of the preview that it had when it was proposed. */
  firstPreview?: string | undefined;
  /** The marks that its entries have so far, so that a rule is counted once for a call. */
  marked?: string[] | undefined;
  /** What it took when it started. While it waits for staff, what it would take. */
  claims?: Claims | undefined;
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

/** A call, and the key by which the caller knows it. */
export interface KeyedCall {
  call: StoredCall;
  key: string;
}

/** What the server adds to the core's entry. */
export interface Details extends Omit<Payload, keyof Entry | "key" | "personal"> {
  /** A member of staff's own words. */
  reason?: string;
  /** When a pending call expires, or a running one is given up. */
  dueAt?: number;
  durationMs?: number;
  marks?: string[];
  /** For a refusal, which keeps other arguments than the call's. */
  personal?: string[];
}

const OPEN_STATUSES: readonly string[] = ["needs_confirmation", "running", "unknown"];

export function isOpen(call: StoredCall): call is OpenCall {
  return OPEN_STATUSES.includes(call.row.status);
}

/** Whether the call's person was erased while it ran or was `unknown`. Nothing of theirs is left. */
export function isErased(row: CallRow): boolean {
  return row.session_id === NO_SESSION;
}

export function storedCall(row: CallRow): StoredCall {
  return { row, work: row.work === null ? undefined : (parseJson(row.work) as Work) };
}

export async function callById(db: Database, id: string): Promise<StoredCall | undefined> {
  const query = db.selectFrom("callgate_calls").selectAll().where("id", "=", id);
  const row = await query.executeTakeFirst();
  return row && storedCall(row);
}

export function rowByKey(
  db: Database,
  sessionId: string,
  key: string,
): Promise<CallRow | undefined> {
  const text = "select * from callgate_calls where session_id = $1 and key = $2";
  return selectOne<CallRow>(db, text, [sessionId, key]);
}

const REFUSALS = {
  staff_only: [403, "Only staff can approve this call."],
  visitor_only: [403, "Only the visitor can answer for this call."],
  not_unknown: [409, "Only an unknown call can be settled"],
} as const;

/** What `event` means for a call. Throws if the call cannot take it. */
export function stepOf(gate: Gate, { row, work }: StoredCall, event: CallEvent): Step {
  const { requester: _, claims: _claims, ...life } = work ?? { arguments: "", isWrite: false };
  const status = (row.status || undefined) as OutcomeStatus | undefined;
  const step = gate.advance({ ...life, tool: row.tool, status }, event);
  if (step.error) {
    const [code, message] = REFUSALS[step.error];
    const state = step.error === "not_unknown" ? `, and this one is ${status}.` : "";
    throw new EndpointError(code, step.error, message + state);
  }
  return step;
}

/** The journal's entry for a step. */
export function entryOf({ row, work }: OpenCall, entry: Entry, details: Details): Draft {
  const { status, view: _view, ...fromCore } = entry;
  const { dueAt: _dueAt, durationMs, marks, personal = work.personal, ...added } = details;
  const payload: Payload = { key: row.key, arguments: work.arguments, ...fromCore, ...added };
  payload.personal = personal.length > 0 ? personal : undefined;
  payload.reason = [details.reason, entry.reason].filter(Boolean).join(" ") || undefined;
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
    note: marks?.length ? JSON.stringify({ marks }) : null,
    session_id: isErased(row) ? null : row.session_id,
    user_id: row.user_id,
    payload: stringifySmall(isErased(row) ? { by: details.by } : payload),
  };
}

/** The call as a step leaves it. */
export function after(call: OpenCall, step: Step, entry: Entry, dueAt?: number): OpenCall {
  const { row } = call;
  const { tool: _tool, status = "denied", ...life } = step.call;
  const { requester, claims, marked } = call.work;
  const work = { ...life, requester, claims, marked } as Work;
  const { result, display, view, problems } = entry;
  const { edited, shown } = work;
  const staysOpen = OPEN_STATUSES.includes(status);
  // Staff may answer long before the visitor's page asks again.
  const endedAt = !staysOpen && work.confirmBy === "staff" ? new Date().toISOString() : undefined;
  const outcome = { result, display, view, problems, endedAt, edited, shown: edited && shown };
  const needsApproval = status === "needs_confirmation" && work.confirmBy === "staff";
  const columns = {
    status,
    outcome: isErased(row) ? "{}" : stringifySmall(outcome),
    work: staysOpen ? stringifySmall(work) : null,
    open_for: staysOpen ? row.open_for : null,
    proposed: staysOpen ? row.proposed : null,
    confirmed: staysOpen ? row.confirmed : null,
    staff_queue: needsApproval || status === "unknown" ? status : null,
    due_at: dueAt ?? (status === row.status ? row.due_at : null),
  };
  return { row: { ...row, ...columns }, work };
}

const insertCalls = inserter("callgate_calls");

/** Clears `open_for` but never sets it, since a sign-in may have changed it while the call ran. */
function updateCall(db: Database, row: CallRow, formerStatus: string): Promise<number> {
  const { status, outcome, work, proposed, confirmed, staff_queue, due_at } = row;
  const columns = [status, outcome, work, proposed, confirmed, staff_queue, due_at];
  return update(
    db,
    `update callgate_calls set status = $1, outcome = $2, work = $3, proposed = $4, confirmed = $5,
      staff_queue = $6, due_at = $7${work === null ? ", open_for = null" : ""}
      where id = $8 and status = $9 and session_id = $10`,
    [...columns, row.id, formerStatus, row.session_id],
  );
}

/** Stores why a waiting call's card was last refused, so that declining it can give the reason. */
export async function keepRefusal(db: Database, id: string, { call }: Step): Promise<void> {
  const work = (await callById(db, id))?.work;
  if (work && stringifySmall(work.refusal ?? []) !== stringifySmall(call.refusal ?? [])) {
    const changed = stringifySmall({ ...work, refusal: call.refusal });
    await update(db, "update callgate_calls set work = $1 where id = $2", [changed, id]);
  }
}

/**
 * Stores and journals a step, and updates `call` to match. It answers false, and does neither, if
 * the stored call no longer has the status that `call` has, or its person has been erased.
 */
export async function advance(
  transaction: Transaction,
  call: OpenCall,
  step: Step,
  details: Details = {},
): Promise<boolean> {
  const { db } = transaction;
  if (!step.entry) {
    return true;
  }
  const next = after(call, step, step.entry, details.dueAt);
  const stored = await (call.isNew
    ? insertCalls(db, [next.row])
    : updateCall(db, next.row, call.row.status));
  if (stored === 0) {
    return false;
  }
  Object.assign(call, next, { isNew: false });
  transaction.append(entryOf(call, step.entry, details));
  return true;
}

/** What the caller is told of a call, under the key by which they know it. */
export function callerOutcome({ call: { row, work }, key }: KeyedCall): Outcome {
  const stored = {
    ...work,
    tool: row.tool,
    ...(parseJson(row.outcome) as object),
    status: row.status,
  };
  const outcome = outcomeOf(key, stored as Life, stored as Entry);
  // A session that inherits a call knows it by its id, and has repeated nothing.
  if (key !== row.key && key !== row.id) {
    outcome.repeated = true;
  }
  if (row.status === "needs_confirmation") {
    outcome.expiresAt = new Date(row.due_at ?? 0).toISOString();
  }
  return outcome;
}
