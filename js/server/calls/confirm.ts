// A confirmation is a change of state of the stored call, by the visitor or by staff. It cannot be
// forged, moved to another call or used twice, and everything is checked again first.
import { stringifyJson } from "../../core/json.js";
import type { Outcome, Problem } from "../../core/types.js";
import { EndpointError } from "../errors.js";
import type { Requester } from "../sessions/caller.js";
import type { Database } from "../store/connection.js";
import type { Transaction } from "../store/transaction.js";
import { type Checked, checkArguments, checkPolicy } from "./check.js";
import type { CallContext } from "./context.js";
import { answer, claim, type Reply } from "./execute.js";
import { lapse } from "./lapse.js";
import {
  advance,
  type Change,
  entryOf,
  type OpenCall,
  outcomeOf,
  type StoredCall,
} from "./record.js";
import { boundRefusal, mayJournal } from "./refusals.js";
import { callByKey, findOriginal, storeRepeat, writeDigest } from "./repeats.js";
import { type Body, readArguments } from "./requests.js";

type Signature = Pick<Change, "by" | "reason">;

/** With `isFinal` the visitor has no way to correct a refusal, so it ends the call. */
type Terms = Signature & { isFinal?: boolean };

/** Finds the call, and throws if it is not this party's to answer. */
type Find = (db: Database) => Promise<Reply>;

export function isPending(call: StoredCall): call is OpenCall {
  return call.row.status === "needs_confirmation";
}

/** Denies a confirmation. The call stays pending if the visitor could put it right. */
async function refuse(
  context: CallContext,
  transaction: Transaction,
  call: OpenCall,
  checked: Checked,
  { isFinal, ...details }: Terms & { problems: Problem[] },
): Promise<StoredCall> {
  const { row, work } = call;
  const text = checked.proposal.arguments;
  const problems = details.problems.map((problem) => ({
    ...problem,
    message: context.gate.conceal(row.tool, problem.message, text),
  }));
  const isEdited = context.canonicalJson(text) !== context.canonicalJson(work.arguments);
  const asksVisitor = context.gate.tool(row.tool)?.askVisitor.length !== 0;
  const isCorrectable =
    !isFinal &&
    work.confirmBy === "visitor" &&
    (isEdited || asksVisitor) &&
    !problems.some((problem) => problem.code === "limit");

  const [refused, change] = boundRefusal(context, call, text, { ...details, problems });
  if (!isCorrectable) {
    await advance(transaction, refused, change);
    return refused;
  }
  if (await mayJournal(context, transaction, work.requester, "server", row.tool)) {
    transaction.append(entryOf(refused, { ...change, reason: "The visitor may correct it." }));
  }
  const outcome = stringifyJson({ problems });
  return { work, row: { ...row, status: "denied", outcome } };
}

async function proceed(
  context: CallContext,
  transaction: Transaction,
  { call, key }: Reply & { call: OpenCall },
  checked: Checked,
  { isFinal, ...signature }: Terms,
): Promise<Reply> {
  const { requester, isWrite } = call.work;
  if (isWrite && checked.problems.length === 0) {
    // An edit can make the call a repeat.
    const digest = writeDigest(context, requester, checked);
    const original = await findOriginal(context, transaction, call.row, digest, { started: true });
    if (original) {
      const reason = `As confirmed, it repeats ${original.row.id}.`;
      transaction.append(entryOf(call, { status: "expired", ...signature, reason }));
      return { ...(await storeRepeat(transaction.db, call.row, original)), key };
    }
    call.row.confirmed = digest;
  }

  const { problems, usage } = await checkPolicy(context, transaction.db, requester, checked);
  if (problems.length > 0) {
    const details = { problems, isFinal, ...signature };
    return { call: await refuse(context, transaction, call, checked, details), key };
  }
  call.work.arguments = checked.arguments;
  const repairs = checked.repairs.length > 0 ? checked.repairs : undefined;
  await claim(context, transaction, call, { usage, repairs, ...signature });
  return { call, key };
}

/** Runs a pending call if it still passes, as `requester` or else as the one who made it. */
export async function accept(
  context: CallContext,
  find: Find,
  given: Terms & { requester?: Requester; arguments?: string },
): Promise<Outcome> {
  const { requester: present, arguments: edited, ...terms } = given;
  const seen = await find(context.store.db);
  const checked =
    isPending(seen.call) &&
    (await checkArguments(context, present ?? seen.call.work.requester, {
      name: seen.call.row.tool,
      arguments: edited ?? seen.call.work.arguments,
      stage: "confirmed",
    }));

  const reply = await context.store.write(async (transaction) => {
    const { call, key } = await find(transaction.db);
    await lapse(transaction, call, context.tools);
    if (!checked || !isPending(call)) {
      return { call, key };
    }
    call.work.requester = present ?? call.work.requester;
    return proceed(context, transaction, { call, key }, checked, terms);
  });
  return answer(context, reply);
}

/** Declines a call if it is still pending. Either way, answers with its outcome. */
export async function turnDown(
  context: CallContext,
  find: Find,
  signature: Signature = {},
): Promise<Outcome> {
  const reply = await context.store.write(async (transaction) => {
    const found = await find(transaction.db);
    await lapse(transaction, found.call);
    if (isPending(found.call)) {
      await advance(transaction, found.call, { status: "declined", ...signature });
    }
    return found;
  });
  return outcomeOf(reply.call, reply.key);
}

export function confirm(
  context: CallContext,
  requester: Requester,
  key: string,
  body: Body,
  { isFinal = false } = {},
): Promise<Outcome> {
  async function find(db: Database): Promise<Reply> {
    const found = await callByKey(db, requester, key);
    if (found.call.work?.confirmBy === "staff") {
      throw new EndpointError(403, "staff_only", "Only staff can approve this call.");
    }
    return found;
  }
  const edited = body.arguments === undefined ? undefined : readArguments(body.arguments);
  return accept(context, find, { requester, arguments: edited, isFinal });
}

/** A visitor may withdraw a call that waits for staff, too. */
export function decline(context: CallContext, requester: Requester, key: string): Promise<Outcome> {
  return turnDown(context, (db) => callByKey(db, requester, key));
}
