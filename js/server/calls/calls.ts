import { PERIODS } from "../config/limits.js";
import type { Services } from "../services.js";
import { confirm, decline } from "./confirm.js";
import type { CallContext, CallSummary } from "./context.js";
import { toolsWithHistory } from "./history.js";
import { abandon, lapseOverdue } from "./lapse.js";
import { fetchRecord } from "./lookups.js";
import { preview } from "./preview.js";
import { journalOverflow, noteAttempt } from "./refusals.js";
import { report } from "./reports.js";
import { createStaff } from "./staff.js";
import { currentOutcome, submit } from "./submit.js";
import { confirmWithTyped } from "./typed.js";

export type Calls = ReturnType<typeof createCalls>;

export function createCalls(
  services: Services,
  tools: CallContext["tools"],
  awaitsStaff: CallContext["awaitsStaff"],
) {
  const context: CallContext = {
    ...services,
    tools,
    awaitsStaff,
    remembered: toolsWithHistory(services.gate),
    running: new Map(),
    lines: new Map(),
    watchers: [],
  };
  const { store, running } = context;

  /** Resolves once the calls that are running now have ended and been recorded. */
  async function settled(): Promise<void> {
    await Promise.all([...running.values()].map((call) => call.end));
  }

  return {
    submit: submit.bind(null, context),
    outcome: currentOutcome.bind(null, context),
    confirm: confirm.bind(null, context),
    confirmWithTyped: confirmWithTyped.bind(null, context),
    preview: preview.bind(null, context),
    decline: decline.bind(null, context),
    note: noteAttempt.bind(null, context),
    report: report.bind(null, context),
    abandon: abandon.bind(null, context),
    /** What a look-up of a read gives. It is for the owner's own commands, and has no quota. */
    record: fetchRecord.bind(null, context),
    /** Tells `watcher` of each call that is answered or reported from now on. */
    watch: (watcher: (call: CallSummary) => void) => void context.watchers.push(watcher),
    staff: createStaff(context),
    settled,
    /** Marks overdue calls, and journals the counts of refusals that are due, by `time`. */
    async sweep(time: number) {
      await lapseOverdue(context, time);
      await store.write((transaction) => journalOverflow(transaction, time));
    },
    /** Journals the refusals that are still only counted, and waits for running calls. */
    async close() {
      // This also waits for any claim that is being committed, which adds to `running`.
      await store
        .write((transaction) => journalOverflow(transaction, Date.now() + PERIODS.minute))
        .catch((error) => context.report(error, "maintenance"));
      await settled();
    },
  };
}
