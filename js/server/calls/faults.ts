// Tells the owner of what a tool threw.
import type { ErrorContext } from "../config/options.js";
import { personalPointers } from "../journal/personal.js";
import { describeError } from "../journal/text.js";
import type { CallContext } from "./context.js";

/**
 * Reports an exception with personal values masked, since an erasure cannot reach the owner's logs.
 */
export function reportThrown(
  { gate, mask, report }: CallContext,
  error: unknown,
  where: ErrorContext & { tool: string },
  argumentsText: string,
): void {
  const personal = personalPointers(gate.tool(where.tool));
  const { related } = mask(personal, argumentsText, { error: describeError(error) });
  report(error, { ...where, masked: related.error });
}
