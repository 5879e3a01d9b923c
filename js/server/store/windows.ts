// How a rate counter moves with time: its window opens with its first use, and then resets.
import { FIXED } from "../config/limits.js";
import type { CounterRow } from "./tables.js";

export interface Window {
  name: string;
  /** 0 only reads a counter, whatever its length. */
  periodMs: number;
}

/** A window's counter at the time `now`, given what was last stored under its name. */
export function counterAt(window: Window, stored: CounterRow | undefined, now: number): CounterRow {
  const leftMs = (stored?.expires_at ?? now) - now;
  // A window with more time left than its length was opened by a clock that ran ahead.
  const isFromTheFuture = window.periodMs > 0 && leftMs > window.periodMs + FIXED.clockSkewMs;
  return stored && leftMs > 0 && !isFromTheFuture
    ? stored
    : { name: window.name, count: 0, expires_at: now + window.periodMs };
}

export function plusOne(counter: CounterRow): CounterRow {
  return { ...counter, count: counter.count + 1 };
}
