// Writes on one record take turns. The core says when a call must wait, and this file does the
// waiting, outside any lock. The database alone decides who holds a record; the lines here only keep
// this process's waiters in order, so that each fetches its records again once and none is starved.
import type { OnceValue, Verdict } from "../../core/types.js";
import { FIXED } from "../config/limits.js";
import { closingError } from "../errors.js";
import type { Database } from "../store/connection.js";
import { digestOf } from "../store/digest.js";
import { holdsInTheWay, takenAmong } from "../store/holds.js";
import type { Transaction } from "../store/transaction.js";
import type { CallContext, Turn } from "./context.js";
import { within } from "./deadline.js";
import { isOverdue, lapse } from "./lapse.js";
import { type Claims, callById, type StoredCall } from "./record.js";

function onceDigest(tool: string, value: OnceValue): string {
  return digestOf("once", tool, JSON.stringify(value));
}

/** What a write takes when it starts. It holds its `once` values too, since it may give them back. */
export function claimsOf({ tool, holds = [], once = [] }: Verdict): Claims | undefined {
  const values = once.map((value) => onceDigest(tool, value));
  const all = [...holds.map((name) => digestOf(name)), ...values];
  return all.length > 0 ? { holds: all, once: values } : undefined;
}

/** Those of `values` that `tool` has run for. */
export async function takenOnce(db: Database, tool: string, values: OnceValue[]) {
  const digests = values.map((value) => onceDigest(tool, value));
  const rows = digests.length > 0 ? await takenAmong(db, digests) : [];
  const taken = new Set(rows.map(({ digest }) => digest));
  return values.filter((_, index) => taken.has(digests[index] as string));
}

async function holdersOf(db: Database, holds: { call_id: string | null }[]): Promise<StoredCall[]> {
  const ids = new Set(holds.flatMap(({ call_id }) => call_id ?? []));
  const calls = await Promise.all([...ids].map((id) => callById(db, id)));
  return calls.filter((call) => call !== undefined);
}

/** The ids of the `unknown` writes that hold any of these. */
export async function unsettledHolders(db: Database, holds: string[]): Promise<string[]> {
  const holders = await holdersOf(db, await holdsInTheWay(db, holds));
  return holders.filter(({ row }) => row.status === "unknown").map(({ row }) => row.id);
}

interface Obstacle {
  behind: "running" | "unknown";
  mayWait: boolean;
  line: string;
}

/** What keeps a call from taking its holds, if anything. The answer stands until the commit. */
export async function obstacleTo(
  context: CallContext,
  transaction: Transaction,
  turn: Turn,
  holds: string[],
  fetchedAt: number | undefined,
): Promise<Obstacle | undefined> {
  const { lines } = context;
  const inTheWay = await holdsInTheWay(transaction.db, holds, fetchedAt);
  // A newcomer goes behind those who already wait, even at a moment when the record is free.
  const line = turn.line ?? holds.find((hold) => lines.has(hold)) ?? inTheWay[0]?.digest;
  if (line === undefined || (turn.line !== undefined && inTheWay.length === 0)) {
    return undefined;
  }
  const holders = await holdersOf(transaction.db, inTheWay);
  for (const holder of holders) {
    await lapse(context, transaction, holder);
  }
  const waiters = lines.get(line)?.length;
  const hasRoom = waiters ? waiters < FIXED.waitersPerRecord : lines.size < FIXED.awaitedRecords;
  return {
    behind: holders.some(({ row }) => row.status === "unknown") ? "unknown" : "running",
    mayWait: (hasRoom || turn.line !== undefined) && performance.now() < turn.deadline,
    line,
  };
}

/** Whether to go on waiting: some holder is running, within its time, and none needs staff. */
async function isHeld(db: Database, holds: string[]): Promise<boolean> {
  const holders = await holdersOf(db, await holdsInTheWay(db, holds));
  const isRunning = ({ row }: StoredCall) => row.status === "running" && !isOverdue(row);
  return holders.length > 0 && holders.every(isRunning);
}

/** Resolves when the turn is first in its line and its holds are free, or at its deadline. */
async function waitInLine(context: CallContext, turn: Turn, line: Turn[], holds: string[]) {
  while (performance.now() < turn.deadline) {
    const woken = new Promise((resolve) => {
      turn.wake = resolve;
    });
    if (context.closing.aborted) {
      throw closingError();
    }
    const isFirst = line[0] === turn;
    if (isFirst && !(await isHeld(context.store.db, holds))) {
      return;
    }
    // Nothing announces that another instance has released a hold, so the first in line polls.
    await within(isFirst ? FIXED.holdPollMs : turn.deadline - performance.now(), woken);
  }
}

/** Calls `attempt`, which checks a call and may start it, until it no longer sets `turn.wait`. */
export async function takeTurn<Result>(
  context: CallContext,
  attempt: (turn: Turn) => Promise<Result>,
): Promise<Result> {
  const { lines, limits } = context;
  const turn: Turn = { deadline: performance.now() + limits.turnMs };
  try {
    for (;;) {
      const result = await attempt(turn);
      const { wait } = turn;
      if (!wait) {
        return result;
      }
      turn.wait = undefined;
      await waitInLine(context, turn, lines.get(wait.line) as Turn[], wait.holds);
    }
  } finally {
    leaveLine(context, turn);
  }
}

/** Makes the turn's present try one that waits. It keeps the place that an earlier try got. */
export function joinLine({ lines }: CallContext, turn: Turn, line: string, holds: string[]): void {
  turn.wait = { holds, line };
  if (turn.line === undefined) {
    turn.line = line;
    const waiters = lines.get(line) ?? [];
    waiters.push(turn);
    lines.set(line, waiters);
  }
}

function leaveLine({ lines }: CallContext, turn: Turn): void {
  const line = turn.line === undefined ? undefined : lines.get(turn.line);
  line?.splice(line.indexOf(turn), 1);
  line?.[0]?.wake?.(undefined);
  if (line?.length === 0) {
    lines.delete(turn.line as string);
  }
}
