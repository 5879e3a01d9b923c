// Takes a checked call to its outcome: refuses it, or asks the visitor and has it run.
import { waitsForVisitor } from "../../core/life.js";
import type { Outcome } from "../../core/types.js";
import { hasCode } from "../errors.js";
import { ANSWER_MS, CARD_ROUNDS, POLL_MAX_MS, POLL_MIN_MS } from "../limits.js";
import { type Link, notify } from "../link.js";
import { Notebook } from "../notes.js";
import type { CallRecord } from "../types.js";
import { ignore, untilAborted } from "../waiting.js";
import { askVisitor, type Card } from "./card.js";
import { Checker } from "./checker.js";
import { bareOutcome, because, hasEnded, type Job, type Owner, type Place } from "./job.js";
import { Ledger } from "./ledger.js";
import { pagePlace } from "./page.js";
import { Reports } from "./reports.js";
import { serverPlace } from "./server.js";

/** Refusals that do not end a card when they come twice: they may pass, or a new code may be sent. */
const PASSING_CODES = ["lookup_failed", "busy", "code_unsent", "code_wrong", "code_expired"];

export class CallRunner {
  readonly ledger: Ledger;
  readonly checker: Checker;
  readonly reports: Reports;
  readonly notes: Notebook;
  readonly #link: Link;
  readonly #page: Place;
  readonly #server: Place;
  /** By key, the writes that were left to end when their owner stopped waiting. */
  readonly #detached = new Map<string, Promise<Outcome | undefined>>();

  constructor(link: Link) {
    this.#link = link;
    this.ledger = new Ledger(link);
    this.checker = new Checker(link, this.ledger);
    this.reports = new Reports(link);
    this.notes = new Notebook(link);
    this.#page = pagePlace(link, this.checker, this.ledger, this.reports);
    this.#server = serverPlace(link, this.checker);
  }

  /** The job's outcome, which may be that it goes on in the background or waits for staff. */
  async run(job: Job, owner: Owner): Promise<Outcome> {
    const { verdict } = job;
    const place = this.#placeOf(job);
    if (verdict.decision === "deny") {
      return this.reports.add(job, bareOutcome(job, "denied", { problems: verdict.problems }));
    }
    if (owner.signal.aborted) {
      return job.isSent
        ? ((await this.#abandon(job)) ?? bareOutcome(job, place.untraced))
        : this.#page.decline(job);
    }
    const outcome = await (verdict.confirmBy
      ? place.submit(job, owner)
      : this.#start(job, owner, () => place.submit(job, owner)));
    return waitsForVisitor(outcome) ? this.#confirm(job, owner, outcome) : outcome;
  }

  /** Waits for the end of a job that `run` left open. Undefined once it is no longer wanted. */
  async follow(job: Job, isWanted: () => boolean): Promise<Outcome | undefined> {
    const link = this.#link;
    const start = Date.now();
    // Another tab may be sending or running it, and until then it leaves no trace.
    const traceableBy = start + ANSWER_MS + (link.tool(job.verdict.tool)?.timeoutMs ?? 0);
    let outcome = await this.#detached.get(job.key);
    this.#detached.delete(job.key);

    while (!(outcome && hasEnded(outcome))) {
      await link.pause(Math.min(Math.max((Date.now() - start) / 10, POLL_MIN_MS), POLL_MAX_MS));
      if (link.closing.aborted || link.session.token !== job.token || !isWanted()) {
        return undefined;
      }
      outcome = await this.#poll(job).catch(() => bareOutcome(job, "running"));
      if (!outcome && Date.now() > traceableBy) {
        return bareOutcome(job, this.#placeOf(job).untraced);
      }
    }
    return outcome;
  }

  /** Where a job that was sent stands. It changes nothing. */
  async peek(job: Job): Promise<Outcome | undefined> {
    return this.#placeOf(job).find(job);
  }

  /** Notes a job's last outcome. Its owner calls this once. */
  record(job: Job, outcome: Outcome): void {
    const { decision, repairs } = job.verdict;
    const isHere = this.checker.runsHere(job.verdict);
    // A page tool was counted when its handler returned, which may serve several jobs.
    if (outcome.status === "done" && !isHere) {
      this.ledger.count(job, "done");
    }
    notify(this.#link.options.onRecord, {
      ...outcome,
      arguments: (outcome.edited && outcome.arguments) || job.arguments,
      decision,
      run: isHere ? "page" : "server",
      repairs,
      durationMs: Date.now() - job.checkedAt,
    } satisfies CallRecord);
  }

  #placeOf(job: Job): Place {
    return this.checker.runsHere(job.verdict) ? this.#page : this.#server;
  }

  /** Where a stopped job stands. If it still waits for the visitor, it is declined. */
  async #abandon(job: Job): Promise<Outcome | undefined> {
    const outcome = await this.peek(job);
    return waitsForVisitor(outcome) ? this.#placeOf(job).decline(job) : outcome;
  }

  /**
   * Asks where a job stands. If its preview changed while it waited for staff, the visitor is shown
   * the card again.
   */
  async #poll(job: Job): Promise<Outcome | undefined> {
    const link = this.#link;
    const outcome = await this.peek(job);
    if (!outcome || !waitsForVisitor(outcome)) {
      return outcome;
    }
    const owner = { signal: link.sessionEnd, emit: ignore, save: ignore };
    return outcome.preview
      ? this.#confirm(job, owner, outcome, this.notes.read().calls[job.key]?.agreed)
      : this.#placeOf(job).decline(job);
  }

  /** Takes the step that runs the tool. Stopping ends the wait, but never a write. */
  async #start(job: Job, owner: Owner, step: () => Promise<Outcome>): Promise<Outcome> {
    owner.emit({ type: "call_run", key: job.key, tool: job.verdict.tool });
    const started = step();
    const outcome = await untilAborted(owner.signal, started);
    this.#link.closing.throwIfAborted();
    if (outcome) {
      return outcome;
    }
    if (job.verdict.effect === "read") {
      return bareOutcome(job, "failed", because("stopped", "The visitor stopped the reply."));
    }
    this.#detached.set(job.key, started.catch(ignore));
    return bareOutcome(job, "running");
  }

  /** Shows the card until it is declined, accepted, or refused beyond correcting. */
  async #confirm(job: Job, owner: Owner, pending: Outcome, changed?: Card["changed"]) {
    const place = this.#placeOf(job);
    let card: Card = { pending, text: pending.arguments as string, problems: [], changed };
    try {
      for (let round = 1; ; round++) {
        owner.emit({ type: "outcome", outcome: card.pending });
        const consent = await askVisitor(this.#link, place, job, card, owner.signal);
        if ("status" in consent) {
          return consent;
        }
        this.notes.addConsent(job, consent.shown, consent.arguments);
        const outcome = await this.#start(job, owner, () => place.confirm(job, owner, consent));
        const isRefused = outcome.status === "denied";
        const stands = isRefused ? await place.find(job) : outcome;
        if (!stands || !waitsForVisitor(stands)) {
          return outcome;
        }
        const { arguments: text, shown } = consent;
        const { problems = [] } = outcome;
        // The same answer would meet the same refusal, unless its cause is one that passes.
        const isStuck =
          card.problems.length > 0 &&
          text === card.text &&
          problems.some(({ code }) => !PASSING_CODES.includes(code));
        if (isStuck || round === CARD_ROUNDS) {
          const declined = await place.decline(job);
          return isRefused ? outcome : declined;
        }
        card = { pending: stands, text, problems, changed: isRefused ? undefined : shown };
      }
    } catch (error) {
      if (!hasCode(error, "session_ended")) {
        throw error;
      }
      return bareOutcome(job, "expired");
    }
  }
}
