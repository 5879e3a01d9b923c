// Runs a call once. Its claim, with its deadline and its share of the limits, is durable before the
// runner starts. Nothing here ever starts it again.
import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "../../core/errors.js";
import { parseJson } from "../../core/json.js";
import type { Arguments, Outcome } from "../../core/types.js";
import { FIXED } from "../config/limits.js";
import { unavailable } from "../errors.js";
import { DatabaseError } from "../store/connection.js";
import { countOne } from "../store/counters.js";
import type { CounterRow } from "../store/tables.js";
import type { Transaction } from "../store/transaction.js";
import { countDone } from "./check.js";
import type { CallContext } from "./context.js";
import { TIMED_OUT, within } from "./deadline.js";
import { failure, success } from "./ending.js";
import { unseenEnd } from "./lapse.js";
import {
  advance,
  type Change,
  callById,
  entryOf,
  isOpen,
  type OpenCall,
  outcomeOf,
  type StoredCall,
} from "./record.js";
import type { Execution, ServerTool } from "./runner.js";

type Execute = (call: Execution, signal: AbortSignal) => unknown;

function executionOf({ row, work }: OpenCall): Execution {
  const { sessionId, userId, audience, user } = work.requester;
  const args = parseJson(work.arguments) as Arguments;
  return { callId: row.id, arguments: work.arguments, args, sessionId, userId, audience, user };
}

/** Records how a call ended, whatever has become of its row meanwhile. */
async function finish(
  context: CallContext,
  transaction: Transaction,
  call: OpenCall,
  change: Change,
): Promise<OpenCall> {
  const ended = { ...call };
  if (!(await advance(transaction, ended, change))) {
    const stored = await callById(transaction.db, call.row.id);
    if (!stored) {
      // The person was erased while it ran.
      const anonymous = { session_id: null, user_id: null, payload: null };
      transaction.append({ ...entryOf(call, change), ...anonymous });
      return { ...ended, row: { ...ended.row, status: change.status } };
    }
    ended.row = stored.row;
    if (stored.row.status === change.status) {
      return ended;
    }
    if (change.status === "unknown" && !isOpen(stored)) {
      return ended;
    }
    await advance(transaction, ended, change);
  }
  if (change.status === "done") {
    await countDone(context, transaction.db, call.work.requester, call.row.tool);
  }
  return ended;
}

/** Keeps trying through an outage, since the outcome exists nowhere else. */
async function keepFinishing(context: CallContext, call: OpenCall, change: Change): Promise<void> {
  for (let isLastTry = false; !isLastTry; ) {
    await sleep(FIXED.outcomeRetryMs);
    isLastTry = context.closing.aborted;
    try {
      await context.store.write((transaction) => finish(context, transaction, call, change));
      return;
    } catch (error) {
      isLastTry ||= !(error instanceof DatabaseError);
      if (isLastTry) {
        context.report(error, { during: "journal", tool: call.row.tool, callId: call.row.id });
      }
    }
  }
}

function start(context: CallContext, { tool }: ServerTool, execute: Execute, call: OpenCall): void {
  const started = performance.now();
  const controller = new AbortController();
  const running = (async () => execute(executionOf(call), controller.signal))().then(
    (value) => ({ value, threw: false }),
    (value) => ({ value, threw: true }),
  );
  let retries: Promise<unknown> | undefined;

  function record(ending: Change): Promise<OpenCall> {
    const change = { ...ending, durationMs: Math.round(performance.now() - started) };
    const write = context.store.write((transaction) => finish(context, transaction, call, change));
    return write.catch((error) => {
      retries = keepFinishing(context, call, change);
      throw error;
    });
  }

  function changeOf({ value, threw }: Awaited<typeof running>): Change {
    return threw ? failure(context, call, value) : success(context, call, value);
  }

  /** Any exception but a ToolError may be the abort itself, which says nothing of the effect. */
  async function settleLate(): Promise<void> {
    const ending = await running;
    if (!ending.threw || ending.value instanceof ToolError) {
      await record({ ...changeOf(ending), reason: "It ended after its deadline." });
    }
  }

  async function run(): Promise<OpenCall> {
    const ending = await within(tool.timeoutMs, running);
    if (ending !== TIMED_OUT) {
      return record(changeOf(ending));
    }
    const recorded = record(unseenEnd(call.work, "timeout"));
    controller.abort(new DOMException(`Timed out after ${tool.timeoutMs} ms.`, "TimeoutError"));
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
  // Whoever asks for the answer hears of a failure. It may be that nobody does.
  const end = Promise.allSettled([ended, answer])
    .then(() => retries)
    .finally(() => context.running.delete(call.row.id));
  context.running.set(call.row.id, { answer, end });
}

/** Claims a call that has passed every check, and has it run once that is durable. */
export async function claim(
  context: CallContext,
  transaction: Transaction,
  call: OpenCall,
  { usage, ...details }: Pick<Change, "repairs" | "by" | "reason"> & { usage: CounterRow[] },
): Promise<void> {
  if (context.closing.aborted) {
    throw unavailable("The endpoint is closing.");
  }
  const target = context.tools.get(call.row.tool) as ServerTool;
  const { tool, runner } = target;
  const dueAt = Date.now() + tool.timeoutMs + FIXED.outcomeGraceMs;
  await countOne(transaction.db, usage);
  await advance(transaction, call, { status: "running", dueAt, ...details });

  if ("execute" in runner) {
    await runner.prepare?.(executionOf(call), transaction);
    transaction.afterCommit(() => start(context, target, runner.execute.bind(runner), call));
    return;
  }
  const started = performance.now();
  const attempt = await transaction.attempt(() => runner.transact(executionOf(call), transaction));
  if (!attempt.ok && attempt.error instanceof DatabaseError) {
    throw attempt.error;
  }
  const change = attempt.ok
    ? success(context, call, attempt.value)
    : failure(context, call, attempt.error);
  const durationMs = Math.round(performance.now() - started);
  call.row = (await finish(context, transaction, call, { ...change, durationMs })).row;
}

/** A call, and the key by which the caller knows it. */
export interface Reply {
  call: StoredCall;
  key: string;
}

/** The outcome to send. A call running in this process is waited for, up to `backgroundAfterMs`. */
export async function answer(context: CallContext, { call, key }: Reply): Promise<Outcome> {
  const running = call.row.status === "running" && context.running.get(call.row.id);
  return outcomeOf(running ? await running.answer : call, key);
}
