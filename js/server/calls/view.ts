// Adds a tool's view to the ending of its call. Nothing that goes wrong here changes the outcome.
import type { Ending } from "../../core/life.js";
import type { RecordSources, Verdict } from "../../core/types.js";
import { withView } from "../../core/view.js";
import type { Requester } from "../sessions/caller.js";
import type { Checked } from "./check.js";
import type { CallContext } from "./context.js";
import { TIMED_OUT, within } from "./deadline.js";
import { reportFaults } from "./faults.js";
import { readHistory } from "./history.js";
import { fetchRecord } from "./lookups.js";

/** `fetchMs` is how long it may spend on records that the check did not need. With 0, it gets none. */
export type AddView = (ending: Ending, fetchMs: number) => Promise<Ending>;

/** Undefined for a tool with no view, so that its records are not kept while it runs. */
export function viewAdder(
  context: CallContext,
  requester: Requester,
  { verdict, basis }: Checked,
): AddView | undefined {
  const { gate, store, report } = context;
  const sources: RecordSources = {
    lookup: (tool, args) => fetchRecord(context, requester, tool, args),
    history: (tool, range, parts) => readHistory(store.db, requester, tool, range, parts),
  };

  async function addView(ending: Ending, fetchMs: number): Promise<Ending> {
    try {
      const viewed = withView(
        ending,
        (result, known) => gate.view(verdict, result, basis.context, known),
        fetchMs > 0 ? sources : {},
        basis.known,
      );
      const answer = await within(Math.max(fetchMs, 1), viewed);
      if (answer === TIMED_OUT) {
        throw new Error("The records that its view looks up did not come before its deadline.");
      }
      reportFaults(context, { ...verdict, faults: answer[1] } as Verdict);
      return answer[0];
    } catch (error) {
      report(error, { during: "rule", tool: verdict.tool });
      return ending;
    }
  }

  return gate.tool(verdict.tool)?.view && addView;
}
