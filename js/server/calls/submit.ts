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
import { admit } from "./admit.js";
import { type Checked, check, type Prepared, prepare } from "./check.js";
import type { CallContext, Turn } from "./context.js";
import { isOverdue, lapse } from "./lapse.js";
import { callerOutcome, type KeyedCall, type OpenCall, rowByKey } from "./record.js";
import {
  callByKey,
  findOriginal,
  resolveKey,
  storeRepeat,
  takeRepeat,
  writeDigests,
} from "./repeats.js";
import { type Body, expectMember, readArguments, readKey, readName } from "./requests.js";
import { takeTurn } from "./turns.js";
import { watched } from "./watch.js";

function newCall(
  context: CallContext,
  { key, fingerprint }: { key: string; fingerprint: string },
  { proposal: { requester, proposed }, target }: Prepared,
  { verdict }: Checked,
): OpenCall {
  const name = verdict.tool;
  // A tool outside the caller's audience is unknown to them, but the journal still knows it.
  const tool = context.gate.tool(name);
  const isWrite = tool?.effect !== "read";
  return {
    isNew: true,
    row: {
      id: newCallId(),
      session_id: requester.sessionId,
      user_id: requester.userId,
      created_at: proposed.at,
      key,
      fingerprint,
      repeats: null,
      tool: name,
      status: "",
      outcome: "{}",
      work: null,
      open_for: isWrite ? ownerName(requester) : null,
      proposed: null,
      confirmed: null,
      staff_queue: null,
      due_at: null,
    },
    work: {
      requester,
      arguments: verdict.arguments,
      decision: verdict.decision,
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
  const sent = { name: readName(body.name), arguments: readArguments(body.arguments ?? "") };
  const fingerprint = digestOf(sent.name, sent.arguments);
  const proposed = { at: Date.now() };
  const proposal = { ...sent, requester, stage: "model", strict, proposed } as const;
  const isKnown = () => rowByKey(context.store.db, requester.sessionId, key);

  async function decide(
    transaction: Transaction,
    prepared: Prepared,
    turn: Turn,
  ): Promise<KeyedCall> {
    const { db } = transaction;
    const earlier = await rowByKey(db, requester.sessionId, key);
    if (earlier) {
      if (earlier.fingerprint !== fingerprint) {
        throw new EndpointError(422, "key_reused", "This key was used for a different call.");
      }
      const stored = await resolveKey(db, earlier);
      await lapse(context, transaction, stored.call);
      return stored;
    }

    const checked = await check(context, db, prepared);
    const call = newCall(context, { key, fingerprint }, prepared, checked);
    if (call.work.isWrite && prepared.target) {
      const digests = writeDigests(context, requester, checked.verdict);
      const original = await findOriginal(context, transaction, call, digests, turn);
      if (original) {
        await takeRepeat(context, db, requester);
        return storeRepeat(db, call.row, original);
      }
      call.row.proposed = digests[0];
    }

    if (prepared.target && checked.problems.length === 0) {
      const objected = objection?.(prepared.target.tool);
      if (objected) {
        checked.problems = [objected];
      } else if (checked.verdict.confirmBy) {
        checked.problems = await takeCard(context, transaction, requester);
      }
    }
    const event = { type: "proposed" } as const;
    return { call: await admit(context, transaction, call, prepared, checked, event, turn), key };
  }

  async function attempt(turn: Turn): Promise<KeyedCall> {
    const isFree = turn.quotas !== undefined;
    const prepared = await prepare(context, proposal, { isKnown, isFree });
    return context.store.write((transaction) => decide(transaction, prepared, turn));
  }
  return watched(context, () => takeTurn(context, attempt));
}

export async function currentOutcome(
  context: CallContext,
  requester: Requester,
  key: string,
): Promise<Outcome> {
  let found = await callByKey(context.store.db, requester, key);
  if (isOverdue(found.call.row)) {
    found = await context.store.write(async (transaction) => {
      const stored = await callByKey(transaction.db, requester, key);
      await lapse(context, transaction, stored.call);
      return stored;
    });
  }
  return callerOutcome(found);
}
