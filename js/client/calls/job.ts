// A call on its way from verdict to outcome, and the two places where it can run.
import type { Outcome, OutcomeStatus, Verdict } from "../../core/types.js";
import type { ChatEvent } from "../types.js";

/** It is stored, so it holds nothing that the visitor typed on a card. */
export interface Job {
  key: string;
  /** The session that it belongs to. */
  token: string;
  /** As they were written, before any repair. */
  name: string;
  arguments: string;
  strict: boolean;
  verdict: Verdict;
  checkedAt: number;
  /** It may have reached the endpoint or its handler. */
  isSent?: boolean;
}

/** Whoever wants a job done. */
export interface Owner {
  signal: AbortSignal;
  emit(event: ChatEvent): void;
  /** Stores the job as it now stands. Nothing is sent or run until this has returned. */
  save(): void;
}

export interface Place {
  /** Runs the job, or answers that it needs confirmation. Asking again runs nothing twice. */
  submit(job: Job, owner: Owner): Promise<Outcome>;
  confirm(job: Job, owner: Owner, text: string): Promise<Outcome>;
  /** Whether the job still waits for the visitor after `text` was denied. */
  isCorrectable(job: Job, text: string, denial: Outcome): Promise<boolean> | boolean;
  decline(job: Job): Promise<Outcome> | Outcome;
  /** Where a job that was sent stands, starting nothing. Undefined if there is no trace of it. */
  lookUp(job: Job): Promise<Outcome | undefined> | undefined;
  /** What became of a job of which there is no trace. */
  readonly untraced: OutcomeStatus;
}

export function outcomeOf(job: Job, status: OutcomeStatus, rest?: Partial<Outcome>): Outcome {
  return { key: job.key, tool: job.verdict.tool, status, ...rest } as Outcome;
}

export function because(code: string, message: string): Pick<Outcome, "problems"> {
  return { problems: [{ code, path: "", message }] };
}

export function waitsForVisitor(outcome: Outcome | undefined): boolean {
  return outcome?.status === "needs_confirmation" && outcome.confirmBy === "visitor";
}

export function hasEnded({ status }: Outcome): boolean {
  return status !== "running" && status !== "needs_confirmation";
}
