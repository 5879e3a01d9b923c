// A call on its way from verdict to outcome, and the two places where it can run.
import type { Outcome, OutcomeStatus, Verdict } from "../../core/types.js";
import type { ChatEvent } from "../types.js";

/** A checked call. It is stored, so it holds nothing that the visitor typed on a card. */
export interface Job {
  key: string;
  /** The session that it belongs to. */
  token: string;
  /** As they were written, before any repair. */
  name: string;
  arguments: string;
  strict: boolean;
  verdict: Verdict;
  /** From the core: equal for two jobs that ask for the same thing. */
  identity?: string;
  checkedAt: number;
  /** It may have reached the endpoint or its handler. */
  isSent?: boolean;
}

/** The code that waits for a job: a reply of the chat, or `client.run`. */
export interface Waiter {
  signal: AbortSignal;
  emit(event: ChatEvent): void;
  /** Stores the job as it now stands. Nothing is sent or run until this has returned. */
  save(): void;
}

/** What the visitor confirmed, and the id of the preview that they saw. */
export interface Consent {
  arguments: string;
  preview?: string | undefined;
}

/** Where a job runs: the page or the endpoint. */
export interface Executor {
  /** Runs the job, or answers that it needs confirmation. Asking again runs nothing twice. */
  submit(job: Job, waiter: Waiter): Promise<Outcome>;
  confirm(job: Job, waiter: Waiter, consent: Consent): Promise<Outcome>;
  /** `refused` is the text on the card, if a rule refuses it. The outcome then says why. */
  decline(job: Job, refused?: string): Promise<Outcome>;
  /** The verdict on an edit of the card that `pending` shows. It runs nothing. */
  checkEdit(job: Job, text: string, pending: Outcome): Promise<Verdict>;
  /** The present outcome of a job that was sent, or undefined if it is not found. It starts nothing. */
  find(job: Job): Promise<Outcome | undefined>;
  /** The status to give a job that `find` does not find. */
  readonly statusIfMissing: OutcomeStatus;
}

/** An outcome that the client makes itself, for a job that never started or cannot be found. */
export function bareOutcome(job: Job, status: OutcomeStatus, rest?: Partial<Outcome>): Outcome {
  return { key: job.key, tool: job.verdict.tool, status, ...rest } as Outcome;
}

export function hasEnded({ status }: Outcome): boolean {
  return status !== "running" && status !== "needs_confirmation";
}
