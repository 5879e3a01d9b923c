// The chat loop. Every step starts from the stored conversation and ends by storing it, so that a
// reload goes on from where the page was left.
import type { Turn } from "../../core/turn.js";
import type { Outcome } from "../../core/types.js";
import { toVerdict } from "../../core/verdict.js";
import type { Answer, Format, Message, TurnEvent, TurnResult } from "../../core/wire-types.js";
import { because, hasEnded } from "../calls/job.js";
import type { Runner } from "../calls/runner.js";
import type { Remote } from "../engine.js";
import { ClientError, hasCode } from "../errors.js";
import type { Link } from "../link.js";
import { newKey } from "../store.js";
import type { ChatEvent } from "../types.js";
import { onAbort, untilAborted } from "../waiting.js";
import { type Conversation, type State, show, type TurnJob } from "./conversation.js";
import type { Audience } from "./events.js";
import { askModel, dialectOf, readTurn } from "./model.js";

export function hasWork({ session }: Link, state: State): boolean {
  // Late outcomes share their message's turns, or a background tool could be called for ever.
  const hasNews = state.inbox.length > 0 && state.turns < session.manifest.limits.turnsPerMessage;
  return Boolean(state.pending || (!state.isStopped && (state.isOwed || hasNews)));
}

function jobsOf({ calls }: TurnResult, keys: string[], token: string, strict: boolean): TurnJob[] {
  const writes = new Set<string>();
  return calls.map(({ id, name, arguments: text, verdict: given }, index) => {
    let verdict = given;
    const signature = `${verdict.tool} ${verdict.arguments}`;
    if (verdict.decision !== "deny" && writes.has(signature)) {
      // Some providers send one call twice.
      const repeat = because("repeat", "This turn already has the same call. It runs only once.");
      verdict = toVerdict({ ...verdict, decision: "deny", confirmBy: undefined, ...repeat });
    } else if (verdict.effect !== "read") {
      writes.add(signature);
    }
    // A rule may come true through an earlier call of the same turn.
    const isRefused = verdict.problems.some(({ code }) => code !== "rule");
    const job = { id, name, arguments: text, verdict, isRefused, checkedAt: Date.now() };
    return { ...job, key: keys[index] ?? newKey(), token, strict };
  });
}

export class Reply {
  readonly #link: Link;
  readonly #runner: Runner;
  readonly #conversation: Conversation;
  readonly #audience: Audience;
  readonly #token: string;

  constructor(link: Link, runner: Runner, conversation: Conversation, audience: Audience) {
    this.#link = link;
    this.#runner = runner;
    this.#conversation = conversation;
    this.#audience = audience;
    this.#token = link.session.token;
  }

  /** Goes on until the model has nothing more to answer. The caller holds the store's lock. */
  async run(): Promise<void> {
    const link = this.#link;
    const unlisten = onAbort(this.#audience.signal, () => this.#noteStop());
    try {
      for (let state = this.#read(); hasWork(link, state); state = this.#read()) {
        const most = link.session.manifest.limits.turnsPerMessage;
        if (state.pending) {
          await this.#settle();
        } else if (this.#audience.signal.aborted) {
          break;
        } else if (state.turns < most) {
          await this.#takeTurn(state);
        } else {
          this.#edit((kept) => Object.assign(kept, { isOwed: false }));
          throw new ClientError("too_many_turns", `The model took ${most} turns for one message.`);
        }
      }
    } finally {
      unlisten();
    }
  }

  #read(): State {
    this.#link.expectSession(this.#token);
    return this.#conversation.read();
  }

  #edit(change: (state: State) => void): void {
    this.#conversation.edit(this.#token, change);
  }

  /** Closing stops the reply too, but leaves it for the next client to go on with. */
  #noteStop(): void {
    const { closing, session } = this.#link;
    if (!closing.aborted && session.token === this.#token) {
      this.#edit((state) => {
        state.isStopped ||= hasWork(this.#link, state);
        state.pending &&= { ...state.pending, isStopped: true };
      });
    }
  }

  /** The history with the inbox added, fit for the provider and the tools as they now are. */
  async #messages(state: State, format: Format): Promise<Message[]> {
    const { gate, revision, memory } = this.#link.session;
    let { history } = state;
    const inputs = [...state.inbox];
    if (state.format && state.format !== format) {
      history = [];
      const said = state.transcript.filter((entry) => "text" in entry);
      inputs.unshift({ label: "the conversation so far", data: said });
    } else if (state.revision !== revision) {
      history = await gate.portableHistory(format, history);
    }
    if (memory && history.length === 0) {
      inputs.unshift({ label: "remembered facts", data: memory });
    }
    for (const input of inputs) {
      history = [...history, ...(await gate.userMessages(format, history, input))];
    }
    return history;
  }

  async #takeTurn(state: State): Promise<void> {
    const link = this.#link;
    const { signal, emit } = this.#audience;
    const { revision } = link.session;
    const { format, strict } = dialectOf(link);
    const messages = await this.#messages(state, format);
    const keys: string[] = [];
    let text = "";
    let result: TurnResult | undefined;

    function onEvent(event: TurnEvent): void {
      if (event.type === "text") {
        text += event.text;
        emit(event);
      } else {
        const { index, ...rest } = event;
        keys[index] ??= newKey();
        emit({ ...rest, key: keys[index] } as ChatEvent);
      }
    }

    try {
      const asked = askModel(link, { messages, conversation: state.id }, signal);
      const response = await untilAborted(signal, link.heed(asked));
      if (response) {
        const context = await this.#runner.checker.context({ strict });
        const turn = (await link.session.gate.turn(format, context)) as Remote<Turn>;
        result = await readTurn(turn, response, signal, onEvent);
        await this.#audience.caughtUp();
      }
    } catch (error) {
      if (hasCode(error, "too_large")) {
        // Kept, the message would make every later one fail too.
        this.#edit((kept) => {
          kept.inbox = kept.inbox.filter((input) => "label" in input);
        });
      }
      throw error;
    } finally {
      // The end of a response may hold text that no event has reported.
      if (result && result.text.length > text.length) {
        onEvent({ type: "text", text: result.text.slice(text.length) });
      }
      if (text) {
        this.#edit((kept) => kept.transcript.push({ type: "assistant", text }));
      }
    }
    if (!result) {
      return;
    }

    const { status, error, messages: answer } = result;
    const jobs = jobsOf(result, keys, this.#token, strict);
    const isCutShort = status === "truncated" && jobs.length === 0;
    if (status !== "failed" || jobs.length > 0) {
      this.#edit((kept) => {
        Object.assign(kept, { history: [...messages, ...answer], format, revision, isOwed: false });
        kept.inbox.splice(0, state.inbox.length);
        kept.turns++;
        kept.retryFrom = isCutShort ? messages.length : undefined;
        kept.pending = jobs.length > 0 ? { jobs, isStopped: signal.aborted } : undefined;
        kept.isStopped &&= jobs.length > 0;
        for (const { key } of jobs) {
          kept.transcript.push({ type: "call", outcome: { key } });
        }
      });
    }
    if (status === "failed" || isCutShort) {
      await this.#settle();
      throw new ClientError(isCutShort ? "truncated" : "model", error as string);
    }
  }

  /** Gives each pending call its one result. Reads run together; anything else runs alone. */
  async #settle(): Promise<void> {
    const { pending, format } = this.#read();
    if (!pending || !format) {
      return;
    }
    const signal = pending.isStopped ? AbortSignal.abort() : this.#audience.signal;
    const reads: Promise<void>[] = [];
    const finishReads = () => Promise.allSettled(reads).then(() => Promise.all(reads));

    for (const job of pending.jobs.filter(({ outcome }) => !outcome)) {
      const { effect, tool } = job.verdict;
      if (job.isRefused || (effect === "read" && this.#link.tool(tool)?.confirm === "none")) {
        reads.push(this.#perform(job, signal));
      } else {
        await finishReads();
        await this.#perform(job, signal);
      }
    }
    await finishReads();

    const answers = pending.jobs.map((call) => ({ call, outcome: call.outcome }) as Answer);
    const results = await this.#link.session.gate.results(format, answers);
    this.#edit((state) => {
      state.history.push(...results);
      state.pending = undefined;
      state.isOwed = true;
    });
  }

  async #perform(job: TurnJob, signal: AbortSignal): Promise<void> {
    const { emit: tell, caughtUp } = this.#audience;
    const runner = this.#runner;
    const { key, strict } = job;
    if (!job.isSent && !job.isRefused) {
      job.verdict = await runner.checker.check(job, { strict });
    }
    tell({ type: "verdict", key, verdict: toVerdict(job.verdict) });
    await caughtUp();

    const store = (state: State) => {
      const jobs = state.pending?.jobs ?? [];
      jobs[jobs.findIndex((kept) => kept.key === key)] = job;
    };
    // The endpoint answers a repeated write under the key of its original.
    const emit = (event: ChatEvent, change?: (state: State) => void) => {
      if (event.type !== "outcome") {
        return tell(event);
      }
      const outcome: Outcome = { ...event.outcome, key };
      this.#edit((state) => {
        show(state, outcome);
        change?.(state);
      });
      tell({ type: "outcome", outcome });
    };

    const outcome = await runner.run(job, { signal, emit, save: () => this.#edit(store) });
    emit({ type: "outcome", outcome }, (state) => {
      if (!hasEnded(outcome)) {
        const isRepeat = state.waiting.some((other) => other.key === outcome.key);
        state.waiting.push({ ...job, isRepeat });
      }
      job.outcome = outcome;
      store(state);
    });
    hasEnded(outcome) ? runner.record(job, outcome) : this.#conversation.followWaiting();
  }
}
