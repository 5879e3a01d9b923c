// Reads and writes the stored conversation, and adds the outcomes that arrive after their turn.
import type { Outcome } from "../../core/types.js";
import { hasEnded, type Job } from "../calls/job.js";
import type { CallRunner } from "../calls/runner.js";
import { type Connection, logError } from "../connection.js";
import { hasCode } from "../errors.js";
import {
  type Change,
  inherit,
  type MutableState,
  newState,
  restarted,
  type State,
  type WaitingJob,
  waitEnded,
} from "./state.js";
import { type FlatState, upgrade } from "./upgrade.js";

/** Also true of a call that is not in the transcript: only one for staff outlasts a session. */
function waitedForStaff({ transcript }: State, { key }: Job): boolean {
  return transcript.every(
    (entry) =>
      entry.type !== "outcome" || entry.outcome.key !== key || entry.outcome.confirmBy === "staff",
  );
}

export class Conversation {
  readonly #connection: Connection;
  readonly #runner: CallRunner;
  readonly #followed = new Set<string>();

  constructor(connection: Connection, runner: CallRunner) {
    this.#connection = connection;
    this.#runner = runner;
    connection.storage.watch("conversation", () => connection.announce({ type: "changed" }));
  }

  read(): State {
    const stored = this.#connection.read<MutableState | FlatState>("conversation") ?? newState();
    const state = "phase" in stored ? stored : upgrade(stored);
    inherit(state, this.#connection.session);
    return state;
  }

  /** Changes the conversation of the session `token`. The caller holds the storage lock. */
  edit(token: string, ...changes: Change[]): void {
    this.#connection.expectSession(token);
    const state = this.read() as MutableState;
    for (const change of changes) {
      change(state);
    }
    this.#connection.write("conversation", state);
  }

  /** Starts a new conversation. The caller holds the storage lock. */
  reset(): void {
    const { storage, session } = this.#connection;
    this.edit(session.token, restarted);
    this.#runner.notes.keepOnly(this.read().waiting.map(({ key }) => key));
    storage.write("answers", undefined);
    storage.write("typed", undefined);
  }

  /** How many messages the visitor has sent. A receipt is placed by it. */
  messageCount(): number {
    return this.read().transcript.filter(({ type }) => type === "user").length;
  }

  /** Starts polling each waiting call that is not polled yet. */
  followWaiting(): void {
    for (const job of this.read().waiting) {
      if (!this.#followed.has(job.key)) {
        this.#followed.add(job.key);
        this.#follow(job)
          .catch((error) => hasCode(error, "closed") || logError(error))
          .finally(() => this.#followed.delete(job.key));
      }
    }
  }

  /** Polls every waiting call now, and delivers the outcomes of those that have ended. */
  async catchUp(): Promise<void> {
    const poll = async (job: WaitingJob) => {
      const outcome = await this.#runner.peek(job);
      if (outcome && hasEnded(outcome)) {
        await this.#deliver(job, outcome);
      }
    };
    await Promise.allSettled(this.read().waiting.map(poll));
  }

  #isWaiting(job: Job): boolean {
    return this.read().waiting.some(({ key }) => key === job.key);
  }

  async #follow(job: WaitingJob): Promise<void> {
    const outcome = await this.#runner.follow(job, () => this.#isWaiting(job));
    if (outcome) {
      await this.#deliver(job, outcome);
    }
  }

  /** Tells the visitor and the model of a call's end. Of several tabs, only the first does. */
  async #deliver(job: WaitingJob, ended: Outcome): Promise<void> {
    const connection = this.#connection;
    const outcome = { ...ended, key: job.key };
    if (["declined", "expired"].includes(outcome.status) && waitedForStaff(this.read(), job)) {
      // It was not the visitor who said no, or who let it lapse.
      outcome.confirmBy = "staff";
    }
    await connection.storage.whileLocked(() => {
      if (this.#isWaiting(job)) {
        this.#runner.notes.addOutcome(job, outcome, this.messageCount());
        this.edit(job.token, waitEnded(job, outcome));
        if (!job.isRepeat && !job.isInherited) {
          this.#runner.record(job, outcome);
        }
        connection.announce({ type: "outcome", outcome });
      }
    });
  }
}
