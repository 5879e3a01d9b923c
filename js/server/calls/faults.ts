// Tells the owner of what a tool threw, and of faults in the manifest's expressions.
import type { Verdict } from "../../core/types.js";
import type { ErrorContext } from "../config/options.js";
import { personalPointers } from "../journal/personal.js";
import { describeError } from "../journal/text.js";
import type { CallContext } from "./context.js";

/** Reports an exception with personal values masked, since erasure cannot reach the owner's logs. */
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

/** Reports each fault of a check, with its place in the manifest and with personal values masked. */
export function reportFaults({ gate, mask, report }: CallContext, verdict: Verdict): void {
  for (const { path, text, message } of verdict.faults ?? []) {
    const personal = personalPointers(gate.tool(verdict.tool));
    const { related } = mask(personal, verdict.arguments, { message });
    const masked = `${path}, at \`${text}\`: ${related.message}`;
    report(new Error(masked), { during: "rule", tool: verdict.tool, masked });
  }
}
