// What a tool's `limit` counts. The endpoint keeps these counters in the database, and a replay of
// the journal keeps them in memory.
import { PERIODS } from "../config/limits.js";
import type { Requester } from "../sessions/caller.js";
import type { CounterRow } from "../store/tables.js";
import type { Window } from "../store/windows.js";

export type Usage = Record<"session" | "minute" | "day", number>;

/** The windows that a call adds to when it starts. */
export function usageWindows(
  { sessionId, bucket, proxy }: Pick<Requester, "sessionId" | "bucket" | "proxy">,
  tool: string,
  sessionMs: number,
): Window[] {
  return [
    { name: `${sessionId} started ${tool}`, periodMs: sessionMs },
    ...(proxy ? [bucket, proxy] : [bucket]).flatMap((owner) => [
      { name: `${owner} minute ${tool}`, periodMs: PERIODS.minute },
      { name: `${owner} day ${tool}`, periodMs: PERIODS.day },
    ]),
  ];
}

/** The counters of `usageWindows`, for a check. A proxy's are divided by `callersPerProxy`. */
export function usageOf(counters: CounterRow[], callersPerProxy = 1): Usage {
  const counts = counters.map((counter) => counter.count);
  const [session = 0, minute = 0, day = 0, proxyMinute = 0, proxyDay = 0] = counts;
  return {
    session,
    minute: Math.max(minute, Math.floor(proxyMinute / callersPerProxy)),
    day: Math.max(day, Math.floor(proxyDay / callersPerProxy)),
  };
}
