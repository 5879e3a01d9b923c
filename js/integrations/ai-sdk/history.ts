// What the AI SDK's messages say of a call. They may come from the page, so they only ever name a
// call: what was asked, and whether it may run, is in the database.
import type { ModelMessage, ToolCallPart } from "ai";
import { stringifyJson } from "../../core/json.js";
import type { CarrierParts } from "../../server/internals.js";
import { digestOf } from "../../server/store/digest.js";

export type ToolCall = Pick<ToolCallPart, "toolCallId" | "toolName" | "input">;

type Part = Exclude<ModelMessage["content"], string>[number];

export function partsOf(message: ModelMessage | undefined): Part[] {
  return Array.isArray(message?.content) ? message.content : [];
}

/**
 * The key of a call that the model made after the messages `before`. A request sent again gives the
 * same key. An id that the provider uses again, in a later turn or for other arguments, does not.
 */
export function keyOf(
  parts: CarrierParts,
  call: ToolCall,
  before: readonly ModelMessage[],
): string {
  const isUse = (part: Part) => part.type === "tool-call" && part.toolCallId === call.toolCallId;
  const uses = before.filter((message) => partsOf(message).some(isUse)).length;
  const text = parts.canonicalJson(stringifyJson(call.input));
  return digestOf(call.toolCallId, uses, call.toolName, text);
}

export interface Approval {
  call: ToolCall;
  /** The messages before the one that made the call. */
  before: ModelMessage[];
  approved: boolean;
}

/** The visitor's answers in the last message that have no result yet, by tool call id. */
export function openApprovals(messages: readonly ModelMessage[]): Map<string, Approval> {
  const last = messages.at(-1)?.role === "tool" ? partsOf(messages.at(-1)) : [];
  const answered = new Set(last.map((part) => part.type === "tool-result" && part.toolCallId));
  const responses = last.filter((part) => part.type === "tool-approval-response");
  const approvals = new Map<string, Approval>();
  if (responses.length === 0) {
    return approvals;
  }

  // As in the SDK, an id stands for its last use, and only a call's first answer counts.
  const requests = new Map<string, string>();
  const calls = new Map<string, { call: ToolCall; position: number }>();
  for (const [position, message] of messages.entries()) {
    for (const part of partsOf(message)) {
      if (part.type === "tool-approval-request") {
        requests.set(part.approvalId, part.toolCallId);
      } else if (part.type === "tool-call") {
        calls.set(part.toolCallId, { call: part, position });
      }
    }
  }
  for (const { approvalId, approved } of responses) {
    const id = requests.get(approvalId) ?? "";
    const made = calls.get(id);
    if (made && !answered.has(id) && !approvals.has(id)) {
      approvals.set(id, { call: made.call, before: messages.slice(0, made.position), approved });
    }
  }
  return approvals;
}
