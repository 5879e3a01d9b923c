// Drives a client for the hook: one reply at a time, with each event published as a new state.
import { createClient } from "../../client/client.js";
import type { ChatEvent, Client, ClientOptions, StopOptions } from "../../client/types.js";
import { createQueue, ignore } from "../../client/waiting.js";
import { expect } from "../../core/options.js";
import { askOnCard } from "./card.js";
import { EMPTY_LOG, logOf, withEvent, withMessage } from "./log.js";
import type { ChatActions, ChatState } from "./types.js";

type Begin = (client: Client, options: StopOptions) => AsyncIterable<ChatEvent>;

export const FIRST_STATE: ChatState = {
  ...EMPTY_LOG,
  card: undefined,
  isKept: false,
  isOpen: false,
  isHeld: false,
  status: "connecting",
  error: undefined,
};

async function storedIn(client: Client) {
  return { ...logOf(await client.transcript()), ...client.standing() };
}

/** Making one has no effect: React may do so on a server, or twice. */
export class Chat {
  state = FIRST_STATE;
  readonly #options: () => ClientOptions;
  readonly #listeners = new Set<() => void>();
  readonly #inOrder = createQueue();
  #client: Promise<Client> | undefined;
  #isGone = false;
  /** Aborted to interrupt the reply that is running and those that wait. */
  #interruption = new AbortController();
  /** A message that failed before the client had kept it. */
  #unsent: string | undefined;
  /** The message of the running reply, until that has begun. */
  #sending: string | undefined;

  constructor(options: () => ClientOptions) {
    this.#options = options;
  }

  /** The client lives while somebody listens. */
  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    this.#isGone = false;
    if (!this.#client) {
      this.#resume();
    }
    return () => {
      this.#listeners.delete(listener);
      // React's StrictMode unsubscribes and subscribes again at once, so closing waits for that.
      queueMicrotask(() => this.#listeners.size > 0 || this.#close());
    };
  };

  readonly actions: ChatActions = {
    send: async (text) => {
      expect(typeof text === "string" && text.trim(), "the visitor's message, as text");
      this.actions.stop();
      await this.#play((client, options) => client.chat(text, options), text);
    },
    stop: () => {
      this.#interruption.abort();
      this.#interruption = new AbortController();
    },
    retry: () =>
      this.#unsent === undefined
        ? this.#play((client, options) => client.retry(options))
        : this.actions.send(this.#unsent),
    reset: () => {
      this.actions.stop();
      return this.#work(async (client) => {
        await client.reset();
        this.#unsent = undefined;
        this.#set({ ...(await storedIn(client)), status: "ready", error: undefined });
      });
    },
  };

  /** Asks again who the visitor is. A reply that an expired token broke off goes on. */
  async refresh(): Promise<void> {
    const client = await this.#client?.catch(ignore);
    await client?.refresh().catch(ignore);
    if (Object(this.state.error).code === "identity") {
      await this.actions.retry();
    }
  }

  #set(change: Partial<ChatState>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.#listeners) {
      listener();
    }
  }

  /** As for a reload, a waiting card stays stored for the next client. */
  #close(): void {
    this.#isGone = true;
    this.#client?.then((client) => client.close(), ignore);
    this.#client = undefined;
  }

  async #open(): Promise<Client> {
    const options = this.#options();
    const client = await createClient({
      ...options,
      confirm:
        options.confirm ??
        ((request) =>
          askOnCard(request, (card) => this.#set({ card, status: card ? "waiting" : "replying" }))),
    });
    client.subscribe((event) => {
      if (event.type === "changed") {
        this.#redraw(client).catch(ignore);
      } else {
        this.#set({ ...withEvent(this.state, event), ...client.standing() });
        if (event.type === "outcome") {
          this.#resume();
        }
      }
    });
    this.#set(await storedIn(client));
    return client;
  }

  /** A message that is on its way stays in view. */
  async #redraw(client: Client): Promise<void> {
    const log = await storedIn(client);
    const text = this.#sending;
    const isMissing = text !== undefined && log.messages.at(-1)?.text !== text;
    this.#set(isMissing ? { ...log, ...withMessage(log, "user", text) } : log);
  }

  #work(task: (client: Client) => Promise<void>): Promise<void> {
    return this.#inOrder(async () => {
      if (this.#isGone) {
        return;
      }
      this.#client ??= this.#open();
      const opening = this.#client;
      try {
        const client = await opening.catch((error) => {
          this.#client = undefined;
          throw error;
        });
        await task(client);
      } catch (error) {
        if (Object(error).code !== "closed") {
          this.#set({ status: "error", error: error as Error });
        }
      }
    });
  }

  /** Takes up what is pending. Nobody asked for it, so another tab doing so instead is no error. */
  #resume(): Promise<void> {
    return this.#play(async function* (client, options) {
      for await (const event of client.resume(options)) {
        if (event.type !== "error" || event.error.code !== "other_tab") {
          yield event;
        }
      }
    });
  }

  #play(begin: Begin, text?: string): Promise<void> {
    const { signal } = this.#interruption;
    this.#unsent = text ?? this.#unsent;
    return this.#work(async (client) => {
      const sent = () => this.state.messages.filter(({ role }) => role === "user").length;
      const before = sent();
      const log = text === undefined ? {} : withMessage(this.state, "user", text);
      const isEmpty = text === undefined && before === 0;
      this.#set({ ...log, status: isEmpty ? "ready" : "replying", error: undefined });
      this.#sending = text;

      let last: ChatEvent | undefined;
      let continues = false;
      for await (last of begin(client, { signal })) {
        this.#sending = undefined;
        this.#set(withEvent(this.state, last, continues));
        continues ||= last.type === "text";
      }

      const error = last?.type === "error" ? last.error : undefined;
      this.#set(await storedIn(client));
      // After a session has ended, whoever is here now may not be the one who wrote the message.
      if (text === this.#unsent && (!error || sent() > before || error.code === "session_ended")) {
        this.#unsent = undefined;
      }
      if (error) {
        throw error;
      }
      this.#set({ status: signal.aborted ? "stopped" : "ready" });
    });
  }
}
