// Fetches the records that rules look up, by running read tools. A look-up is not a call: it is
// neither journaled nor counted, and its result is not trimmed.
import { stringifyJson } from "../../core/json.js";
import { recordOf } from "../../core/life.js";
import type { Arguments } from "../../core/types.js";
import { PERIODS } from "../config/limits.js";
import type { Requester } from "../sessions/caller.js";
import { quotasOf } from "../sessions/proxies.js";
import type { Quota } from "../store/counters.js";
import { newCallId } from "../store/digest.js";
import type { CallContext } from "./context.js";
import { beforeDeadline } from "./deadline.js";
import { reportThrown } from "./faults.js";
import { executionOf, type ServerTool } from "./runner.js";

/**
 * A check that looks records up takes one from these, and gives it back if it leads to a card or a
 * run, which have limits of their own. So only refusals, repeats and previews use them up.
 */
export function lookupQuotas({ limits }: CallContext, requester: Requester): Quota[] {
  return [
    { name: "lookups minute", periodMs: PERIODS.minute, limit: limits.idleLookupsPerMinute },
    { name: "lookups hour", periodMs: PERIODS.hour, limit: limits.refusalsPerHour },
  ].flatMap((quota) => quotasOf(requester, limits, quota));
}

/** The record, or null if there is none. If it cannot be had, the owner is told and this throws. */
export async function fetchRecord(
  context: CallContext,
  requester: Requester,
  name: string,
  given: Arguments,
): Promise<unknown> {
  const { tool, runner } = context.tools.get(name) as ServerTool;
  const text = stringifyJson(given);
  const call = { ...executionOf(requester, newCallId(), text), isLookup: true };
  try {
    const value = await beforeDeadline(tool.timeoutMs, (signal) =>
      "execute" in runner
        ? runner.execute(call, signal)
        : context.store.write((transaction) => runner.transact(call, transaction)),
    );
    return recordOf(value);
  } catch (error) {
    reportThrown(context, error, { during: "tool", tool: name }, text);
    throw error;
  }
}
