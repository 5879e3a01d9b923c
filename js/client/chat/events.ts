// Turns a function that emits events into an async iterator.
import { ClientError } from "../errors.js";
import type { ChatEvent } from "../types.js";
import { onAbort, untilAborted } from "../waiting.js";

export interface EventSink {
  /** Aborts when the reply is stopped, or nobody is reading any more. */
  signal: AbortSignal;
  emit(event: ChatEvent): void;
  /** Resolves when the reader has dealt with every event, and so has had its chance to stop. */
  caughtUp(): Promise<unknown>;
}

/** Starts `work` at the first `next`. A `ClientError` is the last event; other errors are thrown. */
export async function* eventsOf(
  signals: (AbortSignal | undefined)[],
  work: (reader: EventSink, stop: AbortController) => Promise<void>,
): AsyncGenerator<ChatEvent, void> {
  const stop = new AbortController();
  const { signal } = stop;
  const unlisteners = signals.map((given) => onAbort(given, () => stop.abort()));
  const events: ChatEvent[] = [];
  const waiters: ((value: unknown) => void)[] = [];
  let wake: ((value?: unknown) => void) | undefined;
  let isOver = false;

  function emit(event: ChatEvent): void {
    events.push(event);
    wake?.();
  }

  function caughtUp(): Promise<unknown> {
    const drained = new Promise((resolve) => waiters.push(resolve));
    wake?.();
    return untilAborted(signal, drained);
  }

  const ended = work({ signal, emit, caughtUp }, stop)
    .then(
      () => emit({ type: "end", reason: signal.aborted ? "stopped" : "complete" }),
      (error) => (error instanceof ClientError ? emit({ type: "error", error }) : { error }),
    )
    .finally(() => {
      isOver = true;
      wake?.();
    });

  try {
    while (!isOver || events.length > 0) {
      if (events.length > 0) {
        yield* events.splice(0);
      } else {
        await new Promise((resolve) => {
          wake = resolve;
          for (const waiter of waiters.splice(0)) {
            waiter(undefined);
          }
        });
      }
    }
    const fault = await ended;
    if (fault) {
      throw fault.error;
    }
  } finally {
    if (!isOver) {
      stop.abort();
      await ended;
    }
    for (const unlisten of unlisteners) {
      unlisten();
    }
  }
}
