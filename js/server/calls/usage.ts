// What a tool's `limit` counts. The endpoint keeps these counters in the database, and a replay of
// the journal keeps them in memory.
import { PERIODS } from "../config/limits.js";
import type { Requester } from "../sessions/caller.js";
import type { CounterRow } from "../store/tables.js";
import type { Window } from "../store/windows.js";

export type Usage = Record<"session" | "minute" | "day", number>;

/** The windows that a call adds to when it starts. */
export function usageWindows(
  { sessionId, bucket }: Pick<Requester, "sessionId" | "bucket">,
  tool: string,
  sessionMs: number,
): Window[] {
  return [
    { name: `${sessionId} started ${tool}`, periodMs: sessionMs },
    { name: `${bucket} minute ${tool}`, periodMs: PERIODS.minute },
    { name: `${bucket} day ${tool}`, periodMs: PERIODS.day },
  ];
}

/** The counters of `usageWindows`, as a check takes them. */
export function usageOf(counters: CounterRow[]): Usage {
  const [session = 0, minute = 0, day = 0] = counters.map((counter) => counter.count);
  return { session, minute, day };
}
