// The chat loop: the model takes a turn, its calls are settled, and so on until it has answered.
// Every step starts from the stored conversation and ends by storing it, so that a reload goes on
// from where the page was left.
import type { Outcome, Verdict } from "../../core/types.js";
import { toVerdict } from "../../core/verdict.js";
import type { Answer, TurnResult } from "../../core/wire-types.js";
import type { Answers } from "../answers.js";
import { hasEnded } from "../calls/job.js";
import type { CallRunner } from "../calls/runner.js";
import type { Connection } from "../connection.js";
import { ClientError } from "../errors.js";
import { newKey } from "../storage.js";
import { onAbort, untilAborted } from "../waiting.js";
import type { Conversation } from "./conversation.js";
import { dialectOf } from "./dialect.js";
import type { EventSink } from "./events.js";
import { localOffset } from "./moment.js";
import type { StaffChannel } from "./staff.js";
import {
  type Change,
  cardShown,
  hasWork,
  jobAnswered,
  jobChanged,
  outOfTurns,
  resultsAdded,
  type State,
  stopped,
  type TurnJob,
  turnEnded,
} from "./state.js";
import { takeTurn } from "./turn.js";

interface ChatParts {
  connection: Connection;
  runner: CallRunner;
  conversation: Conversation;
  answers: Answers;
  staff: StaffChannel;
}

function deniedAsRepeat(verdict: Verdict, message: string): Verdict {
  const problems = [{ code: "repeat", path: "", message }];
  return toVerdict({ ...verdict, decision: "deny", confirmBy: undefined, problems });
}

async function jobsOf(
  { checker }: CallRunner,
  { calls }: TurnResult,
  keys: string[],
  token: string,
  strict: boolean,
): Promise<TurnJob[]> {
  const identities = await Promise.all(calls.map(({ verdict }) => checker.identity(verdict)));
  const writes = new Set<string | undefined>();
  return calls.map(({ id, name, arguments: text, verdict: given }, index) => {
    // The values are for a handler, and are never stored: they can be whole records.
    let verdict = toVerdict({ ...given, values: undefined });
    // A call that waits for records, or failed only a rule, is checked again before it runs.
    // An earlier call of the same turn may make the rule true.
    let isRefused = !verdict.needs && verdict.problems.some(({ code }) => code !== "rule");
    const identity = identities[index];
    if (!isRefused && writes.has(identity)) {
      // Some providers send one call twice.
      verdict = deniedAsRepeat(verdict, "This turn already has the same call. It runs only once.");
      isRefused = true;
    } else if (!isRefused && verdict.effect !== "read") {
      writes.add(identity);
    }
    const job = { id, name, arguments: text, verdict, isRefused, checkedAt: Date.now() };
    return { ...job, key: keys[index] ?? newKey(), token, strict };
  });
}

export class ChatLoop {
  readonly #connection: Connection;
  readonly #runner: CallRunner;
  readonly #conversation: Conversation;
  readonly #answers: Answers;
  readonly #staff: StaffChannel;
  readonly #reader: EventSink;
  readonly #token: string;

  constructor({ connection, runner, conversation, answers, staff }: ChatParts, reader: EventSink) {
    this.#connection = connection;
    this.#runner = runner;
    this.#conversation = conversation;
    this.#answers = answers;
    this.#staff = staff;
    this.#reader = reader;
    this.#token = connection.session.token;
  }

  /** Goes on until the model has nothing more to answer. The caller holds the storage lock. */
  async run(): Promise<void> {
    const connection = this.#connection;
    const unlisten = onAbort(this.#reader.signal, () => this.#noteStop());
    try {
      for (let state = this.#read(); hasWork(connection.session, state); state = this.#read()) {
        const limit = connection.session.manifest.limits.turnsPerMessage;
        if ("jobs" in state.phase) {
          await this.#settle();
        } else if (this.#reader.signal.aborted) {
          break;
        } else if (state.reply.turns < limit) {
          await this.#takeTurn();
        } else {
          this.#edit(outOfTurns);
          throw new ClientError("too_many_turns", `The model took ${limit} turns for one message.`);
        }
      }
    } finally {
      unlisten();
    }
  }

  #read(): State {
    this.#connection.expectSession(this.#token);
    return this.#conversation.read();
  }

  #edit(change: Change): void {
    this.#conversation.edit(this.#token, change);
  }

  /**
   * Stores that the visitor stopped the reply. Closing the client aborts the same signal, but is not
   * stored, so that the next page goes on with the reply.
   */
  #noteStop(): void {
    const { closing, session } = this.#connection;
    if (!closing.aborted && session.token === this.#token) {
      this.#edit(stopped(session));
    }
  }

  async #takeTurn(): Promise<void> {
    const connection = this.#connection;
    const reader = this.#reader;
    await untilAborted(reader.signal, this.#staff.sync());
    const before = this.#read();
    if (reader.signal.aborted || this.#staff.standing(before).isHeld) {
      // What the visitor wrote stays in the inbox, where the model finds it once it is back.
      return this.#noteStop();
    }
    const inputs = before.model.inbox.length;
    const { edition } = connection.session;
    const { format, strict } = dialectOf(connection);
    const turn = await takeTurn({
      connection,
      reader,
      context: await this.#runner.checker.context({ strict, offset: localOffset() }),
      read: () => this.#read(),
      edit: (change) => this.#edit(change),
    });
    if (!turn) {
      return;
    }

    const { result, messages: sent, keys } = turn;
    const { status, error, messages: answer } = result;
    const jobs = await jobsOf(this.#runner, result, keys, this.#token, strict);
    const isCutShort = status === "truncated" && jobs.length === 0;
    if (status !== "failed" || jobs.length > 0) {
      const ending = { isCutShort, hasText: result.text !== "", isStopped: reader.signal.aborted };
      this.#edit(turnEnded({ sent, inputs, answer, jobs, format, edition, ...ending }));
    }
    if (status === "failed" || isCutShort) {
      await this.#settle();
      throw new ClientError(isCutShort ? "truncated" : "model", error as string);
    }
  }

  /** Gives each pending call its one result. Reads run together; anything else runs alone. */
  async #settle(): Promise<void> {
    const { phase, model } = this.#read();
    if (!("jobs" in phase && model.format)) {
      return;
    }
    const reads: Promise<void>[] = [];
    const finishReads = () => Promise.allSettled(reads).then(() => Promise.all(reads));

    for (const job of phase.jobs.filter(({ outcome }) => !outcome)) {
      // An answer that the visitor gave on a card is sent even if they have since moved on.
      const isDropped = phase.name === "dropping" && !this.#answers.find(job.key);
      const signal = isDropped ? AbortSignal.abort() : this.#reader.signal;
      const { effect, tool } = job.verdict;
      if (job.isRefused || (effect === "read" && this.#connection.tool(tool)?.confirm === "none")) {
        reads.push(this.#perform(job, signal));
      } else {
        await finishReads();
        await this.#perform(job, signal);
      }
    }
    await finishReads();

    const answers = phase.jobs.map((call) => ({ call, outcome: call.outcome }) as Answer);
    this.#edit(resultsAdded(await this.#connection.session.gate.results(model.format, answers)));
  }

  async #perform(job: TurnJob, signal: AbortSignal): Promise<void> {
    const { emit, caughtUp } = this.#reader;
    const runner = this.#runner;
    const { key, strict } = job;
    if (!job.isSent && !job.isRefused) {
      job.verdict = await runner.checker.check(job, { strict, proposed: { at: job.checkedAt } });
      job.identity = await runner.checker.identity(job.verdict);
      if (job.identity && this.#read().reply.declined.includes(job.identity)) {
        const message = "This call has just been declined. Do not repeat it.";
        job.verdict = deniedAsRepeat(job.verdict, message);
      }
    }
    emit({ type: "verdict", key, verdict: toVerdict(job.verdict) });
    await caughtUp();

    // When a write repeats an open one, the endpoint answers with that one's key. The transcript and
    // the reader know the call by its own key, so the outcome is given that.
    const report = (given: Outcome, change?: Change) => {
      const outcome = { ...given, key };
      this.#edit(change ?? cardShown(outcome));
      this.#staff.note(outcome);
      emit({ type: "outcome", outcome });
    };
    const outcome = await runner.run(job, {
      signal,
      emit: (event) => (event.type === "outcome" ? report(event.outcome) : emit(event)),
      save: () => this.#edit(jobChanged(job)),
    });
    runner.notes.addOutcome(job, outcome, this.#conversation.messageCount());
    report(outcome, jobAnswered(Object.assign(job, { outcome }), signal.aborted));
    this.#answers.forget(key);
    hasEnded(outcome) ? runner.record(job, outcome) : this.#conversation.followWaiting();
  }
}
