// What a runner's return value or exception means for its call.
import { ToolError } from "../../core/errors.js";
import { stringifyJson } from "../../core/json.js";
import { FIXED } from "../config/limits.js";
import type { ErrorContext } from "../config/options.js";
import { personalPointers } from "../journal/personal.js";
import { describeError, prefixOf } from "../journal/text.js";
import type { CallContext } from "./context.js";
import { unseenEnd } from "./lapse.js";
import type { Change, OpenCall } from "./record.js";
import { OutcomeUnknown } from "./runner.js";

/** Logs are beyond the reach of erasure, so they are offered what a reader of the journal sees. */
export function reportThrown(
  context: CallContext,
  error: unknown,
  where: ErrorContext & { tool: string },
  argumentsText: string,
): void {
  const personal = personalPointers(context.gate.tool(where.tool));
  const { related } = context.mask(personal, argumentsText, { error: describeError(error) });
  context.report(error, { ...where, masked: related.error });
}

export function failure(context: CallContext, { row, work }: OpenCall, error: unknown): Change {
  if (error instanceof ToolError) {
    const concealed = context.gate.conceal(row.tool, error.message, work.arguments);
    const message = prefixOf(concealed, FIXED.messageBytes);
    return {
      status: "failed",
      problems: [{ code: "tool_error", path: "", message }],
      error: error.cause === undefined ? undefined : describeError(error.cause),
    };
  }

  reportThrown(context, error, { during: "tool", tool: row.tool, callId: row.id }, work.arguments);
  const change: Change =
    error instanceof OutcomeUnknown
      ? unseenEnd(work, "failed")
      : { status: "failed", problems: [{ code: "failed", path: "", message: "The tool failed." }] };
  return { ...change, error: describeError(error) };
}

/** An MCP server reports a failure as a result, which a handler may pass on as it came. */
function isMcpFailure(value: unknown): boolean {
  const { isError, content } = Object(value);
  return isError === true && Array.isArray(content);
}

export function success(context: CallContext, call: OpenCall, value: unknown): Change {
  const { row, work } = call;
  try {
    const trimmed = context.gate.trim(row.tool, value, { arguments: work.arguments });
    if (isMcpFailure(value)) {
      return failure(context, call, new ToolError(stringifyJson(trimmed.result)));
    }
    return { status: "done", ...trimmed };
  } catch (error) {
    // The write has happened, and "failed" would invite the model to repeat it.
    const change = failure(context, call, error);
    return work.isWrite ? { status: "done", result: null, error: change.error } : change;
  }
}
