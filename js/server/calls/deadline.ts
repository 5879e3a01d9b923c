import { LONGEST_TIMER_MS } from "../config/check.js";

export const TIMED_OUT = Symbol("timed out");

/** What `promise` settles to, or `TIMED_OUT` after `ms`. The work behind it is not stopped. */
export function within<T>(ms: number, promise: Promise<T>): Promise<T | typeof TIMED_OUT> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, Math.min(ms, LONGEST_TIMER_MS), TIMED_OUT);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** What `work` gives. After `ms` its signal aborts, and this rejects with a `TimeoutError`. */
export async function beforeDeadline<T>(
  ms: number,
  work: (signal: AbortSignal) => T | Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const value = await within(ms, Promise.resolve(work(controller.signal)));
  if (value === TIMED_OUT) {
    controller.abort(timeoutError(ms));
    throw controller.signal.reason;
  }
  return value;
}

export function timeoutError(ms: number): DOMException {
  return new DOMException(`Timed out after ${ms} ms.`, "TimeoutError");
}

/** What `work` gives, unless `signal` aborts first. It is for work that may ignore the signal. */
export function unlessAborted<T>(signal: AbortSignal, work: () => T | Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abandon = () => reject(signal.reason);
    signal.addEventListener("abort", abandon);
    (async () => work())()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abandon));
  });
}
