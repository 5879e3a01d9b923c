import { LONGEST_TIMER_MS } from "../config/check.js";

export const TIMED_OUT = Symbol("timed out");

/** What `promise` settles to, or `TIMED_OUT` after `ms`. The work behind it is not stopped. */
export function within<T>(ms: number, promise: Promise<T>): Promise<T | typeof TIMED_OUT> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, Math.min(ms, LONGEST_TIMER_MS), TIMED_OUT);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
