// POST /calls and GET /calls/{key}.
import type { ResolvedTool } from "../../core/manifest.js";
import type { Outcome, Problem } from "../../core/types.js";
import { PERIODS } from "../config/limits.js";
import { EndpointError } from "../errors.js";
import { personalPointers } from "../journal/personal.js";
import { ownerName, type Requester } from "../sessions/caller.js";
import { quotasOf } from "../sessions/proxies.js";
import { takeQuota } from "../store/counters.js";
import { digestOf, newCallId } from "../store/digest.js";
import type { Transaction } from "../store/transaction.js";
import { type Checked, checkArguments, checkPolicy } from "./check.js";
import type { CallContext } from "./context.js";
import { answer, claim, type Reply } from "./execute.js";
import { isOverdue, lapse } from "./lapse.js";
import { advance, columnsOf, type OpenCall, outcomeOf, rowByKey } from "./record.js";
import { boundRefusal, mayJournal } from "./refusals.js";
import {
  callByKey,
  findOriginal,
  resolveKey,
  storeRepeat,
  takeRepeat,
  writeDigest,
} from "./repeats.js";
import { type Body, expectMember, readArguments, readKey, readName } from "./requests.js";

function newCall(
  context: CallContext,
  requester: Requester,
  key: string,
  checked: Checked,
): OpenCall {
  const { name, proposal, target, problems } = checked;
  // A tool outside the caller's audience has no target, but the journal still knows it.
  const tool = context.gate.tool(name);
  const isWrite = tool?.effect !== "read";
  const confirmBy = tool?.confirm === "none" ? undefined : tool?.confirm;
  return {
    isNew: true,
    row: {
      id: newCallId(),
      session_id: requester.sessionId,
      user_id: requester.userId,
      created_at: Date.now(),
      key,
      fingerprint: digestOf(proposal.name, proposal.arguments),
      repeats: null,
      tool: name,
      status: "",
      outcome: "{}",
      work: null,
      open_for: isWrite ? ownerName(requester) : null,
      proposed: isWrite && problems.length === 0 ? writeDigest(context, requester, checked) : null,
      confirmed: null,
      staff_queue: null,
      due_at: null,
    },
    work: {
      requester,
      arguments: checked.arguments,
      decision: confirmBy ? "confirm" : "allow",
      confirmBy,
      definition: target?.definition ?? tool?.name ?? "",
      isWrite,
      personal: personalPointers(tool),
    },
  };
}

/** A card reserves none of its tool's limits, so cards have a quota of their own. */
async function takeCard(
  { limits }: CallContext,
  { db }: Transaction,
  requester: Requester,
): Promise<Problem[]> {
  const limit = limits.confirmationsPerHour;
  const quota = { name: "cards", periodMs: PERIODS.hour, limit };
  const spent = await takeQuota(db, quotasOf(requester, limits, quota));
  const message = `At most ${limit} confirmations may be asked for in an hour.`;
  return spent ? [{ code: "limit", path: "", message }] : [];
}

/** Denies a new call, asks for its confirmation, or claims it. */
async function decide(
  context: CallContext,
  transaction: Transaction,
  call: OpenCall,
  checked: Checked,
): Promise<OpenCall> {
  const { requester, confirmBy } = call.work;
  const repairs = checked.repairs.length > 0 ? checked.repairs : undefined;
  let { problems, usage } = await checkPolicy(context, transaction.db, requester, checked);
  if (problems.length === 0 && confirmBy) {
    problems = await takeCard(context, transaction, requester);
  }

  if (problems.length > 0) {
    const text = checked.proposal.arguments;
    const [refused, change] = boundRefusal(context, call, text, { problems, repairs });
    if (await mayJournal(context, transaction, requester, "server", checked.name)) {
      await advance(transaction, refused, change);
    }
    return { ...refused, row: { ...refused.row, ...columnsOf(refused, change) } };
  }

  if (confirmBy) {
    const { approvalMs, confirmationMs } = context.limits;
    const dueAt = Date.now() + (confirmBy === "staff" ? approvalMs : confirmationMs);
    await advance(transaction, call, { status: "needs_confirmation", dueAt, repairs });
  } else {
    await claim(context, transaction, call, { usage, repairs });
  }
  return call;
}

/** A reason, known only to the protocol that carried a call, to deny one that passes its checks. */
export type Objection = (tool: ResolvedTool) => Problem | undefined;

export async function submit(
  context: CallContext,
  requester: Requester,
  body: Body,
  objection?: Objection,
): Promise<Outcome> {
  const key = readKey(body.key);
  const { strict = false } = body;
  expectMember(typeof strict === "boolean", "strict", "true or false");
  const checked = await checkArguments(context, requester, {
    name: readName(body.name),
    arguments: readArguments(body.arguments ?? ""),
    stage: "model",
    strict,
  });
  const objected = checked.target && objection?.(checked.target.tool);
  if (objected && checked.problems.length === 0) {
    checked.problems = [objected];
  }
  const call = newCall(context, requester, key, checked);

  const reply = await context.store.write(async (transaction): Promise<Reply> => {
    const { db } = transaction;
    const earlier = await rowByKey(db, requester.sessionId, key);
    if (earlier) {
      if (earlier.fingerprint !== call.row.fingerprint) {
        throw new EndpointError(422, "key_reused", "This key was used for a different call.");
      }
      const stored = await resolveKey(db, earlier);
      await lapse(transaction, stored.call);
      return stored;
    }

    const { proposed } = call.row;
    const original = proposed && (await findOriginal(context, transaction, call.row, proposed));
    if (original) {
      await takeRepeat(context, db, requester);
      return storeRepeat(db, call.row, original);
    }
    return { call: await decide(context, transaction, call, checked), key };
  });
  return answer(context, reply);
}

export async function lookUp(
  context: CallContext,
  requester: Requester,
  key: string,
): Promise<Outcome> {
  let reply = await callByKey(context.store.db, requester, key);
  if (isOverdue(reply.call.row)) {
    reply = await context.store.write(async (transaction) => {
      const stored = await callByKey(transaction.db, requester, key);
      await lapse(transaction, stored.call);
      return stored;
    });
  }
  return outcomeOf(reply.call, reply.key);
}
