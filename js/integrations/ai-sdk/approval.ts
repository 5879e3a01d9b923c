// Asking the visitor, in the terms of AI SDK 7.
import type { ModelMessage, ToolSet } from "ai";
import type { Outcome } from "../../core/types.js";
import { previewText, type Reader } from "../../wording/preview.js";

export interface CallPlace {
  toolCallId: string;
  messages: ModelMessage[];
}

/** Whether the visitor must be asked, with the waiting call if they have yet to answer. */
export type Ask = (input: unknown, place: CallPlace) => Promise<Outcome | boolean>;

/** How each tool that `createToolSet` made asks. */
export const ASKERS = new WeakMap<object, Ask>();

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
): Record<string, (input: unknown, place: CallPlace) => Promise<Status>> {
  const statusOf = (asked: Outcome | boolean): Status => {
    const preview = typeof asked === "object" && asked.preview;
    const reason = preview && { reason: previewText(preview, reader) };
    return asked ? { type: "user-approval", ...reason } : "not-applicable";
  };
  return Object.fromEntries(
    Object.entries(tools).flatMap(([name, tool]) => {
      const ask = ASKERS.get(tool);
      return ask ? [[name, async (input, place) => statusOf(await ask(input, place))]] : [];
    }),
  );
}
