// Runs a call once. Its claim, with its deadline, its holds and its share of the limits, is durable
// before the runner starts. Nothing here ever starts it again.
import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "../../core/errors.js";
import { type CallEvent, type Ending, endingOf, type Step } from "../../core/life.js";
import type { Outcome } from "../../core/types.js";
import { FIXED } from "../config/limits.js";
import { closingError } from "../errors.js";
import { describeError } from "../journal/text.js";
import { DatabaseError } from "../store/connection.js";
import { countOne } from "../store/counters.js";
import { takeHolds, takeOnce } from "../store/holds.js";
import type { Transaction } from "../store/transaction.js";
import { inThisSpan } from "../telemetry.js";
import type { Checked } from "./check.js";
import { conclude, release } from "./conclude.js";
import type { CallContext } from "./context.js";
import { TIMED_OUT, timeoutError, within } from "./deadline.js";
import { reportThrown } from "./faults.js";
import { remember } from "./history.js";
import {
  advance,
  after,
  callById,
  callerOutcome,
  type Details,
  entryOf,
  isErased,
  type KeyedCall,
  type OpenCall,
  stepOf,
} from "./record.js";
import { executionOf, type ServerTool } from "./runner.js";
import { type AddView, viewAdder } from "./view.js";

type Execute = (signal: AbortSignal) => unknown;

/** How a runner ended, and what the journal keeps of that. */
type End<Event = CallEvent> = [event: Event, details: Details];

/** The `End` of a runner that returned or threw `value`. The owner is told of an exception. */
function endOf(
  context: CallContext,
  { row, work }: OpenCall,
  value: unknown,
  threw: boolean,
): End<Ending> {
  const [event, fault] = endingOf(value, threw);
  if (event.type === "threw" || fault !== undefined) {
    const where = { during: "tool", tool: row.tool, callId: row.id };
    reportThrown(context, fault, where, work.arguments);
    return [event, { error: describeError(fault) }];
  }
  const cause = value instanceof ToolError ? value.cause : undefined;
  return [event, { error: cause === undefined ? undefined : describeError(cause) }];
}

/** Records how a call ended, whatever has become of its row meanwhile. */
async function finish(
  context: CallContext,
  transaction: Transaction,
  call: OpenCall,
  [event, details]: End,
): Promise<OpenCall> {
  const ended = { ...call };
  const step = stepOf(context.gate, ended, event);
  if (!step.entry || (await conclude(context, transaction, ended, step, details))) {
    return ended;
  }
  const stored = await callById(transaction.db, call.row.id);
  if (!stored) {
    // Staff settled it and its person was erased, all before its handler ended.
    const anonymous = { session_id: null, user_id: null, payload: null };
    transaction.append({ ...entryOf(call, step.entry, details), ...anonymous });
    const gone = after(call, step, step.entry);
    await release(context, transaction, gone, "unknown");
    return gone;
  }
  ended.row = stored.row;
  if (isErased(stored.row)) {
    ended.work = stored.work ?? ended.work;
  }
  await conclude(context, transaction, ended, stepOf(context.gate, ended, event), details);
  return ended;
}

/** Tries `finish` until the database is back, since the call's outcome exists nowhere else. */
async function keepFinishing(context: CallContext, call: OpenCall, end: End): Promise<void> {
  for (let isLastTry = false; !isLastTry; ) {
    await sleep(FIXED.outcomeRetryMs);
    isLastTry = context.closing.aborted;
    try {
      await context.store.write((transaction) => finish(context, transaction, call, end));
      return;
    } catch (error) {
      isLastTry ||= !(error instanceof DatabaseError);
      if (isLastTry) {
        context.report(error, { during: "journal", tool: call.row.tool, callId: call.row.id });
      }
    }
  }
}

function start(
  context: CallContext,
  { tool }: ServerTool,
  execute: Execute,
  call: OpenCall,
  addView: AddView | undefined,
): void {
  const started = performance.now();
  const controller = new AbortController();
  const running = (async () => execute(controller.signal))().then(
    (value) => ({ value, threw: false }),
    (value) => ({ value, threw: true }),
  );
  let retries: Promise<unknown> | undefined;

  function record([event, details]: End): Promise<OpenCall> {
    const end: End = [event, { ...details, durationMs: Math.round(performance.now() - started) }];
    const write = context.store.write((transaction) => finish(context, transaction, call, end));
    return write.catch((error) => {
      retries = keepFinishing(context, call, end);
      throw error;
    });
  }

  async function recordAnswer(value: unknown, threw: boolean): Promise<OpenCall> {
    const [ending, details] = endOf(context, call, value, threw);
    // The outcome must be recorded before another instance may give the call up.
    const leftMs = tool.timeoutMs + FIXED.outcomeGraceMs / 2 - (performance.now() - started);
    return record([addView ? await addView(ending, leftMs) : ending, details]);
  }

  /**
   * Records the end of a handler that outlived its deadline. An exception other than a ToolError
   * may be the abort itself, so it is ignored.
   */
  async function settleLate(): Promise<void> {
    const { value, threw } = await running;
    if (!threw || value instanceof ToolError) {
      await recordAnswer(value, threw);
    }
  }

  async function run(): Promise<OpenCall> {
    const ending = await within(tool.timeoutMs, running);
    if (ending !== TIMED_OUT) {
      return recordAnswer(ending.value, ending.threw);
    }
    const recorded = record([{ type: "timed_out" }, {}]);
    controller.abort(timeoutError(tool.timeoutMs));
    if (call.work.isWrite) {
      settleLate().catch((error) =>
        context.report(error, { during: "journal", tool: tool.name, callId: call.row.id }),
      );
    }
    return recorded;
  }

  const ended = run();
  const answer =
    tool.backgroundAfterMs === undefined
      ? ended
      : within(tool.backgroundAfterMs, ended).then((last) => (last === TIMED_OUT ? call : last));
  // A failure goes to whoever awaits `answer`. It is caught here too, in case nobody does.
  const end = Promise.allSettled([ended, answer])
    .then(() => retries)
    .finally(() => context.running.delete(call.row.id));
  context.running.set(call.row.id, { answer, end });
}

/** Claims a call that the core has told to run, and has it run once that is durable. */
export async function claim(
  context: CallContext,
  transaction: Transaction,
  call: OpenCall,
  step: Step,
  checked: Checked,
  details: Details,
): Promise<void> {
  if (context.closing.aborted) {
    throw closingError();
  }
  const { counters, verdict } = checked;
  const addView = viewAdder(context, call.work.requester, checked);
  const target = context.tools.get(call.row.tool) as ServerTool;
  const { tool, runner } = target;
  const dueAt = Date.now() + tool.timeoutMs + FIXED.outcomeGraceMs;
  await countOne(transaction.db, counters);
  await advance(transaction, call, step, { ...details, dueAt });
  const { holds, once = [] } = call.work.claims ?? {};
  if (holds) {
    await takeHolds(transaction.db, call.row.id, holds);
  }
  if (once.length > 0) {
    await takeOnce(transaction.db, call.row.id, once);
  }
  const execution = executionOf(
    call.work.requester,
    call.row.id,
    call.work.arguments,
    verdict.values,
  );
  // A rule that is added later may need the values of a write that ran before it.
  if (context.remembered.has(tool.name) || (call.work.isWrite && verdict.values)) {
    await remember(transaction.db, execution);
  }

  if ("execute" in runner) {
    await runner.prepare?.(execution, transaction);
    const execute = inThisSpan<Execute>((signal) => runner.execute(execution, signal));
    transaction.afterCommit(() => start(context, target, execute, call, addView));
    return;
  }
  const started = performance.now();
  const attempt = await transaction.attempt(() => runner.transact(execution, transaction));
  if (attempt.threw && attempt.value instanceof DatabaseError) {
    throw attempt.value;
  }
  const [event, errorDetails] = endOf(context, call, attempt.value, attempt.threw);
  // A `transact` that throws is rolled back, so it is known to have done nothing.
  const ending = event.type === "threw" && attempt.threw ? { ...event, didNothing: true } : event;
  // The view gets no time to look records up, since the write lock is held.
  const viewed = addView ? await addView(ending, 0) : ending;
  const durationMs = Math.round(performance.now() - started);
  call.row = (
    await finish(context, transaction, call, [viewed, { ...errorDetails, durationMs }])
  ).row;
}

/** The outcome to send. A call running in this process is waited for, up to `backgroundAfterMs`. */
export async function answer(context: CallContext, { call, key }: KeyedCall): Promise<Outcome> {
  const running = call.row.status === "running" && context.running.get(call.row.id);
  return callerOutcome({ call: running ? await running.answer : call, key });
}
