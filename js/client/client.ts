// createClient: puts the session, the calls and the conversation together.
import { expect, refuseUnknownKeys } from "../core/options.js";
import { Answers } from "./answers.js";
import { directCalls } from "./calls/direct.js";
import { Runner } from "./calls/runner.js";
import { Conversation, hasWork, type State } from "./chat/conversation.js";
import { eventsOf, type Reader } from "./chat/events.js";
import { Reply } from "./chat/reply.js";
import { StaffLine } from "./chat/staff.js";
import { ClientError } from "./errors.js";
import { COURTESY_MS, RECHECK_MS } from "./limits.js";
import { Link } from "./link.js";
import { checkOptions } from "./options.js";
import type { Client, ClientOptions, StopOptions, TranscriptEntry } from "./types.js";
import { createQueue, ignore, onAbort, untilAborted, within } from "./waiting.js";

function signalOf(options: StopOptions = {}): AbortSignal | undefined {
  refuseUnknownKeys("the options", options, ["signal"]);
  return options.signal;
}

/** Calls `look` when the page comes into view, and now and then while it is. */
function whileSeen(closing: AbortSignal, look: () => unknown): void {
  if (typeof document === "object") {
    const lookIfSeen = () => document.hidden || look();
    const timer = setInterval(lookIfSeen, RECHECK_MS);
    document.addEventListener("visibilitychange", lookIfSeen, { signal: closing });
    onAbort(closing, () => clearInterval(timer));
  }
}

/**
 * A client for an endpoint or, given a manifest instead, one that runs every tool in the page.
 * Rejects with a `ClientError`, `ManifestError` or `LoadError`.
 *
 * @example
 * const client = await createClient({ endpoint: "/api/assistant", confirm: showCard });
 * for await (const event of client.chat("Will it rain in Lyon?")) draw(event);
 */
export async function createClient(options: ClientOptions): Promise<Client> {
  checkOptions(options);
  const closing = new AbortController();
  const close = () => closing.abort(new ClientError("closed", "The client has been closed."));
  const link = new Link({ ...options, confirm: (card) => answers.ask(card) }, closing.signal);
  const answers: Answers = new Answers(link, options.confirm);
  try {
    await link.refresh();
  } catch (error) {
    close();
    throw error;
  }

  const { store } = link;
  const runner = new Runner(link);
  const conversation = new Conversation(link, runner);
  const run = directCalls(link, runner);
  const replies = createQueue();
  const stops = new Set<AbortController>();
  const staff = new StaffLine(link, conversation);
  link.onChange = () => {
    conversation.followWaiting();
    staff.follow();
  };
  link.onChange();
  // A site need not say that its member has signed out.
  whileSeen(
    closing.signal,
    () => conversation.read().transcript[0] && link.recheck().catch(ignore),
  );

  const edit = (change: (state: State) => void) => conversation.edit(link.session.token, change);
  const reply = (reader: Reader) =>
    new Reply({ link, runner, conversation, answers, staff }, reader).run();

  function stopReplies(): void {
    for (const stop of stops) {
      stop.abort();
    }
  }

  function drive(
    given: StopOptions | undefined,
    work: (reader: Reader) => Promise<void>,
    interrupts = false,
  ) {
    return eventsOf([signalOf(given), closing.signal], async (reader, stop) => {
      if (interrupts) {
        stopReplies();
      }
      stops.add(stop);
      await replies(() => work(reader)).finally(() => {
        stops.delete(stop);
        // The relay keeps its own replies. Those of the page's model must be told.
        return Promise.all([
          runner.reports.flush(),
          options.model && within(COURTESY_MS, staff.exchange().catch(ignore)),
        ]);
      });
    });
  }

  function send(text: string, reader: Reader): Promise<void> {
    return store.lock(async () => {
      // A message starts from the session, the manifest and the waiting calls as they are now.
      const caughtUp = link
        .refresh()
        .then(() => Promise.all([conversation.catchUp(), staff.catchUp()]));
      const failure = await untilAborted(reader.signal, caughtUp).then(ignore, (error) => ({
        error,
      }));
      edit((state) => {
        state.transcript.push({ type: "user", text });
        state.inbox.push({ text });
        state.pending &&= { ...state.pending, isStopped: true };
        Object.assign(state, { turns: 0, isStopped: false, retryFrom: undefined });
        Object.assign(state, { hasFragment: false, declined: [] });
      });
      if (failure) {
        throw failure.error;
      }
      await reply(reader);
    });
  }

  function retry(reader: Reader): Promise<void> {
    return store.lock(() => {
      edit((state) => {
        state.isStopped = false;
        if (state.retryFrom !== undefined) {
          state.history.length = state.retryFrom;
          Object.assign(state, { turns: 0, isOwed: true, retryFrom: undefined });
        }
      });
      return reply(reader);
    });
  }

  return {
    async check(call, given = {}) {
      refuseUnknownKeys("the options", given, ["stage"]);
      return runner.checker.check(call, given);
    },

    async run(call, given) {
      const outcome = await run(call, signalOf(given) ?? new AbortController().signal);
      answers.forget(outcome.key);
      staff.note(outcome);
      return outcome;
    },

    chat(text, given) {
      expect(typeof text === "string" && text.trim(), "the visitor's message, as text");
      return drive(given, (reader) => send(text, reader), true);
    },

    resume: (given) =>
      drive(given, async (reader) => {
        if (hasWork(link, conversation.read())) {
          await store.lock(() => reply(reader));
        }
      }),

    retry: (given) => drive(given, retry),

    subscribe: (listener) => link.subscribe(listener),

    transcript: async () =>
      conversation.read().transcript.filter(({ type }) => type !== "call") as TranscriptEntry[],

    standing: () => staff.standing(),

    manifest: async () => link.session.manifest,

    tools: async () => link.session.gate.offers(link.session.manifest.defaultAudience),

    refresh: () => link.refresh(),

    recheck: () => link.recheck(),

    reset() {
      stopReplies();
      return replies(() => store.lock(() => conversation.reset()));
    },

    async close() {
      await runner.reports.flush();
      close();
    },
  };
}
