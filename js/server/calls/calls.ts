// What the rest of the server does with calls, whichever protocol carries them.
import type { Entry, Finding } from "../../core/life.js";
import type { Arguments, Outcome } from "../../core/types.js";
import { PERIODS } from "../config/limits.js";
import type { Requester } from "../sessions/caller.js";
import type { Transaction } from "../store/transaction.js";
import type { StaffCalls } from "../types.js";
import { confirm, decline } from "./confirm.js";
import type { CallContext, CallSummary } from "./context.js";
import { toolsWithHistory } from "./history.js";
import { abandon, lapseOverdue } from "./lapse.js";
import { fetchRecord } from "./lookups.js";
import { noteAttempt } from "./notes.js";
import { preview } from "./preview.js";
import { journalOverflow } from "./refusals.js";
import { report } from "./reports.js";
import type { Body } from "./requests.js";
import { createStaff } from "./staff.js";
import { lookUp, type Objection, submit } from "./submit.js";
import { confirmWithTyped } from "./typed.js";

export interface Calls {
  submit(requester: Requester, body: Body, objection?: Objection): Promise<Outcome>;
  outcome(requester: Requester, key: string): Promise<Outcome>;
  confirm(requester: Requester, key: string, body: Body): Promise<Outcome>;
  /** Confirms a call as it is stored. Of `typed`, only its `askVisitor` properties are taken. */
  confirmWithTyped(
    requester: Requester,
    key: string,
    typed?: object | null,
    preview?: string,
  ): Promise<Outcome>;
  /** The verdict on an edit of a call that waits for the visitor. It runs nothing. */
  preview(requester: Requester, key: string, body: Body): Promise<Finding>;
  decline(requester: Requester, key: string): Promise<Outcome>;
  /** Journals an attempt at a card that leaves its call waiting. */
  note(requester: Requester, key: string, entry: Entry, argumentsText: string): Promise<void>;
  /** What a look-up of that read gives. It is for the owner's own commands, and has no quota. */
  record(requester: Requester, tool: string, args: Arguments): Promise<unknown>;
  /** Journals what a browser says that it refused or ran. */
  report(requester: Requester, body: Body): Promise<void>;
  /** Has `watcher` told of each call that is answered or reported from now on. */
  watch(watcher: (call: CallSummary) => void): void;
  readonly staff: StaffCalls;
  /** Expires what waits for the visitor of a session that is ending. */
  abandon(transaction: Transaction, sessionId: string): Promise<void>;
  /** Marks overdue calls, and journals the counts of refusals that are due, by `time`. */
  sweep(time: number): Promise<void>;
  /** Resolves once the calls that are running now have ended and been recorded. */
  settled(): Promise<void>;
  /** Journals what is still only counted, and waits for running calls. */
  close(): Promise<void>;
}

type Needs = Omit<CallContext, "running" | "lines" | "watchers" | "remembered">;

export function createCalls(needs: Needs): Calls {
  const remembered = toolsWithHistory(needs.gate);
  const context: CallContext = {
    ...needs,
    remembered,
    running: new Map(),
    lines: new Map(),
    watchers: [],
  };
  const { store, running } = context;

  async function settled(): Promise<void> {
    await Promise.all([...running.values()].map((call) => call.end));
  }

  return {
    submit: (requester, body, objection) => submit(context, requester, body, objection),
    outcome: (requester, key) => lookUp(context, requester, key),
    confirm: (requester, key, body) => confirm(context, requester, key, body),
    confirmWithTyped: (...answer) => confirmWithTyped(context, ...answer),
    preview: (requester, key, body) => preview(context, requester, key, body),
    decline: (requester, key) => decline(context, requester, key),
    note: (...attempt) => noteAttempt(context, ...attempt),
    record: (...wanted) => fetchRecord(context, ...wanted),
    report: (requester, body) => report(context, requester, body),
    watch: (watcher) => context.watchers.push(watcher),
    staff: createStaff(context),
    abandon: (transaction, sessionId) => abandon(context, transaction, sessionId),
    settled,
    async sweep(time) {
      await lapseOverdue(context, time);
      await store.write((transaction) => journalOverflow(transaction, time));
    },
    async close() {
      // This also waits for any claim that is being committed, which adds to `running`.
      await store
        .write((transaction) => journalOverflow(transaction, Date.now() + PERIODS.minute))
        .catch((error) => context.report(error, "maintenance"));
      await settled();
    },
  };
}
