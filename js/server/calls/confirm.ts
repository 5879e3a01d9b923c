// A confirmation is a change of state of the stored call, by the visitor or by staff. It cannot be
// forged, moved to another call or used twice, and everything is checked again first.
import type { Outcome } from "../../core/types.js";
import type { Requester } from "../sessions/caller.js";
import type { Database } from "../store/connection.js";
import type { Transaction } from "../store/transaction.js";
import { type Admission, admit } from "./admit.js";
import { check, type Prepared, type Proposal, prepare } from "./check.js";
import type { CallContext, Turn } from "./context.js";
import { countGuess } from "./guesses.js";
import { lapse } from "./lapse.js";
import {
  advance,
  callerOutcome,
  entryOf,
  isOpen,
  type KeyedCall,
  type OpenCall,
  type StoredCall,
  stepOf,
} from "./record.js";
import { callByKey, findOriginal, storeRepeat, writeDigests } from "./repeats.js";
import { type Body, expectMember, readArguments } from "./requests.js";
import { takeTurn } from "./turns.js";
import { watched } from "./watch.js";

type Find = (db: Database) => Promise<KeyedCall>;

/** What may have changed by the time a visitor confirms: who they are, and the arguments. */
type Edit = Partial<Pick<Proposal, "requester" | "arguments">>;

export function isPending(call: StoredCall): call is OpenCall {
  return call.row.status === "needs_confirmation";
}

export function proposalOf({ row, work }: OpenCall, edit: Edit): Proposal {
  const { requester = work.requester, arguments: text = work.arguments } = edit;
  const proposed = { at: row.created_at, arguments: work.proposal ?? work.arguments };
  return { requester, name: row.tool, arguments: text, stage: "confirmed", proposed };
}

async function proceed(
  context: CallContext,
  transaction: Transaction,
  call: OpenCall,
  prepared: Prepared,
  admission: Admission,
  turn: Turn,
): Promise<StoredCall> {
  const { proposal } = prepared;
  const checked = await check(context, transaction.db, prepared);
  call.work.requester = proposal.requester;
  if (admission.type === "confirmed") {
    await countGuess(context, transaction.db, call.row, proposal.requester, checked);
  }
  if (call.work.isWrite) {
    // The visitor's edit may have made this call identical to one that has already started.
    const digests = writeDigests(context, proposal.requester, checked.verdict);
    const original = await findOriginal(context, transaction, call, digests, turn);
    if (original) {
      const reason = `As confirmed, it repeats ${original}.`;
      transaction.append(entryOf(call, { status: "expired", reason }, admission.signature ?? {}));
      return (await storeRepeat(transaction.db, call.row, original)).call;
    }
    call.row.confirmed = digests[0];
  }
  return admit(context, transaction, call, prepared, checked, admission, turn);
}

/** Runs a pending call if it still passes, as the edit's requester or else as the one who made it. */
export async function accept(
  context: CallContext,
  find: Find,
  admission: Admission,
  edit: Edit = {},
): Promise<Outcome> {
  const party = admission.type === "approved" ? "staff" : "visitor";
  const waits = (call: StoredCall): call is OpenCall =>
    isPending(call) && call.work.confirmBy === party;

  async function attempt(turn: Turn): Promise<KeyedCall> {
    const { call: seen } = await find(context.store.db);
    const isFree = party === "staff" || turn.quotas !== undefined;
    const prepared = waits(seen) && (await prepare(context, proposalOf(seen, edit), { isFree }));

    return context.store.write(async (transaction): Promise<KeyedCall> => {
      const { call, key } = await find(transaction.db);
      await lapse(context, transaction, call, { isAnswered: true });
      if (!waits(call)) {
        // The core throws if the call is the other party's to answer.
        stepOf(context.gate, call, { type: admission.type });
      } else if (prepared) {
        return { call: await proceed(context, transaction, call, prepared, admission, turn), key };
      }
      return { call, key };
    });
  }
  return watched(context, () => takeTurn(context, attempt));
}

/** Declines a call if it is still pending. Either way, answers with its outcome. */
export function turnDown(
  context: CallContext,
  find: Find,
  type: "declined" | "rejected",
  signature?: Admission["signature"],
): Promise<Outcome> {
  return context.store.write(async (transaction) => {
    const { call, key } = await find(transaction.db);
    await lapse(context, transaction, call);
    if (isOpen(call)) {
      await advance(transaction, call, stepOf(context.gate, call, { type }), signature);
    }
    return callerOutcome({ call, key });
  });
}

export function readEdit(requester: Requester, { arguments: text }: Body): Edit {
  return { requester, arguments: text === undefined ? undefined : readArguments(text) };
}

export function confirm(
  context: CallContext,
  requester: Requester,
  key: string,
  body: Body,
  { isFinal = false } = {},
): Promise<Outcome> {
  const { preview: id } = body;
  expectMember(id === undefined || typeof id === "string", "preview", "a preview's id");
  const find: Find = (db) => callByKey(db, requester, key);
  return accept(
    context,
    find,
    { type: "confirmed", preview: id, isFinal },
    readEdit(requester, body),
  );
}

/** A visitor may withdraw a call that waits for staff, too. */
export function decline(context: CallContext, requester: Requester, key: string): Promise<Outcome> {
  return turnDown(context, (db) => callByKey(db, requester, key), "declined");
}
