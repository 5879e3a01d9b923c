// createClient: puts the session, the calls and the conversation together.
import { expect, refuseUnknownKeys } from "../core/options.js";
import { Answers } from "./answers.js";
import { directCalls } from "./calls/direct.js";
import { CallRunner } from "./calls/runner.js";
import { Conversation } from "./chat/conversation.js";
import { type EventSink, eventsOf } from "./chat/events.js";
import { ChatLoop } from "./chat/loop.js";
import { StaffLine } from "./chat/staff.js";
import { type Change, hasWork, retried, visitorWrote } from "./chat/state.js";
import { ClientError } from "./errors.js";
import { BRIEF_WAIT_MS, RECHECK_MS } from "./limits.js";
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

  const { storage } = link;
  const runner = new CallRunner(link);
  const conversation = new Conversation(link, runner);
  const run = directCalls(link, runner);
  const replies = createQueue();
  const stops = new Set<AbortController>();
  const staff = new StaffLine(link, conversation, runner.notes);
  link.onChange = () => {
    conversation.followWaiting();
    staff.follow();
  };
  link.onChange();
  // A site may sign its member out without telling the chat.
  whileSeen(
    closing.signal,
    () => conversation.read().transcript[0] && link.recheck().catch(ignore),
  );

  const edit = (change: Change) => conversation.edit(link.session.token, change);
  const reply = (reader: EventSink) =>
    new ChatLoop({ link, runner, conversation, answers, staff }, reader).run();

  function stopReplies(): void {
    for (const stop of stops) {
      stop.abort();
    }
  }

  function drive(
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
        // The relay keeps its own replies, but those of the page's `model` must be sent.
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
      const caughtUp = link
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
        : drive(given, (reader) => send(text, reader), true);
    },

    resume: (given) =>
      drive(given, async (reader) => {
        if (hasWork(link.session, conversation.read())) {
          await storage.lock(() => reply(reader));
        }
      }),

    retry: (given) => drive(given, retry),

    subscribe: (listener) => link.subscribe(listener),

    transcript: async () =>
      conversation.read().transcript.filter(({ type }) => type !== "call") as TranscriptEntry[],

    notes: () => runner.notes.read(),

    unsent(given) {
      // An anonymous visitor's text has no owner, so it outlasts their session.
      const owner = link.session.secret || !link.http ? link.session.token : undefined;
      const text = given ?? storage.read("unsent", owner) ?? storage.read<string>("unsent") ?? "";
      // Writing it back seals it after a sign-in, and erases another person's.
      if (!closing.signal.aborted) {
        storage.write("unsent", text || undefined, text ? owner : undefined);
      }
      return text;
    },

    standing: () => staff.standing(),

    manifest: async () => link.session.manifest,

    tools: async () => link.session.gate.offers(link.session.manifest.defaultAudience),

    refresh: () => link.refresh(),

    recheck: () => link.recheck(),

    reset() {
      stopReplies();
      return replies(() => storage.lock(() => conversation.reset()));
    },

    signOut() {
      stopReplies();
      return replies(() => link.signOut());
    },

    async close() {
      await runner.reports.flush();
      close();
    },
  };
}
