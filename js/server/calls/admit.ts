// Does what the core decides of a call that was proposed, confirmed or approved.
import { type Entry, findingOf, type Step } from "../../core/life.js";
import type { ResolvedTool } from "../../core/manifest.js";
import { marksOf } from "../journal/marks.js";
import { adjustQuota } from "../store/counters.js";
import { readSeq } from "../store/holds.js";
import type { Transaction } from "../store/transaction.js";
import type { Checked, Prepared } from "./check.js";
import { awaitStaff } from "./conclude.js";
import type { CallContext, Turn } from "./context.js";
import { claim } from "./execute.js";
import {
  advance,
  after,
  type Details,
  entryOf,
  keepRefusal,
  type OpenCall,
  type StoredCall,
  stepOf,
} from "./record.js";
import { mayJournal, refusalDetails } from "./refusals.js";
import { claimsOf, joinLine, obstacleTo } from "./turns.js";
import { causeOf, countCall } from "./watch.js";

export interface Admission {
  type: "proposed" | "confirmed" | "approved";
  /** The id of the preview that the person saw. */
  preview?: string | undefined;
  /** The protocol asks only once, so a refusal ends the call where a card would stay open. */
  isFinal?: boolean;
  /** Who approves, and why. */
  signature?: Pick<Details, "by" | "reason">;
}

/** Journals a refusal, and gives the call as denied, even if the stored one goes on waiting. */
async function refuse(
  context: CallContext,
  transaction: Transaction,
  call: OpenCall,
  step: Step & { entry: Entry },
  details: Details,
): Promise<StoredCall> {
  const { entry } = step;
  const stillWaits = step.call.status !== "denied";
  // The end of a stored call is always journaled, since the quota on cards already bounds those.
  const isKept =
    !(stillWaits || call.isNew) ||
    (await mayJournal(context, transaction, call.work.requester, "server", call.row.tool));
  if (isKept && stillWaits) {
    transaction.append(entryOf(call, entry, details));
  } else if (isKept) {
    await advance(transaction, call, step, details);
  }
  if (stillWaits) {
    await keepRefusal(transaction.db, call.row.id, step);
  }
  // Without `confirmBy`, a call that still waits for staff is given no `endedAt`.
  const confirmBy = stillWaits ? undefined : step.call.confirmBy;
  return after(call, { call: { ...step.call, status: "denied", confirmBy } }, entry);
}

/**
 * Counts a check for OpenTelemetry, and gives the marks (journal/marks.ts) for its entry. A rule is
 * marked at each refusal, but only once for a call that it logs or sends to staff.
 */
function countAndMark(
  transaction: Transaction,
  call: OpenCall,
  tool: ResolvedTool | undefined,
  checked: Checked,
  step: Step,
): string[] {
  const { problems, verdict } = checked;
  const { status } = step.entry ?? {};
  const { marked = [], decision } = call.work;
  const reachesStaff = step.action === "ask" && step.call.confirmBy === "staff";
  const marks = marksOf(tool, { ...verdict, problems }, reachesStaff);
  if (!status) {
    return [];
  }
  const isDenied = status === "denied";
  const cause = causeOf(isDenied ? step.entry?.problems : step.call.escalation);
  const summary = { tool: tool?.name, decision: isDenied ? "deny" : decision, status } as const;
  transaction.afterCommit(() => countCall({ ...summary, ...cause, source: "server" }));
  if (!isDenied && marks.length > 0) {
    call.work.marked = [...new Set([...marked, ...marks])];
  }
  return marks.filter((mark) => !marked.includes(mark));
}

export async function admit(
  context: CallContext,
  transaction: Transaction,
  call: OpenCall,
  { proposal, target, records }: Prepared,
  checked: Checked,
  { signature, ...event }: Admission,
  turn: Turn,
): Promise<StoredCall> {
  const verdict = findingOf(checked.verdict, checked.problems);
  // Choices may wait for what the visitor types. An empty set tells the card to ask for them then.
  verdict.choices ??= target?.tool.choices && {};
  if (call.isNew) {
    call.work.firstPreview = verdict.preview?.id;
  }
  turn.quotas ??= records?.quotas;
  // A new card takes no holds. A call for staff stores those it needs, to show what is in its way.
  const takesNothing = !call.work.isWrite || (call.isNew && verdict.confirmBy === "visitor");
  const claims = takesNothing ? undefined : claimsOf(checked.verdict);
  const obstacle =
    claims && (await obstacleTo(context, transaction, turn, claims.holds, records?.seq));
  const { line = "", ...behind } = obstacle ?? {};
  const step = stepOf(context.gate, call, { ...event, ...behind, verdict, hasStaff: true });
  const { entry, action } = step;
  if (action === "wait") {
    turn.since ??= records?.seq ?? (await readSeq(transaction.db));
    joinLine(context, turn, line, claims?.holds ?? []);
    return call;
  }
  call.work.claims = claims;
  const lookups = checked.verdict.lookups?.map(({ tool }) => tool);
  const { faults, logged } = checked.verdict;
  const details: Details = { repairs: checked.repairs, lookups, faults, logged, ...signature };
  details.marks = countAndMark(transaction, call, context.gate.tool(call.row.tool), checked, step);

  if (entry?.status === "denied") {
    const refusal = { ...details, ...refusalDetails(context, call.row.tool, proposal.arguments) };
    return refuse(context, transaction, call, { ...step, entry }, refusal);
  }
  // A write that an `unknown` one sends to staff took no quota on cards, so it keeps this one.
  if (action && !obstacle && turn.quotas?.length) {
    await adjustQuota(transaction.db, turn.quotas, -1);
  }
  details.preview = event.preview === step.call.preview?.id ? step.call.preview : undefined;
  details.escalation = step.call.escalation;
  if (action === "run") {
    await claim(context, transaction, call, step, checked, details);
    return call;
  }
  if (action === "ask") {
    // After staff return a call to the visitor, it expires after `approvalMs`, not `confirmationMs`.
    const isFirstCard = call.isNew && step.call.confirmBy === "visitor";
    details.dueAt = Date.now() + context.limits[isFirstCard ? "confirmationMs" : "approvalMs"];
  }
  await advance(transaction, call, step, details);
  if (action === "ask" && step.call.confirmBy === "staff" && event.type !== "approved") {
    await awaitStaff(context, transaction, call);
  }
  return call;
}
