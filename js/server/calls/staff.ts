// What staff do with calls: approve, reject, and settle those whose end was not seen.
import { refuseUnknownKeys } from "../../core/options.js";
import type { Problem } from "../../core/types.js";
import { FIXED } from "../config/limits.js";
import { EndpointError } from "../errors.js";
import { pageSize } from "../journal/search.js";
import { prefixOf } from "../journal/text.js";
import type { Database } from "../store/connection.js";
import type { Staff, StaffDecision, WaitingCall } from "../types.js";
import { countDone } from "./check.js";
import { accept, isPending, turnDown } from "./confirm.js";
import type { CallContext } from "./context.js";
import type { Reply } from "./execute.js";
import { lapse, lapseOverdue } from "./lapse.js";
import { advance, callById, isOpen, outcomeOf, storedCall, type Work } from "./record.js";
import { expectMember } from "./requests.js";

type ListOptions = Parameters<Staff["pending"]>[0];

function readSignature(decision: StaffDecision, otherKeys: string[] = []): StaffDecision {
  refuseUnknownKeys("a staff decision", decision, ["by", "reason", ...otherKeys]);
  const { by, reason } = decision ?? {};
  const isName = typeof by === "string" && by !== "" && by.length <= FIXED.nameLength;
  expectMember(isName, "by", "the name of the person who decides");
  expectMember(reason === undefined || typeof reason === "string", "reason", "a string");
  return { by, reason: reason && prefixOf(reason, FIXED.messageBytes) };
}

function maskedArguments({ mask }: CallContext, work: Work): string {
  return work.personal.length > 0
    ? mask(work.personal, work.arguments, {}).arguments
    : work.arguments;
}

async function findCall(db: Database, callId: string): Promise<Reply> {
  const call = await callById(db, String(callId));
  const original = call?.row.repeats ? await callById(db, call.row.repeats) : call;
  if (!original) {
    throw new EndpointError(404, "unknown_call", "There is no call with that id.");
  }
  return { call: original, key: original.row.key };
}

async function findApproval(db: Database, callId: string): Promise<Reply> {
  const found = await findCall(db, callId);
  if (isPending(found.call) && found.call.work.confirmBy !== "staff") {
    throw new EndpointError(403, "visitor_only", "Only the visitor can answer for this call.");
  }
  return found;
}

async function list(
  context: CallContext,
  status: "needs_confirmation" | "unknown",
  options: ListOptions = {},
): Promise<WaitingCall[]> {
  refuseUnknownKeys("the options of a staff list", options, ["personal", "limit"]);
  await lapseOverdue(context.store);
  const rows = await context.store.db
    .selectFrom("callgate_calls")
    .selectAll()
    .where("staff_queue", "=", status)
    .orderBy("created_at")
    .limit(pageSize(options.limit))
    .execute();

  return rows
    .map(storedCall)
    .filter(isOpen)
    .map(({ row, work }) => ({
      callId: row.id,
      tool: row.tool,
      session: row.session_id,
      ...(row.user_id !== null && { user: row.user_id }),
      audience: work.requester.audience,
      arguments: options.personal === true ? work.arguments : maskedArguments(context, work),
      createdAt: new Date(row.created_at).toISOString(),
      ...(row.due_at !== null && { expiresAt: new Date(row.due_at).toISOString() }),
    }));
}

const FOUND_FAILED: Problem[] = [
  { code: "failed", path: "", message: "Staff found that the action did not happen." },
];

export function createStaff(context: CallContext): Staff {
  return {
    pending: (options) => list(context, "needs_confirmation", options),
    unknown: (options) => list(context, "unknown", options),

    async approve(callId, decision) {
      const signature = readSignature(decision, ["arguments"]);
      async function find(db: Database): Promise<Reply> {
        const found = await findApproval(db, callId);
        if (isPending(found.call)) {
          const { work } = found.call;
          if (![work.arguments, maskedArguments(context, work)].includes(decision.arguments)) {
            throw new EndpointError(409, "arguments_differ", "These are not the call's arguments.");
          }
        }
        return found;
      }
      return accept(context, find, signature);
    },

    reject: async (callId, decision) =>
      turnDown(context, (db) => findApproval(db, callId), readSignature(decision)),

    async settle(callId, decision) {
      const signature = readSignature(decision, ["status"]);
      const { status } = decision;
      expectMember(status === "done" || status === "failed", "status", '"done" or "failed"');

      return context.store.write(async (transaction) => {
        const { call } = await findCall(transaction.db, callId);
        await lapse(transaction, call);
        if (!isOpen(call) || call.row.status !== "unknown") {
          const message = `Only an unknown call can be settled, and this one is ${call.row.status}.`;
          throw new EndpointError(409, "not_unknown", message);
        }
        const ending = status === "done" ? { result: null } : { problems: FOUND_FAILED };
        await advance(transaction, call, { status, ...ending, ...signature });
        if (status === "done") {
          await countDone(context, transaction.db, call.work.requester, call.row.tool);
        }
        return outcomeOf(call);
      });
    },
  };
}
