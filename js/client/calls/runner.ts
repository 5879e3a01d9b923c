// Takes a checked call to its outcome: refuses it, or asks the visitor and has it run.
import { waitsForVisitor } from "../../core/life.js";
import type { Outcome } from "../../core/types.js";
import { type Connection, notify } from "../connection.js";
import { hasCode } from "../errors.js";
import { throwOffline } from "../http.js";
import { ANSWER_MS, CARD_ROUNDS, POLL_MAX_MS, POLL_MIN_MS } from "../limits.js";
import { Notebook } from "../notes.js";
import type { CallRecord } from "../types.js";
import { ignore, untilAborted } from "../waiting.js";
import { askVisitor, type CardContent } from "./card.js";
import { Checker } from "./checker.js";
import { bareOutcome, type Executor, hasEnded, type Job, type Waiter } from "./job.js";
import { Ledger } from "./ledger.js";
import { Reports } from "./reports.js";
import { serverExecutor } from "./server.js";

/** Refusals that leave a card open even when they come twice, since another try may succeed. */
const TRANSIENT_CODES = ["lookup_failed", "busy", "code_unsent", "code_wrong", "code_expired"];

export class CallRunner {
  readonly ledger: Ledger;
  readonly checker: Checker;
  readonly reports: Reports;
  readonly notes: Notebook;
  readonly #connection: Connection;
  #page: Executor | undefined;
  readonly #server: Executor;
  /** By key, the writes that were still running when the visitor stopped the reply. */
  readonly #detached = new Map<string, Promise<Outcome | undefined>>();

  constructor(connection: Connection) {
    this.#connection = connection;
    this.ledger = new Ledger(connection);
    this.checker = new Checker(connection, this.ledger);
    this.reports = new Reports(connection);
    this.notes = new Notebook(connection);
    this.#server = serverExecutor(connection, this.checker);
  }

  /** Most sites have no page tool, so the code that runs one is fetched only when asked for. */
  async loadPageExecutor(): Promise<Executor> {
    if (!this.#page) {
      const { pageExecutor } = await import("./page-tools.js").catch(throwOffline);
      this.#page ??= pageExecutor(this.#connection, this.checker, this.ledger, this.reports);
    }
    return this.#page;
  }

  /** The job's outcome, which may be that it goes on in the background or waits for staff. */
  async run(job: Job, waiter: Waiter): Promise<Outcome> {
    const { verdict } = job;
    if (verdict.decision === "deny") {
      return this.reports.add(job, bareOutcome(job, "denied", { problems: verdict.problems }));
    }
    const executor = await this.#executorOf(job);
    if (waiter.signal.aborted && job.isSent) {
      const outcome = await executor.find(job);
      return waitsForVisitor(outcome)
        ? executor.decline(job)
        : (outcome ?? bareOutcome(job, executor.statusIfMissing));
    }
    if (waiter.signal.aborted) {
      return executor === this.#server
        ? this.reports.add(job, bareOutcome(job, "declined"))
        : executor.decline(job);
    }
    const outcome = await (verdict.confirmBy
      ? executor.submit(job, waiter)
      : this.#start(job, waiter, () => executor.submit(job, waiter)));
    return waitsForVisitor(outcome) ? this.#confirm(job, waiter, outcome) : outcome;
  }

  /** Polls a job that `run` left open, until it ends. Undefined once it is no longer wanted. */
  async follow(job: Job, isWanted: () => boolean): Promise<Outcome | undefined> {
    const connection = this.#connection;
    const start = Date.now();
    // Another tab may be sending or running it, and until then it is not found.
    const foundBy = start + ANSWER_MS + (connection.tool(job.verdict.tool)?.timeoutMs ?? 0);
    let outcome = await this.#detached.get(job.key);
    this.#detached.delete(job.key);

    while (!(outcome && hasEnded(outcome))) {
      const age = Date.now() - start;
      await connection.pause(Math.min(Math.max(age / 10, POLL_MIN_MS), POLL_MAX_MS));
      if (connection.closing.aborted || connection.session.token !== job.token || !isWanted()) {
        return undefined;
      }
      outcome = await this.#poll(job).catch(() => bareOutcome(job, "running"));
      if (!outcome && Date.now() > foundBy) {
        return bareOutcome(job, (await this.#executorOf(job)).statusIfMissing);
      }
    }
    return outcome;
  }

  /** The present outcome of a job that was sent. It changes nothing. */
  async peek(job: Job): Promise<Outcome | undefined> {
    return (await this.#executorOf(job)).find(job);
  }

  /** Counts a job's last outcome, and passes it to `onRecord`. Call it once for each job. */
  record(job: Job, outcome: Outcome): void {
    const { decision, repairs } = job.verdict;
    const isHere = this.checker.runsHere(job.verdict);
    // A page tool was counted when its handler returned, which may serve several jobs.
    if (outcome.status === "done" && !isHere) {
      this.ledger.count(job, "done");
    }
    notify(this.#connection.options.onRecord, {
      ...outcome,
      arguments: (outcome.edited && outcome.arguments) || job.arguments,
      decision,
      run: isHere ? "page" : "server",
      repairs,
      durationMs: Date.now() - job.checkedAt,
    } satisfies CallRecord);
  }

  async #executorOf(job: Job): Promise<Executor> {
    return this.checker.runsHere(job.verdict) ? this.loadPageExecutor() : this.#server;
  }

  /**
   * Asks for a job's outcome. If its preview changed while it waited for staff, the visitor is shown
   * the card again.
   */
  async #poll(job: Job): Promise<Outcome | undefined> {
    const connection = this.#connection;
    const outcome = await this.peek(job);
    if (!outcome || !waitsForVisitor(outcome)) {
      return outcome;
    }
    const waiter = { signal: connection.sessionEnd, emit: ignore, save: ignore };
    return outcome.preview
      ? this.#confirm(job, waiter, outcome, this.notes.read().calls[job.key]?.agreed)
      : (await this.#executorOf(job)).decline(job);
  }

  /** Takes the step that runs the tool. Stopping ends the wait, but never a write. */
  async #start(job: Job, waiter: Waiter, step: () => Promise<Outcome>): Promise<Outcome> {
    waiter.emit({ type: "call_run", key: job.key, tool: job.verdict.tool });
    const started = step();
    const outcome = await untilAborted(waiter.signal, started);
    this.#connection.closing.throwIfAborted();
    if (outcome) {
      return outcome;
    }
    if (job.verdict.effect === "read") {
      const problems = [{ code: "stopped", path: "", message: "The visitor stopped the reply." }];
      return bareOutcome(job, "failed", { problems });
    }
    this.#detached.set(job.key, started.catch(ignore));
    return bareOutcome(job, "running");
  }

  /** Shows the card until it is declined, accepted, or refused beyond correcting. */
  async #confirm(job: Job, waiter: Waiter, pending: Outcome, changed?: CardContent["changed"]) {
    const executor = await this.#executorOf(job);
    let card: CardContent = { pending, text: pending.arguments as string, problems: [], changed };
    try {
      for (let round = 1; ; round++) {
        waiter.emit({ type: "outcome", outcome: card.pending });
        const consent = await askVisitor(this.#connection, executor, job, card, waiter.signal);
        if ("status" in consent) {
          return consent;
        }
        this.notes.addConsent(job, consent.shown, consent.arguments);
        const outcome = await this.#start(job, waiter, () =>
          executor.confirm(job, waiter, consent),
        );
        const isRefused = outcome.status === "denied";
        const current = isRefused ? await executor.find(job) : outcome;
        if (!current || !waitsForVisitor(current)) {
          return outcome;
        }
        const { arguments: text, shown } = consent;
        const { problems = [] } = outcome;
        // The same answer would meet the same refusal, unless its cause is transient.
        const isStuck =
          card.problems.length > 0 &&
          text === card.text &&
          problems.some(({ code }) => !TRANSIENT_CODES.includes(code));
        if (isStuck || round === CARD_ROUNDS) {
          const declined = await executor.decline(job);
          return isRefused ? outcome : declined;
        }
        card = { pending: current, text, problems, changed: isRefused ? undefined : shown };
      }
    } catch (error) {
      if (!hasCode(error, "session_ended")) {
        throw error;
      }
      return bareOutcome(job, "expired");
    }
  }
}
