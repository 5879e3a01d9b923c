// Asking the visitor, in the terms of AI SDK 7.
import type { ModelMessage, ToolSet } from "ai";
import type { Outcome } from "../../core/types.js";
import { previewText, type Reader } from "../../wording/preview.js";

export interface CallOptions {
  toolCallId: string;
  messages: ModelMessage[];
}

/** False if the call needs no approval, its outcome if it waits for one, true once it has one. */
export type ApprovalCheck = (input: unknown, place: CallOptions) => Promise<Outcome | boolean>;

/** The approval check of each tool that `createToolSet` made. */
export const APPROVAL_CHECKS = new WeakMap<object, ApprovalCheck>();

type Status = "not-applicable" | { type: "user-approval"; reason?: string };

/**
 * For `toolApproval` in AI SDK 7: an entry for each of callgate's tools, beside which you may put
 * your own. A request's `reason` is the call's preview, as text for `reader`.
 *
 * @example
 * streamText({ model, messages, tools, toolApproval: toolApproval(tools, { language: "fr" }) });
 */
export function toolApproval(
  tools: ToolSet,
  reader: Reader = { language: "en" },
): Record<string, (input: unknown, place: CallOptions) => Promise<Status>> {
  const statusOf = (asked: Outcome | boolean): Status => {
    const preview = typeof asked === "object" && asked.preview;
    const reason = preview && { reason: previewText(preview, reader) };
    return asked ? { type: "user-approval", ...reason } : "not-applicable";
  };
  return Object.fromEntries(
    Object.entries(tools).flatMap(([name, tool]) => {
      const ask = APPROVAL_CHECKS.get(tool);
      return ask ? [[name, async (input, place) => statusOf(await ask(input, place))]] : [];
    }),
  );
}
