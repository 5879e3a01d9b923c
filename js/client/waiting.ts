// Ways to wait. None of them stops the work that it waits for.

/** Longer delays overflow, and fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** What `promise` settles to, or undefined as soon as `signal` aborts. */
export function untilAborted<Value>(
  signal: AbortSignal,
  promise: Promise<Value>,
): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    promise.then(resolve, reject).finally(onAbort(signal, () => resolve(undefined)));
  });
}

/** Runs `task` with a signal that aborts after `ms`, or with `parent`. */
export async function withDeadline<Value>(
  ms: number,
  parent: AbortSignal | undefined,
  task: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const controller = new AbortController();
  const late = () => controller.abort(new DOMException(`No end in ${ms} ms.`, "TimeoutError"));
  const timer = setTimeout(late, Math.min(ms, LONGEST_TIMER_MS));
  const unlisten = onAbort(parent, () => controller.abort(parent?.reason));
  try {
    return await task(controller.signal);
  } finally {
    clearTimeout(timer);
    unlisten();
  }
}

/** What `promise` settles to, or undefined after `ms`. */
export function within<Value>(ms: number, promise: Promise<Value>): Promise<Value | undefined> {
  return withDeadline(ms, undefined, (signal) => untilAborted(signal, promise));
}

/** Calls `listener` when `signal` aborts, or now if it has. Returns a function that removes it. */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (signal?.aborted) {
    listener();
  }
  signal?.addEventListener("abort", listener);
  return () => signal?.removeEventListener("abort", listener);
}

/** Runs the tasks that it is given one after another. */
export function createQueue(): <Value>(task: () => Promise<Value>) => Promise<Value> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(ignore);
    return result;
  };
}

export function ignore(): undefined {
  return undefined;
}
