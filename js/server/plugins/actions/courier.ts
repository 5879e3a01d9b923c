// Empties the outbox. Every instance runs one, for the receivers that it was given.
import { TIMED_OUT, within } from "../../calls/deadline.js";
import { FIXED } from "../../config/limits.js";
import type { Services } from "../../services.js";
import type { OutboxRow } from "../../store/tables.js";
import { ACTION_LIMITS } from "./limits.js";
import {
  causeOf,
  type Failure,
  lease,
  recordDelivery,
  recordFailure,
  release,
  toolsDue,
} from "./outbox.js";

/** Where webhooks or mails go. It is made from the present manifest and options, never stored. */
export interface Receiver {
  timeoutMs: number;
  /** Resolves to undefined if the receiver took it. A rejection is a failure like any other. */
  attempt(row: OutboxRow, signal: AbortSignal): Promise<Failure | undefined>;
}

interface Lane {
  receiver: Receiver;
  /** The deliveries under way, by the controller that aborts each. */
  deliveries: Map<AbortController, Promise<void>>;
}

function contextOf(row: OutboxRow) {
  const { tool, callId } = causeOf(row);
  return { during: "webhook", tool, callId };
}

export class Courier {
  readonly #needs: Services;
  readonly #lanes = new Map<string, Lane>();
  #poll: NodeJS.Timeout | undefined;
  #round: Promise<void> | undefined;
  /** Whether `wake` was called since the present look began. */
  #isWanted = false;
  #isClosed = false;
  /** Keeps a database outage from being reported at every poll. */
  #isFailing = false;

  constructor(receivers: Map<string, Receiver>, needs: Services) {
    this.#needs = needs;
    for (const [name, receiver] of receivers) {
      this.#lanes.set(name, { receiver, deliveries: new Map() });
    }
  }

  start(): void {
    this.#poll = setInterval(() => this.wake(), ACTION_LIMITS.pollMs).unref();
    this.wake();
  }

  /** Looks for due webhooks now, or as soon as the present look is over. */
  wake(): void {
    if (!this.#isClosed) {
      this.#isWanted = true;
      this.#round ??= this.#look();
    }
  }

  /** Makes an attempt at each webhook that is due, and resolves once those have ended. */
  async flush(): Promise<void> {
    const deadline = performance.now() + ACTION_LIMITS.flushMs;
    let deliveries: Promise<void>[];
    do {
      this.wake();
      await this.#round;
      deliveries = this.#deliveries().map(([, delivery]) => delivery);
      await Promise.all(deliveries);
    } while (deliveries.length > 0 && performance.now() < deadline);
  }

  /** Gives deliveries under way a moment to end, and hands the rest back to the outbox. */
  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#poll);
    await this.#round;

    const deliveries = this.#deliveries();
    const ended = Promise.all(deliveries.map(([, delivery]) => delivery));
    if ((await within(ACTION_LIMITS.closeMs, ended)) === TIMED_OUT) {
      for (const [controller] of deliveries) {
        controller.abort();
      }
      await ended;
    }
  }

  #deliveries(): [AbortController, Promise<void>][] {
    return [...this.#lanes.values()].flatMap((lane) => [...lane.deliveries]);
  }

  async #look(): Promise<void> {
    const { store, report } = this.#needs;
    while (this.#isWanted) {
      this.#isWanted = false;
      try {
        for (const tool of await toolsDue(store.db, [...this.#lanes.keys()])) {
          await this.#fill(tool, this.#lanes.get(tool) as Lane);
        }
        this.#isFailing = false;
      } catch (error) {
        if (!this.#isFailing) {
          report(error, "webhook");
        }
        this.#isFailing = true;
      }
    }
    this.#round = undefined;
  }

  async #fill(tool: string, { receiver, deliveries }: Lane): Promise<void> {
    const { store, report } = this.#needs;
    const room = ACTION_LIMITS.deliveriesPerTool - deliveries.size;
    if (room === 0) {
      return;
    }
    const leaseMs = receiver.timeoutMs + FIXED.outcomeGraceMs;
    for (const row of await store.write((transaction) => lease(transaction, tool, room, leaseMs))) {
      const controller = new AbortController();
      const delivery = this.#deliver(receiver, row, controller)
        // The row's lease then runs out, and the webhook is sent again under the same id.
        .catch((error) => report(error, contextOf(row)))
        .finally(() => {
          deliveries.delete(controller);
          this.wake();
        });
      deliveries.set(controller, delivery);
    }
  }

  async #deliver(receiver: Receiver, row: OutboxRow, controller: AbortController): Promise<void> {
    const { store, report } = this.#needs;
    const sending = receiver
      .attempt(row, controller.signal)
      .catch((error): Failure => ({ error: error.message }));
    await within(receiver.timeoutMs, sending);
    const wasCutShort = controller.signal.aborted;
    controller.abort();
    const failure = await sending;

    if (!failure) {
      return store.write((transaction) => recordDelivery(transaction, row));
    }
    if (wasCutShort) {
      return store.write((transaction) => release(transaction, row));
    }
    const gaveUp = await store.write((transaction) => recordFailure(transaction, row, failure));
    if (gaveUp || row.attempts === 0) {
      const sequel = gaveUp ? "It now waits for staff, in the console." : "It will be tried again.";
      report(new Error(`${failure.error} ${sequel}`), contextOf(row));
    }
  }
}
