// Fetches the records that rules look up, by running read tools. A look-up is not a call: it is
// neither journaled nor counted, and its result is not trimmed.
import { parseJson, stringifyJson } from "../../core/json.js";
import { recordOf } from "../../core/life.js";
import type { Arguments } from "../../core/types.js";
import { PERIODS } from "../config/limits.js";
import type { Requester } from "../sessions/caller.js";
import { quotasOf } from "../sessions/proxies.js";
import type { Quota } from "../store/counters.js";
import { newCallId } from "../store/digest.js";
import type { CallContext } from "./context.js";
import { TIMED_OUT, within } from "./deadline.js";
import { reportThrown } from "./faults.js";
import type { ServerTool } from "./runner.js";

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
  { sessionId, userId, audience, user }: Requester,
  name: string,
  given: Arguments,
): Promise<unknown> {
  const { tool, runner } = context.tools.get(name) as ServerTool;
  const text = stringifyJson(given);
  const caller = { sessionId, userId, audience, user };
  const args = parseJson(text) as Arguments;
  const call = {
    ...caller,
    callId: newCallId(),
    arguments: text,
    args,
    values: {},
    isLookup: true,
  };
  const controller = new AbortController();
  try {
    const running =
      "execute" in runner
        ? runner.execute(call, controller.signal)
        : context.store.write((transaction) => runner.transact(call, transaction));
    const value = await within(tool.timeoutMs, Promise.resolve(running));
    if (value === TIMED_OUT) {
      controller.abort(new DOMException(`Timed out after ${tool.timeoutMs} ms.`, "TimeoutError"));
      throw controller.signal.reason;
    }
    return recordOf(value);
  } catch (error) {
    reportThrown(context, error, { during: "tool", tool: name }, text);
    throw error;
  }
}
