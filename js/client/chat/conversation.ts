// The stored conversation, and the outcomes that arrive after their turn.
import type { Outcome } from "../../core/types.js";
import type { Format, Message, UserInput } from "../../core/wire-types.js";
import { hasEnded, type Job } from "../calls/job.js";
import type { Runner } from "../calls/runner.js";
import { hasCode } from "../errors.js";
import { complain, type Link } from "../link.js";
import { newKey } from "../store.js";
import type { TranscriptEntry } from "../types.js";

export interface TurnJob extends Job {
  /** The provider's id for the call. */
  id: string;
  /** The turn refused it for good, so it is not checked again. */
  isRefused: boolean;
  outcome?: Outcome;
}

/** A call that the model was told is pending. */
interface WaitingJob extends Job {
  /** It stands for another waiting call, whose end is the one that the model hears. */
  isRepeat: boolean;
}

export interface State {
  id: string;
  /** The provider's own messages, and what they were written for. */
  history: Message[];
  format?: Format;
  revision?: string;
  /** What the model's next request adds to the history. */
  inbox: UserInput[];
  /** A call holds its place from the end of its turn, before it has an outcome. */
  transcript: (TranscriptEntry | { type: "call"; outcome: { key: string } })[];
  /** The last turn's calls, until each has its result in the history. */
  pending?: { jobs: TurnJob[]; isStopped?: boolean } | undefined;
  waiting: WaitingJob[];
  /** The model's turns since the visitor's last message. */
  turns: number;
  /** The history ends in results that the model has not seen. */
  isOwed?: boolean;
  /** The model is not to be asked until the visitor says so. */
  isStopped?: boolean;
  /** The history's length before an answer that was cut short. */
  retryFrom?: number | undefined;
}

export function show(state: State, outcome: Outcome): void {
  state.transcript = state.transcript.map((entry) =>
    "outcome" in entry && entry.outcome.key === outcome.key ? { type: "outcome", outcome } : entry,
  );
}

export class Conversation {
  readonly #link: Link;
  readonly #runner: Runner;
  readonly #followed = new Set<string>();

  constructor(link: Link, runner: Runner) {
    this.#link = link;
    this.#runner = runner;
    link.store.watch("conversation", () => {
      this.followWaiting();
      link.announce({ type: "changed" });
    });
  }

  read(): State {
    const { store, session } = this.#link;
    const kept = store.read<State>("conversation", session.token);
    return kept ?? { id: newKey(), history: [], inbox: [], transcript: [], waiting: [], turns: 0 };
  }

  /** Changes the conversation of the session `token`. The caller holds the store's lock. */
  edit(token: string, change: (state: State) => void): void {
    this.#link.expectSession(token);
    const state = this.read();
    change(state);
    this.#link.store.write("conversation", state, token);
  }

  /** Sees to it that the end of every waiting call will be heard of. */
  followWaiting(): void {
    for (const job of this.read().waiting) {
      if (!this.#followed.has(job.key)) {
        this.#followed.add(job.key);
        this.#follow(job)
          .catch((error) => hasCode(error, "closed") || complain(error))
          .finally(() => this.#followed.delete(job.key));
      }
    }
  }

  /** Asks after every waiting call at once. */
  async catchUp(): Promise<void> {
    const look = async (job: WaitingJob) => {
      const outcome = await this.#runner.peek(job);
      if (outcome && hasEnded(outcome)) {
        await this.#deliver(job, outcome);
      }
    };
    await Promise.allSettled(this.read().waiting.map(look));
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

  /** Every tab may have seen the end. The one that takes the call off the list delivers it. */
  async #deliver(job: WaitingJob, ended: Outcome): Promise<void> {
    const link = this.#link;
    const outcome = { ...ended, key: job.key };
    const { tool, status, result, problems } = outcome;
    const deliver = () => {
      if (!this.#isWaiting(job)) {
        return;
      }
      this.edit(job.token, (state) => {
        state.waiting = state.waiting.filter(({ key }) => key !== job.key);
        show(state, outcome);
        if (!job.isRepeat) {
          const data = { tool, arguments: job.verdict.arguments, status, result, problems };
          state.inbox.push({ label: "outcome of a pending call", data });
        }
      });
      if (!job.isRepeat) {
        this.#runner.record(job, outcome);
      }
      link.announce({ type: "outcome", outcome });
    };
    await (link.store.isLocked ? deliver() : link.store.lock(deliver, Infinity));
  }
}
