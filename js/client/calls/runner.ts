// Takes a checked call to its outcome: refuses it, or asks the visitor and has it run.
import { sourceText } from "../../core/json.js";
import type { Outcome, Problem } from "../../core/types.js";
import { toVerdict } from "../../core/verdict.js";
import { hasCode } from "../errors.js";
import { ANSWER_MS, CARD_ROUNDS, POLL_MAX_MS, POLL_MIN_MS } from "../limits.js";
import { complain, type Link, notify } from "../link.js";
import type { CallRecord, ConfirmRequest } from "../types.js";
import { ignore, onAbort, untilAborted } from "../waiting.js";
import { Checker } from "./checker.js";
import {
  because,
  hasEnded,
  type Job,
  type Owner,
  outcomeOf,
  type Place,
  waitsForVisitor,
} from "./job.js";
import { Ledger } from "./ledger.js";
import { pagePlace } from "./page.js";
import { Reports } from "./reports.js";
import { serverPlace } from "./server.js";

export class Runner {
  readonly ledger: Ledger;
  readonly checker: Checker;
  readonly reports: Reports;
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
    this.#page = pagePlace(link, this.checker, this.ledger, this.reports);
    this.#server = serverPlace(link);
  }

  /** The job's outcome, which may be that it goes on in the background or waits for staff. */
  async run(job: Job, owner: Owner): Promise<Outcome> {
    const { verdict } = job;
    const place = this.#placeOf(job);
    if (verdict.decision === "deny") {
      return this.reports.add(job, outcomeOf(job, "denied", { problems: verdict.problems }));
    }
    if (owner.signal.aborted) {
      return job.isSent
        ? ((await this.#lookUp(job)) ?? outcomeOf(job, place.untraced))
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
      outcome = await this.#lookUp(job).catch(() => outcomeOf(job, "running"));
      if (!outcome && Date.now() > traceableBy) {
        return outcomeOf(job, this.#placeOf(job).untraced);
      }
    }
    return outcome;
  }

  /** Where a job that was sent stands. It changes nothing. */
  async peek(job: Job): Promise<Outcome | undefined> {
    return this.#placeOf(job).lookUp(job);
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
      arguments: job.arguments,
      decision,
      run: isHere ? "page" : "server",
      repairs,
      durationMs: Date.now() - job.checkedAt,
    } satisfies CallRecord);
  }

  #placeOf(job: Job): Place {
    return this.checker.runsHere(job.verdict) ? this.#page : this.#server;
  }

  /** Nobody is left to show a card, so one that is found open is declined. */
  async #lookUp(job: Job): Promise<Outcome | undefined> {
    const outcome = await this.peek(job);
    return waitsForVisitor(outcome) ? this.#placeOf(job).decline(job) : outcome;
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
      return outcomeOf(job, "failed", because("stopped", "The visitor stopped the reply."));
    }
    this.#detached.set(job.key, started.catch(ignore));
    return outcomeOf(job, "running");
  }

  /** Shows the card until it is declined, accepted, or refused beyond correcting. */
  async #confirm(job: Job, owner: Owner, pending: Outcome): Promise<Outcome> {
    const place = this.#placeOf(job);
    let text = pending.arguments as string;
    let problems: Problem[] = [];
    try {
      for (let round = 1; ; round++) {
        owner.emit({ type: "outcome", outcome: pending });
        const answer = await this.#ask(job, owner.signal, text, problems);
        this.#link.expectSession(job.token);
        if (answer === undefined) {
          return await place.decline(job);
        }
        const outcome = await this.#start(job, owner, () => place.confirm(job, owner, answer));
        if (outcome.status !== "denied" || !(await place.isCorrectable(job, answer, outcome))) {
          return outcome;
        }
        if ((round > 1 && answer === text) || round === CARD_ROUNDS) {
          await place.decline(job);
          return outcome;
        }
        text = answer;
        problems = outcome.problems;
      }
    } catch (error) {
      if (!hasCode(error, "session_ended")) {
        throw error;
      }
      return outcomeOf(job, "expired");
    }
  }

  /** The text that the visitor confirmed, or undefined. */
  async #ask(job: Job, stop: AbortSignal, text: string, problems: Problem[]) {
    const link = this.#link;
    const tool = link.tool(job.verdict.tool);
    if (!tool || stop.aborted) {
      return undefined;
    }
    const withdrawal = new AbortController();
    const unlink = onAbort(link.sessionEnd, () => withdrawal.abort());
    const unlisten = onAbort(stop, () => withdrawal.abort());
    const request: ConfirmRequest = {
      key: job.key,
      tool,
      arguments: text,
      args: toVerdict({ ...job.verdict, arguments: text }).args,
      problems,
      check: (edited) =>
        this.checker.check({ name: tool.name, arguments: edited }, { stage: "confirmed" }),
      signal: withdrawal.signal,
    };
    const asked = (async () => link.options.confirm?.(request))().catch(complain);
    const answer = await untilAborted(withdrawal.signal, asked);
    unlink();
    unlisten();
    if (answer === true) {
      return text;
    }
    const edited = Object(answer).arguments;
    // A dialog's own answer, such as { approved: false, arguments }, must not pass for a yes.
    const saysNo = Object.values(Object(answer)).includes(false);
    return edited === undefined || saysNo ? undefined : sourceText(edited);
  }
}
