// A whole chat as one snapshot. It drives a client, one reply at a time, and decides everything that
// the visitor sees. The widget and the React hook only draw the snapshot, and call its methods.
import type { ResolvedManifest } from "../../core/manifest.js";
import { expect } from "../../core/options.js";
import type { TrustedLinks } from "../addresses.js";
import { hasCode } from "../errors.js";
import type { ChatEvent, Client, ClientEvent, Notes, Standing } from "../types.js";
import { createQueue, ignore } from "../waiting.js";
import { type CardAnswer, CardStore, type Question } from "./card.js";
import { type Entry, entriesOf } from "./entries.js";
import { type Log, type Logged, withEvent } from "./log.js";
import { Observable } from "./observable.js";

export interface ChatSnapshot extends Standing {
  entries: readonly Entry[];
  card: CardStore | undefined;
  /** `waiting` is for the visitor's answer to the card. */
  status: "connecting" | "ready" | "replying" | "waiting" | "stopped" | "error";
  /** A `ClientError`, `LoadError` or `ManifestError`. Its message is not meant for the visitor. */
  error: Error | undefined;
  /** What the visitor is writing. A message that could not be sent comes back to it. */
  draft: string;
  /** The conversation must not be shown until it is known to be this visitor's. */
  isHidden: boolean;
  /** The visitor has verified an email address, and can sign out. */
  isGuest: boolean;
  links: TrustedLinks;
}

export interface ChatStoreOptions {
  /** Makes the client, with this as its `confirm` callback. After a failure it is called again. */
  connect(confirm: (request: Question) => Promise<CardAnswer>): Client | Promise<Client>;
  /** The client is the page's own, and is left open when the store closes. */
  isBorrowed?: boolean;
  onReady?(client: Client): void;
  onEvent?(event: ChatEvent | ClientEvent): void;
}

export const FIRST_SNAPSHOT: ChatSnapshot = {
  entries: [],
  card: undefined,
  status: "connecting",
  error: undefined,
  draft: "",
  isHidden: false,
  isGuest: false,
  links: { origins: [], addresses: [] },
  isKept: false,
  isOpen: false,
  isHeld: false,
};

/** The abort reason when the visitor presses Stop. A new message aborts with none. */
const STOPPED = new Error("The visitor stopped the reply.");

const countSent = (log: Log) => log.filter(({ type }) => type === "user").length;

/** Making one has no effect. It connects at the first call of `resume` or `send`. */
export class ChatStore extends Observable<ChatSnapshot> {
  readonly #options: ChatStoreOptions;
  readonly #inOrder = createQueue();
  readonly #closing = new AbortController();
  #client: Client | undefined;
  #manifest: ResolvedManifest | undefined;
  #notes: Notes = { calls: {}, handedBack: [] };
  #log: Log = [];
  /** The visitor's messages that wait their turn. */
  readonly #outbox = new Set<Logged>();
  /** Only the first is shown. */
  readonly #cards = new Set<CardStore>();
  #activity: "connecting" | "ready" | "replying" | "stopped" = "connecting";
  #error: Error | undefined;
  /** Aborted to interrupt the reply that is running and those that wait. */
  #interruption = new AbortController();
  /** The stored transcript has changed since it was read. */
  #isStale = false;
  /** The draft is a message that could not be sent, so `retry` sends it. */
  #isReturned = false;

  constructor(options: ChatStoreOptions) {
    super(FIRST_SNAPSHOT);
    this.#options = options;
  }

  /** Goes on with what is pending, such as a card from before a reload. */
  resume(): Promise<void> {
    const { signal } = this.#interruption;
    return this.#work(async (client) => {
      try {
        await (this.#log.length > 0 && this.#play(client, client.resume({ signal }), signal));
      } catch (error) {
        // The visitor did not ask for this, so another tab's lock is shown only if a card waits.
        if (!hasCode(error, "other_tab") || this.#awaitsVisitor()) {
          throw error;
        }
      }
    });
  }

  /** Resolves when the reply has ended. It cuts a reply short, and declines a card. */
  async send(text: string): Promise<void> {
    expect(typeof text === "string" && text.trim(), "the visitor's message, as text");
    const { card, isHeld, isHidden } = this.snapshot;
    if (card && isHeld && this.#client) {
      return this.#answerStaff(this.#client, text);
    }
    this.#interrupt();
    if (isHidden) {
      this.recheck();
    }
    const { signal } = this.#interruption;
    const message = { type: "user", text, isUnsent: true } as const;
    let isKept = false;
    this.#outbox.add(message);
    this.#isReturned = false;
    this.#publish();
    await this.#work(async (client) => {
      const before = countSent(await client.transcript());
      try {
        await this.#play(client, client.chat(text, { signal }), signal, message);
        isKept = true;
      } catch (error) {
        const last = this.#log.findLast(({ type }) => type === "user");
        // After a session has ended, whoever is here now may not be the one who wrote the message.
        isKept =
          (countSent(this.#log) !== before && Object(last).text === text) ||
          hasCode(error, "session_ended");
        throw error;
      }
    });
    if (!isKept) {
      this.#outbox.delete(message);
      // The text returns to the draft: after another that was returned, but before new typing.
      const texts = [text, this.snapshot.draft].filter(Boolean);
      this.setDraft((this.#isReturned ? texts.reverse() : texts).join("\n"));
      this.#isReturned = true;
      this.#publish();
    }
  }

  /** Interrupts the reply, and declines a card. */
  stop(): void {
    this.#interrupt(STOPPED);
  }

  /** Goes on after an error or a stop. */
  async retry(): Promise<void> {
    const { draft, isHidden } = this.snapshot;
    const { signal } = this.#interruption;
    if (this.#isReturned && draft.trim()) {
      this.setDraft("");
      await this.send(draft.trim());
    } else if (isHidden) {
      this.#error = undefined;
      await this.recheck();
    } else {
      await this.#work((client) => this.#play(client, client.retry({ signal }), signal));
    }
  }

  /** Forgets the conversation. */
  reset(): Promise<void> {
    return this.#startAfresh((client) => client.reset());
  }

  /** Ends a guest's session, and with it the conversation. */
  signOut(): Promise<void> {
    return this.#startAfresh((client) => client.signOut());
  }

  #startAfresh(forget: (client: Client) => Promise<void>): Promise<void> {
    this.#interrupt();
    return this.#work(async (client) => {
      await forget(client);
      await this.#load(client);
      this.#activity = "ready";
      this.#error = undefined;
      this.#isReturned = false;
    });
  }

  setDraft(draft: string): void {
    this.#client?.unsent(draft);
    this.set({ draft });
  }

  /** Shows a card, after any that is already open. */
  ask(request: Question): Promise<CardAnswer> {
    const card = new CardStore(request);
    this.#cards.add(card);
    this.#publish();
    return card.answer.finally(() => {
      this.#cards.delete(card);
      this.#publish();
    });
  }

  /** Hides the conversation while it asks whether its member has signed out. */
  async recheck(): Promise<void> {
    const client = this.#client;
    if (client) {
      this.set({ isHidden: true });
      try {
        await client.recheck();
        await (this.#isStale && this.#load(client));
        this.#publish({ isHidden: false });
      } catch (error) {
        this.#fail(error);
      }
    }
  }

  /** Asks again who the visitor is. A reply that an expired token broke off goes on. */
  async refresh(): Promise<void> {
    await Promise.all([this.recheck(), this.#client?.refresh().catch(ignore)]);
    if (hasCode(this.#error, "identity")) {
      await this.retry();
    }
  }

  /** Closes the client. An open card stays stored for the next one, as after a reload. */
  close(): void {
    this.#closing.abort();
    if (this.#options.isBorrowed) {
      this.#declineCards();
    } else {
      this.#client?.close();
    }
  }

  #declineCards(): void {
    for (const card of this.#cards) {
      card.decline();
    }
  }

  #interrupt(reason?: unknown): void {
    this.#declineCards();
    this.#interruption.abort(reason);
    this.#interruption = new AbortController();
  }

  /** Runs `task` after those before it, connecting first if need be. It never rejects. */
  #work(task: (client: Client) => Promise<unknown>): Promise<void> {
    return this.#inOrder(async () => {
      try {
        this.#closing.signal.throwIfAborted();
        await task(this.#client ?? (await this.#connect()));
        this.#publish();
      } catch (error) {
        this.#fail(error);
      }
    });
  }

  async #connect(): Promise<Client> {
    const { signal } = this.#closing;
    this.#error = undefined;
    this.#publish();
    const client = await this.#options.connect((request) => this.ask(request));
    this.#client = client;
    if (signal.aborted) {
      this.close();
      throw signal.reason;
    }
    if (this.snapshot.draft) {
      client.unsent(this.snapshot.draft);
    }
    signal.addEventListener(
      "abort",
      client.subscribe((event) => this.#onClientEvent(client, event)),
    );
    await this.#load(client);
    this.#publish();
    this.#activity = "ready";
    this.#options.onReady?.(client);
    return client;
  }

  #onClientEvent(client: Client, event: ClientEvent): void {
    if (event.type !== "changed") {
      this.#apply(client, event);
      if (event.type === "outcome" || (event.type === "hold" && !event.isHeld)) {
        this.resume();
      }
      return;
    }
    this.#isStale = true;
    this.set({ draft: client.unsent() });
    this.#work(async () => {
      await this.#load(client);
      const isElsewhere = hasCode(this.#error, "other_tab");
      if (isElsewhere && !this.#awaitsVisitor() && !this.#isReturned) {
        this.#error = undefined;
      } else if (!isElsewhere && this.#awaitsVisitor()) {
        // Another tab shows a card. Resuming fails with `other_tab`, which offers "Try again".
        this.resume();
      }
    });
  }

  /** Shows one reply as it comes, and throws the error that ended it. `message` is what began it. */
  async #play(
    client: Client,
    events: AsyncIterable<ChatEvent>,
    signal: AbortSignal,
    message?: Logged,
  ) {
    this.#activity = "replying";
    this.#error = undefined;
    this.#publish();
    let last: ChatEvent | undefined;
    try {
      for await (const event of events) {
        // By its first event the client has stored the message, and dropped a reply that broke off.
        if (!last && (message || this.#isStale)) {
          await this.#load(client);
          this.#outbox.delete(message as Logged);
          this.#publish();
        }
        last = event;
        this.#apply(client, event);
      }
    } finally {
      await this.#load(client);
      // The reply may have thrown before its first event.
      this.#outbox.delete(message as Logged);
      this.#activity = signal.reason === STOPPED ? "stopped" : "ready";
    }
    if (last?.type === "error") {
      throw last.error;
    }
  }

  /** The open card belongs to a reply that is under way, so this cannot wait its turn. */
  async #answerStaff(client: Client, text: string): Promise<void> {
    this.#log = [...this.#log, { type: "user", text }];
    this.#publish();
    for await (const event of client.chat(text)) {
      if (event.type === "error") {
        this.#fail(event.error);
      }
    }
  }

  #apply(client: Client, event: ChatEvent | ClientEvent): void {
    const log = withEvent(this.#log, event);
    if (log !== this.#log || event.type === "hold") {
      this.#log = log;
      // Reading these means reading storage, which is too slow to do for each word.
      if (event.type === "text") {
        this.#publish();
      } else {
        this.#notes = client.notes();
        this.#publish(client.standing());
      }
    }
    this.#options.onEvent?.(event);
  }

  /** Reads everything again from the client. The caller publishes it. */
  async #load(client: Client): Promise<void> {
    this.#isStale = false;
    [this.#manifest, this.#log] = await Promise.all([client.manifest(), client.transcript()]);
    this.#notes = client.notes();
    this.snapshot = { ...this.snapshot, ...client.standing(), draft: client.unsent() };
  }

  #awaitsVisitor(): boolean {
    return this.#entries().some((entry) => entry.type === "call" && entry.state === "visitor");
  }

  #entries(): Entry[] {
    return entriesOf([...this.#log, ...this.#outbox], this.#notes, this.#manifest?.tools ?? []);
  }

  #fail(error: unknown): void {
    if (!this.#closing.signal.aborted) {
      this.#error = error as Error;
      this.#publish();
    }
  }

  #publish(change?: Partial<ChatSnapshot>): void {
    const [card] = this.#cards;
    const error = this.#error;
    const addresses = Object.values(this.#notes.calls).flatMap((note) => note?.links ?? []);
    this.set({
      entries: this.#entries(),
      card,
      status: error ? "error" : card ? "waiting" : this.#activity,
      error,
      isGuest: this.#manifest?.defaultAudience === "verified",
      links: { origins: this.#manifest?.links ?? [], addresses },
      ...change,
    });
  }
}
