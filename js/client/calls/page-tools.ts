// Calls that run in the page. The core decides their life, as it does a server's; this keeps them
// in memory, runs their handlers and tells the journal.
import { type CallEvent, endingOf, findingOf, type Life, outcomeOf } from "../../core/life.js";
import type { ResolvedTool } from "../../core/manifest.js";
import type { Outcome, Verdict } from "../../core/types.js";
import { type Connection, logError, type Session } from "../connection.js";
import { createQueue, ignore, untilAborted, withDeadline } from "../waiting.js";
import type { Checker } from "./checker.js";
import { callHandler } from "./handler.js";
import { bareOutcome, type Executor, hasEnded, type Job, type Waiter } from "./job.js";
import type { Ledger } from "./ledger.js";
import type { Details, Reports } from "./reports.js";

interface PageCall {
  job: Job;
  session: Session;
  life: Life;
  /** The call's present outcome or, while its handler runs, the promise of its last one. */
  outcome: Outcome | Promise<Outcome>;
}

/** An outcome wrapped in a list, so that the queue of admissions does not await its handler. */
type Boxed = [Outcome | Promise<Outcome>];

export function pageExecutor(
  connection: Connection,
  checker: Checker,
  ledger: Ledger,
  reports: Reports,
): Executor {
  /** Calls are checked and counted one at a time, or parallel calls could exceed a limit. */
  const admissions = createQueue();
  /** Each call by key, until its last outcome has been returned. A repeat's key leads to the original. */
  const calls = new Map<string, PageCall>();
  /** The end of the last write that looked records up. The next write is checked only after it. */
  let lastWrite: Promise<unknown> | undefined;

  async function apply(call: PageCall, event: CallEvent, details?: Details) {
    const { job, session } = call;
    const { call: life, entry, action } = await session.gate.advance(call.life, event);
    const outcome = entry && outcomeOf(job.key, life, entry);
    call.life = life;
    if (action === "count") {
      ledger.count(job, "done");
    }
    if (life.status === "done" || life.status === "failed") {
      ledger.close(job);
    }
    if (outcome && hasEnded(outcome)) {
      reports.add(job, outcome, details);
    }
    return { outcome: outcome as Outcome, action };
  }

  function execute(call: PageCall, waiter: Waiter, verdict: Verdict): Promise<Outcome> {
    const { timeoutMs } = connection.tool(verdict.tool) as ResolvedTool;
    const { isWrite } = call.life;
    const start = Date.now();

    async function end(event: CallEvent, ...faults: unknown[]): Promise<Outcome> {
      faults.forEach(logError);
      const error = faults.length > 0 ? String(faults[0]) : undefined;
      const durationMs = Math.max(0, Date.now() - start);
      return (await apply(call, event, { arguments: verdict.arguments, error, durationMs }))
        .outcome;
    }

    return withDeadline(timeoutMs, isWrite ? undefined : waiter.signal, async (signal) => {
      const { tool, args, values } = verdict;
      const context = { signal, callId: call.job.key, values };
      const handled = callHandler(connection, tool, args, context).then(
        (value) => endingOf(value, false),
        (error) => endingOf(error, true),
      );
      const ending = await untilAborted(signal, handled);
      if (ending) {
        const [event, ...faults] = ending;
        return end(await checker.addView(verdict, event), ...faults);
      }
      const outcome = await end({ type: "timed_out" });
      if (isWrite) {
        handled.then(([event]) => end(event)).catch(ignore);
      }
      return outcome;
    });
  }

  /** The outcome of an identical write that was started and not seen to end. */
  async function repeatOf(job: Job, verdict: Verdict): Promise<Boxed | undefined> {
    const key = job.isSent ? job.key : await ledger.original(verdict);
    return key ? [calls.get(key)?.outcome ?? bareOutcome(job, "unknown", { key })] : undefined;
  }

  /** Takes a proposal or a confirmation to the core, and starts the handler if it says so. */
  async function admit(call: PageCall, waiter: Waiter, verdict: Verdict, event: CallEvent) {
    const { job } = call;
    const details = { arguments: verdict.arguments };
    const { outcome, action } = await apply(
      call,
      { ...event, verdict: findingOf(verdict) } as CallEvent,
      details,
    );
    connection.expectSession(job.token);
    if (action === "run") {
      job.isSent = true;
      waiter.save();
      ledger.count(job, "started");
      ledger.open(job, call.life.shown);
      call.outcome = execute(call, waiter, verdict);
      if (call.life.isWrite && verdict.lookups) {
        lastWrite = call.outcome.catch(ignore);
      }
      return [call.outcome] satisfies Boxed;
    }
    if (call.life.status === outcome.status) {
      call.outcome = outcome;
    }
    return [outcome] satisfies Boxed;
  }

  /** Queues `step`, unless the call has already been answered. Its handler is awaited outside. */
  async function inTurn(job: Job, step: (call?: PageCall) => Promise<Boxed>): Promise<Outcome> {
    const [held] = await admissions(() => {
      const call = calls.get(job.key);
      return call && !isWaiting(call) ? Promise.resolve<Boxed>([call.outcome]) : step(call);
    });
    const outcome = await held;
    if (!isWaiting(calls.get(job.key))) {
      calls.delete(job.key);
    }
    return outcome;
  }

  function isWaiting(call: PageCall | undefined): boolean {
    const { token } = connection.session;
    return call?.life.status === "needs_confirmation" && call.job.token === token;
  }

  async function propose(job: Job, waiter: Waiter): Promise<Boxed> {
    const isWrite = job.verdict.effect !== "read";
    const identical = [...calls.values()].find(
      (call) => isWrite && isWaiting(call) && call.job.identity === job.identity,
    );
    if (identical) {
      calls.set(job.key, identical);
      return [identical.outcome];
    }
    const repeat = await repeatOf(job, job.verdict);
    if (repeat) {
      return repeat;
    }
    await (isWrite && !job.verdict.confirmBy && lastWrite);
    // A call that waits for its card is checked again when it is confirmed. Any other is checked
    // now, against the present counts.
    const verdict = job.verdict.confirmBy
      ? job.verdict
      : await checker.checkToRun(job, { strict: job.strict });
    const life = { tool: verdict.tool, isWrite, arguments: verdict.arguments };
    const call = { job, session: connection.session, life, outcome: bareOutcome(job, "running") };
    calls.set(job.key, call);
    return admit(call, waiter, verdict, { type: "proposed" });
  }

  return {
    submit: (job, waiter) =>
      inTurn(job, async (call) => (call ? [call.outcome] : propose(job, waiter))),

    confirm: (job, waiter, { arguments: text, preview }) =>
      inTurn(job, async (call) => {
        await lastWrite;
        const verdict = await checker.checkEdit(job, text);
        connection.expectSession(job.token);
        const repeat = await repeatOf(job, verdict);
        if (repeat || !call) {
          calls.delete(job.key);
          return repeat ?? [bareOutcome(job, "expired")];
        }
        // The call takes the caller's copy of the job, since that is the one which gets stored.
        Object.assign(call, { job, session: connection.session });
        return admit(call, waiter, verdict, { type: "confirmed", preview });
      }),

    decline: (job, refused) =>
      inTurn(job, async (call) => {
        if (!call) {
          return [reports.add(job, bareOutcome(job, "declined"))];
        }
        if (refused !== undefined) {
          const verdict = findingOf(await checker.checkEdit(job, refused));
          const step = await call.session.gate.advance(call.life, { type: "edited", verdict });
          call.life = step.call;
        }
        call.outcome = (await apply(call, { type: "declined" })).outcome;
        return [call.outcome];
      }),

    checkEdit: (job, text) => checker.checkEdit(job, text, true),

    async find(job) {
      const call = calls.get(job.key);
      return isWaiting(call) ? call?.outcome : undefined;
    },

    statusIfMissing: "unknown",
  };
}
