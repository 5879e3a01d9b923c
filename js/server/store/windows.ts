// How a rate counter moves with time: its window opens with its first use, and then resets.
import type { CounterRow } from "./tables.js";

export interface Window {
  name: string;
  periodMs: number;
}

/** A window's counter at the time `now`, given what was last stored under its name. */
export function counterAt(window: Window, stored: CounterRow | undefined, now: number): CounterRow {
  return stored && stored.expires_at > now
    ? stored
    : { name: window.name, count: 0, expires_at: now + window.periodMs };
}

export function plusOne(counter: CounterRow): CounterRow {
  return { ...counter, count: counter.count + 1 };
}
