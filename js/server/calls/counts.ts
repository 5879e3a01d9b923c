// What a check knows of a caller's earlier calls: those that count towards a limit, and `calls`.
import type { CheckContext } from "../../core/types.js";
import type { Requester } from "../sessions/caller.js";
import type { Database } from "../store/connection.js";
import { increment, readCounters } from "../store/counters.js";
import type { CounterRow } from "../store/tables.js";
import type { CallContext } from "./context.js";
import { usageOf, usageWindows } from "./usage.js";

export interface Counts extends Pick<CheckContext, "calls" | "usage"> {
  /** The counters that go up if the call is claimed. */
  counters: CounterRow[];
}

/** A session's counts outlast it by the time that its last call may wait for staff. */
function expiryOf({ limits }: CallContext, requester: Requester): number {
  return requester.sessionEnd + limits.approvalMs;
}

function doneCounter({ sessionId }: Requester, tool: string): string {
  return `${sessionId} done ${tool}`;
}

export async function countDone(
  context: CallContext,
  db: Database,
  requester: Requester,
  tool: string,
): Promise<void> {
  await increment(db, doneCounter(requester, tool), expiryOf(context, requester));
}

async function completedCalls({ tools }: CallContext, db: Database, requester: Requester) {
  const names = [...tools.keys()];
  const windows = names.map((name) => ({ name: doneCounter(requester, name), periodMs: 0 }));
  const counters = await readCounters(db, windows);
  return Object.fromEntries(names.map((name, index) => [name, counters[index]?.count ?? 0]));
}

export async function readCounts(
  context: CallContext,
  db: Database,
  requester: Requester,
  tool: string,
): Promise<Counts> {
  const sessionMs = expiryOf(context, requester) - Date.now();
  const counters = await readCounters(db, usageWindows(requester, tool, sessionMs));
  const needsCalls = context.gate.reads(tool).calls;
  return {
    counters,
    usage: usageOf(counters, context.limits.callersPerProxy),
    calls: needsCalls ? await completedCalls(context, db, requester) : undefined,
  };
}
