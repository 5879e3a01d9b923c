// createClient: puts the session, the calls and the conversation together.
import { expect, refuseUnknownKeys } from "../core/options.js";
import { Answers } from "./answers.js";
import { directCalls } from "./calls/direct.js";
import { CallRunner } from "./calls/runner.js";
import { Conversation } from "./chat/conversation.js";
import { type EventSink, eventsOf } from "./chat/events.js";
import { ChatLoop } from "./chat/loop.js";
import { loadOwnModel } from "./chat/model.js";
import { StaffChannel } from "./chat/staff.js";
import { type Change, hasWork, retried, visitorWrote } from "./chat/state.js";
import { Connection } from "./connection.js";
import { ClientError } from "./errors.js";
import { BRIEF_WAIT_MS, RECHECK_MS } from "./limits.js";
import { checkOptions } from "./options.js";
import type { Client, ClientOptions, StopOptions, TranscriptEntry } from "./types.js";
import { createQueue, ignore, onAbort, untilAborted, within } from "./waiting.js";

function signalOf(options: StopOptions = {}): AbortSignal | undefined {
  refuseUnknownKeys("the options", options, ["signal"]);
  return options.signal;
}

/** Calls `poll` when the page becomes visible, and every `RECHECK_MS` while it is. */
function pollWhileVisible(closing: AbortSignal, poll: () => unknown): void {
  if (typeof document === "object") {
    const pollIfVisible = () => document.hidden || poll();
    const timer = setInterval(pollIfVisible, RECHECK_MS);
    document.addEventListener("visibilitychange", pollIfVisible, { signal: closing });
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
  const confirm: ClientOptions["confirm"] = (card) => answers.ask(card);
  const connection = new Connection({ ...options, confirm }, closing.signal);
  const answers: Answers = new Answers(connection, options.confirm);
  let runner: CallRunner;
  try {
    await connection.refresh();
    runner = new CallRunner(connection);
    // These are fetched now, so that they work in an outage or after a deploy has renamed files.
    const hasHandlers = Object.keys(options.handlers ?? {}).length > 0;
    await Promise.all([hasHandlers && runner.loadPageExecutor(), options.model && loadOwnModel()]);
  } catch (error) {
    close();
    throw error;
  }

  const { storage } = connection;
  const conversation = new Conversation(connection, runner);
  const run = directCalls(connection, runner);
  const replies = createQueue();
  const stops = new Set<AbortController>();
  const staff = new StaffChannel(connection, conversation, runner.notes);
  connection.onChange = () => {
    conversation.followWaiting();
    staff.follow();
  };
  connection.onChange();
  // A site may sign its member out without telling the chat.
  pollWhileVisible(
    closing.signal,
    () => conversation.read().transcript[0] && connection.recheck().catch(ignore),
  );

  const edit = (change: Change) => conversation.edit(connection.session.token, change);
  const reply = (reader: EventSink) =>
    new ChatLoop({ connection, runner, conversation, answers, staff }, reader).run();

  function stopReplies(): void {
    for (const stop of stops) {
      stop.abort();
    }
  }

  /** Queues `work` behind any other reply, and gives its events. `interrupts` stops those first. */
  function enqueue(
    given: StopOptions | undefined,
    work: (reader: EventSink) => Promise<void>,
    interrupts = false,
  ) {
    return eventsOf([signalOf(given), closing.signal], async (reader, stop) => {
      if (interrupts) {
        stopReplies();
      }
      stops.add(stop);
      await replies(() => work(reader)).finally(() => {
        stops.delete(stop);
        // The endpoint has seen the replies that it relayed, but not those of the page's `model`.
        return Promise.all([
          runner.reports.flush(),
          options.model && within(BRIEF_WAIT_MS, staff.sync().catch(ignore)),
        ]);
      });
    });
  }

  function send(text: string, reader: EventSink): Promise<void> {
    return storage.lock(async () => {
      // A message starts from the session, the manifest and the waiting calls as they are now.
      const caughtUp = connection
        .refresh()
        .then(() => Promise.all([conversation.catchUp(), staff.catchUp()]));
      const failure = await untilAborted(reader.signal, caughtUp).then(ignore, (error) => ({
        error,
      }));
      edit(visitorWrote(text));
      if (failure) {
        throw failure.error;
      }
      await reply(reader);
    });
  }

  /** Sends a message to the person who has the conversation, and leaves the open card as it is. */
  async function answerStaff(text: string): Promise<void> {
    await storage.whileLocked(() => edit(visitorWrote(text, true)));
    // If this fails, the next poll sends it.
    await staff.catchUp();
  }

  function retry(reader: EventSink): Promise<void> {
    return storage.lock(() => {
      edit(retried);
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
      return answers.open > 0 && staff.standing().isHeld
        ? eventsOf([signalOf(given)], () => answerStaff(text))
        : enqueue(given, (reader) => send(text, reader), true);
    },

    resume: (given) =>
      enqueue(given, async (reader) => {
        if (hasWork(connection.session, conversation.read())) {
          await storage.lock(() => reply(reader));
        }
      }),

    retry: (given) => enqueue(given, retry),

    subscribe: (listener) => connection.subscribe(listener),

    transcript: async () =>
      conversation.read().transcript.filter(({ type }) => type !== "call") as TranscriptEntry[],

    notes: () => runner.notes.read(),

    unsent(given) {
      // An anonymous visitor's text has no owner, so it outlasts their session.
      const { session, http } = connection;
      const owner = session.secret || !http ? session.token : undefined;
      const text = given ?? storage.read("unsent", owner) ?? storage.read<string>("unsent") ?? "";
      // Writing it back seals it after a sign-in, and erases another person's.
      if (!closing.signal.aborted) {
        storage.write("unsent", text || undefined, text ? owner : undefined);
      }
      return text;
    },

    standing: () => staff.standing(),

    manifest: async () => connection.session.manifest,

    tools: async () => connection.session.gate.offers(connection.session.manifest.defaultAudience),

    refresh: () => connection.refresh(),

    recheck: () => connection.recheck(),

    reset() {
      stopReplies();
      return replies(() => storage.lock(() => conversation.reset()));
    },

    signOut() {
      stopReplies();
      return replies(() => connection.signOut());
    },

    async close() {
      await runner.reports.flush();
      close();
    },
  };
}
