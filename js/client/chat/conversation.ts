// The stored conversation, and the outcomes that arrive after their turn.
import type { Outcome } from "../../core/types.js";
import { toVerdict } from "../../core/verdict.js";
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
  /** The call was denied for a reason that no other call can change. It is not checked again. */
  isRefused: boolean;
  outcome?: Outcome;
}

/** A call that the model was told is pending. */
interface WaitingJob extends Job {
  /** The call repeats another waiting one. The model hears only of that one's end. */
  isRepeat: boolean;
  /** The call was made in an earlier session, and only its tool is known. */
  isInherited?: boolean;
}

export interface State {
  id: string;
  /** The provider's own messages, with the format and the session's edition that they suit. */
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
  /** The transcript's last reply broke off. Asking the same again replaces it. */
  hasFragment?: boolean;
  /** Where in the transcript the calls of the history's last exchange begin. */
  exchangeStart?: number;
  /** The provider refused the latest message, which was left out. */
  wasRefused?: boolean;
  /** The identities of the calls that were declined since the visitor's last message. */
  declined?: string[];
  /** The keys of the session's inherited calls that have been taken into `waiting`. */
  inherited?: string[];
  /** How much of the transcript the endpoint has been told, once it keeps this conversation. */
  told?: number | undefined;
  /** The number of the last message from staff. */
  heard?: number | undefined;
  /** Staff may be writing to the visitor. */
  isOpen?: boolean | undefined;
  /** Staff have the conversation, and the model is not asked. */
  isHeld?: boolean | undefined;
}

function newState(): State {
  return { id: newKey(), history: [], inbox: [], transcript: [], waiting: [], turns: 0 };
}

/** Whether there are calls to settle, or something that the model has yet to answer. */
export function hasWork({ session }: Link, state: State): boolean {
  // The model's answer to a late outcome counts against the turns of the visitor's last message.
  // Otherwise each answer could start another background call, without end.
  const hasNews = state.inbox.length > 0 && state.turns < session.manifest.limits.turnsPerMessage;
  return Boolean(state.pending || (!state.isStopped && (state.isOwed || hasNews)));
}

/** Keeps the model from asking for the same call again before the visitor has written. */
export function noteDeclined(state: State, { identity }: Job): void {
  if (identity) {
    state.declined = [...(state.declined ?? []), identity];
  }
}

/**
 * Puts an outcome in its call's place in the transcript, or at the end if the call has none. What
 * only its card shows is not stored, since that can be made from what the visitor typed.
 */
export function show({ transcript }: State, given: Outcome): void {
  const { preview: _preview, choices: _choices, escalation: _escalation, ...outcome } = given;
  const at = transcript.findIndex(
    (entry) => "outcome" in entry && entry.outcome.key === outcome.key,
  );
  transcript[at < 0 ? transcript.length : at] = { type: "outcome", outcome };
}

/** A call with no place in the transcript has outlasted its conversation, as those for staff do. */
function waitedForStaff({ transcript }: State, { key }: Job): boolean {
  return transcript.every(
    (entry) =>
      entry.type !== "outcome" || entry.outcome.key !== key || entry.outcome.confirmBy === "staff",
  );
}

function inheritedJob(key: string, tool: string, token: string): WaitingJob {
  const verdict = toVerdict({ decision: "confirm", tool, run: "server", effect: "write" });
  const call = { key, token, name: tool, arguments: "", strict: false, verdict };
  return { ...call, checkedAt: Date.now(), isSent: true, isRepeat: false, isInherited: true };
}

export class Conversation {
  readonly #link: Link;
  readonly #runner: Runner;
  readonly #followed = new Set<string>();

  constructor(link: Link, runner: Runner) {
    this.#link = link;
    this.#runner = runner;
    link.store.watch("conversation", () => link.announce({ type: "changed" }));
  }

  read(): State {
    const { store, session } = this.#link;
    const state = store.read<State>("conversation", session.token) ?? newState();
    for (const { key, tool } of session.inherited ?? []) {
      if (!state.inherited?.includes(key)) {
        state.inherited = [...(state.inherited ?? []), key];
        state.waiting.push(inheritedJob(key, tool, session.token));
      }
    }
    return state;
  }

  /** Starts afresh, but for what the visitor has yet to hear from staff or of a write. Needs the lock. */
  reset(): void {
    const { store, session } = this.#link;
    const { waiting, inherited, heard, isOpen, isHeld } = this.read();
    const writes = waiting.filter((job) => job.verdict.effect !== "read" && !job.isRepeat);
    const kept = { waiting: writes, inherited, heard, isOpen, isHeld };
    store.write("conversation", { ...newState(), ...kept }, session.token);
    store.write("answers", undefined);
  }

  /** Changes the conversation of the session `token`. The caller holds the store's lock. */
  edit(token: string, change: (state: State) => void): void {
    this.#link.expectSession(token);
    const state = this.read();
    change(state);
    this.#link.store.write("conversation", state, token);
  }

  /** Starts polling each waiting call that is not polled yet. */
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

  /** Polls every waiting call now, and delivers the outcomes of those that have ended. */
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

  /** Tells the visitor and the model of a call's end. Of several tabs, only the first does. */
  async #deliver(job: WaitingJob, ended: Outcome): Promise<void> {
    const link = this.#link;
    const outcome = { ...ended, key: job.key };
    if (["declined", "expired"].includes(outcome.status) && waitedForStaff(this.read(), job)) {
      // It was not the visitor who said no, or who let it lapse.
      outcome.confirmBy = "staff";
    }
    const { tool, status, result, problems, edited } = outcome;
    const deliver = () => {
      if (!this.#isWaiting(job)) {
        return;
      }
      this.edit(job.token, (state) => {
        state.waiting = state.waiting.filter(({ key }) => key !== job.key);
        show(state, outcome);
        if (!job.isRepeat) {
          const data = {
            tool,
            arguments: (edited && outcome.arguments) || job.verdict.arguments || undefined,
            argumentsChangedByVisitor: edited,
            status,
            confirmBy: outcome.confirmBy,
            result,
            problems,
          };
          state.inbox.push({ label: "outcome of a pending call", data });
        }
        if (status === "declined") {
          noteDeclined(state, job);
        }
      });
      if (!job.isRepeat && !job.isInherited) {
        this.#runner.record(job, outcome);
      }
      link.announce({ type: "outcome", outcome });
    };
    await (link.store.isLocked ? deliver() : link.store.lock(deliver, Infinity));
  }
}
