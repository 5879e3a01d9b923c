// What staff do with calls: approve, reject, and settle those whose end was not seen.
import { refuseUnknownKeys } from "../../core/options.js";
import { FIXED } from "../config/limits.js";
import { EndpointError } from "../errors.js";
import { pageSize } from "../journal/search.js";
import { prefixOf } from "../journal/text.js";
import type { Database } from "../store/connection.js";
import type { StaffCalls, StaffDecision, WaitingCall } from "../types.js";
import { conclude } from "./conclude.js";
import { accept, turnDown } from "./confirm.js";
import type { CallContext } from "./context.js";
import { lapse, lapseOverdue } from "./lapse.js";
import {
  callById,
  callerOutcome,
  isOpen,
  type KeyedCall,
  type OpenCall,
  stepOf,
  storedCall,
  type Work,
} from "./record.js";
import { expectMember, readStaffName } from "./requests.js";
import { unsettledHolders } from "./turns.js";

type ListOptions = Parameters<StaffCalls["pending"]>[0];

function readSignature(decision: StaffDecision, otherKeys: string[] = []): StaffDecision {
  refuseUnknownKeys("a staff decision", decision, ["by", "reason", ...otherKeys]);
  const by = readStaffName(decision?.by);
  const { reason } = decision;
  expectMember(reason === undefined || typeof reason === "string", "reason", "a string");
  return { by, reason: reason && prefixOf(reason, FIXED.messageBytes) };
}

/** What staff read of a call, with its personal values hidden. */
function masked({ mask }: CallContext, work: Work) {
  const { personal, arguments: text, preview, escalation } = work;
  const isPersonal = (pointer: string) =>
    personal.some((each) => each === "/*" || `${each}/`.startsWith(`/${pointer.split("/")[1]}/`));
  const offered = Object.entries(work.choices ?? {}).filter(([pointer]) => !isPersonal(pointer));
  const choices = offered.length > 0 ? Object.fromEntries(offered) : undefined;
  const related = { lines: preview?.lines, escalation, choices };
  return personal.length > 0 ? mask(personal, text, related) : { arguments: text, related };
}

async function findCall(db: Database, callId: string): Promise<KeyedCall> {
  const call = await callById(db, String(callId));
  const original = call?.row.repeats ? await callById(db, call.row.repeats) : call;
  if (!original) {
    throw new EndpointError(404, "unknown_call", "There is no call with that id.");
  }
  return { call: original, key: original.row.key };
}

async function list(
  context: CallContext,
  status: "needs_confirmation" | "unknown",
  options: ListOptions = {},
): Promise<WaitingCall[]> {
  refuseUnknownKeys("the options of a staff list", options, ["personal", "limit"]);
  await lapseOverdue(context);
  const rows = await context.store.db
    .selectFrom("callgate_calls")
    .selectAll()
    .where("staff_queue", "=", status)
    .orderBy("created_at")
    .limit(pageSize(options.limit))
    .execute();

  return Promise.all(
    rows
      .map(storedCall)
      .filter(isOpen)
      .map(async ({ row, work }) => {
        const holds = status === "needs_confirmation" && work.claims?.holds;
        const behind = holds ? await unsettledHolders(context.store.db, holds) : [];
        const shown = masked(context, options.personal === true ? { ...work, personal: [] } : work);
        const { lines = [], escalation, choices } = shown.related;
        return {
          callId: row.id,
          tool: row.tool,
          session: row.session_id,
          ...(row.user_id !== null && { user: row.user_id }),
          audience: work.requester.audience,
          arguments: shown.arguments,
          ...(work.preview && { preview: { id: work.preview.id, lines } }),
          ...(choices && { choices }),
          ...(escalation && { escalation }),
          ...(behind.length > 0 && { behind }),
          createdAt: new Date(row.created_at).toISOString(),
          ...(row.due_at !== null && { expiresAt: new Date(row.due_at).toISOString() }),
        };
      }),
  );
}

export function createStaff(context: CallContext): StaffCalls {
  return {
    pending: (options) => list(context, "needs_confirmation", options),
    unknown: (options) => list(context, "unknown", options),

    async approve(callId, decision) {
      const signature = readSignature(decision, ["arguments", "preview", "escalation"]);
      async function find(db: Database): Promise<KeyedCall> {
        const found = await findCall(db, callId);
        const { row, work } = found.call;
        if (work && row.staff_queue === "needs_confirmation") {
          if (![work.arguments, masked(context, work).arguments].includes(decision.arguments)) {
            const message = "These are not the call's arguments. Give those that were listed.";
            throw new EndpointError(409, "arguments_differ", message);
          }
          // A second click, or a colleague's old page, must not waive a rule that has since applied.
          const seen = (decision.escalation ?? work.escalation)?.map(({ rule }) => rule);
          if (work.escalation?.some(({ rule }) => rule !== undefined && !seen?.includes(rule))) {
            const message = "Another rule has sent this call to staff since it was listed.";
            throw new EndpointError(409, "arguments_differ", message);
          }
        }
        return found;
      }
      return accept(context, find, { type: "approved", preview: decision.preview, signature });
    },

    reject: async (callId, decision) =>
      turnDown(context, (db) => findCall(db, callId), "rejected", readSignature(decision)),

    async settle(callId, decision) {
      const signature = readSignature(decision, ["status"]);
      const { status } = decision;
      expectMember(status === "done" || status === "failed", "status", '"done" or "failed"');

      return context.store.write(async (transaction) => {
        const found = await findCall(transaction.db, callId);
        await lapse(context, transaction, found.call);
        const happened = status === "done";
        const step = stepOf(context.gate, found.call, { type: "settled", happened });
        await conclude(context, transaction, found.call as OpenCall, step, signature);
        return callerOutcome(found);
      });
    },
  };
}
