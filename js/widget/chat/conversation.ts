// Drives a client for the panel: one reply at a time, each of its events drawn as it comes.
import type { ClientError } from "../../client/errors.js";
import type {
  ChatEvent,
  Client,
  ClientEvent,
  ClientOptions,
  TranscriptEntry,
} from "../../client/types.js";
import type { ResolvedTool } from "../../core/manifest.js";
import type { Labels } from "../../wording/tool.js";
import type { CardAnswer, CardRequest } from "../form/request.js";
import { languageOf } from "../language.js";
import { alertFor } from "./alerts.js";
import { Log, stateOf } from "./log.js";
import type { Panel } from "./panel.js";
import { writeFlag } from "./storage.js";

/** What a conversation reads of <callgate-chat>. */
export interface ChatElement extends HTMLElement {
  options: Partial<ClientOptions> | undefined;
  client: Client | undefined;
  handlers: ClientOptions["handlers"];
  labels: Labels | undefined;
  confirm(request: CardRequest): Promise<CardAnswer>;
}

export interface Host {
  chat: ChatElement;
  panel: Panel;
  /** Aborted when the element leaves the page. */
  signal: AbortSignal;
  emit(name: string, detail: unknown): void;
  /** Something arrived that the visitor would want to see. */
  onNews(): void;
}

export class Conversation {
  readonly #client: Client;
  readonly #host: Host;
  readonly #log: Log;
  #tools: readonly ResolvedTool[] = [];
  /** Replies run one after another, in this chain. */
  #work: Promise<void> = Promise.resolve();
  /** Aborted to interrupt the reply that is running and those that wait. */
  #interruption = new AbortController();
  #isBusy = false;
  #cards = 0;
  /** The transcript has changed since it was drawn. */
  #isStale = false;
  /** The alert says no more than that another tab is showing a card. */
  #isCardElsewhere = false;

  constructor(client: Client, host: Host) {
    this.#client = client;
    this.#host = host;
    this.#log = new Log(host.panel.log, {
      language: () => languageOf(host.chat),
      labels: () => host.chat.labels,
      tool: (name) => this.#tool(name),
    });
  }

  get isBusy(): boolean {
    return this.#isBusy;
  }

  get awaitsOutcome(): boolean {
    return this.#log.awaitsOutcome;
  }

  /** Draws what the client kept, and takes up whatever it left pending. */
  async restore(): Promise<void> {
    const { panel, signal } = this.#host;
    await this.#redraw();
    panel.setAlert(undefined);

    const unsubscribe = this.#client.subscribe((event) => {
      if (event.type === "changed") {
        this.#isStale = true;
        this.#enqueue(() => this.#catchUp());
      } else {
        this.#draw(event);
        if (event.type === "outcome") {
          this.#resume();
        }
      }
    });
    signal.addEventListener("abort", unsubscribe);
    if (!this.#log.isEmpty) {
      this.#resume();
    }
  }

  /**
   * A message sent past a card declines it, and one sent during a reply cuts the reply short.
   * `node` already shows it.
   */
  send(text: string, node: HTMLElement): Promise<void> {
    this.#interrupt();
    const { panel } = this.#host;
    if (panel.node.matches(".unchecked")) {
      this.recheck();
    }
    const { signal } = this.#interruption;
    return this.#enqueue(async () => {
      this.#log.markSent(node);
      const before = await this.#visitorMessages();
      panel.setStarted(true);
      panel.scrollToEnd();

      const error = await this.#play(this.#client.chat(text, { signal }));
      if (!error) {
        return;
      }
      const after = await this.#visitorMessages();
      const isKept = after.length !== before.length && after.at(-1) === text;
      // After a session has ended, whoever is here now may not be the one who wrote the message.
      if (isKept || error.code === "session_ended") {
        this.#fail(error);
      } else {
        // The client did not keep the message, so it goes back to where the visitor wrote it.
        await this.#redraw();
        panel.composer.restore(text);
        panel.setAlert(alertFor(error, () => panel.composer.submit() || this.#retry()));
      }
    });
  }

  stop(): void {
    const wasWriting = this.#isBusy && this.#cards === 0;
    this.#interrupt();
    if (wasWriting) {
      this.#enqueue(() =>
        this.#host.panel.setAlert({ key: "chat.stopped", retry: () => this.#retry() }),
      );
    }
  }

  reset(): Promise<void> {
    this.#interrupt();
    return this.#enqueue(async () => {
      this.#host.panel.setAlert(undefined);
      await this.#client.reset();
      await this.#redraw();
    });
  }

  async confirm(request: CardRequest): Promise<CardAnswer> {
    const { panel } = this.#host;
    this.#cards++;
    this.#showActivity();
    try {
      return await panel.card.confirm(request);
    } finally {
      this.#cards--;
      this.#showActivity();
    }
  }

  /** Hides the conversation until it is known to be this visitor's: a member may have signed out. */
  async recheck(): Promise<void> {
    const { panel } = this.#host;
    let hasChanged = false;
    const unsubscribe = this.#client.subscribe(({ type }) => {
      hasChanged ||= type === "changed";
    });
    panel.node.classList.add("unchecked");
    try {
      await this.#client.recheck();
      if (hasChanged) {
        await this.#redraw();
      }
      panel.node.classList.remove("unchecked");
    } catch (error) {
      const retry = () => {
        panel.setAlert(undefined);
        this.recheck();
      };
      panel.setAlert(alertFor(error, retry));
    } finally {
      unsubscribe();
    }
  }

  relabel(): void {
    this.#log.relabel();
  }

  #interrupt(): void {
    this.#host.panel.card.decline();
    this.#interruption.abort();
    this.#interruption = new AbortController();
  }

  /** Takes up what is pending. Nobody asked for it, so another tab doing so instead is no error. */
  #resume(): void {
    const { signal } = this.#interruption;
    this.#enqueue(async () => {
      const error = await this.#play(this.#client.resume({ signal }));
      const isElsewhere = error?.code === "other_tab";
      this.#isCardElsewhere = isElsewhere && this.#log.awaitsVisitor;
      if (error && (!isElsewhere || this.#isCardElsewhere)) {
        this.#fail(error);
      }
    });
  }

  async #catchUp(): Promise<void> {
    await this.#redraw();
    if (this.#isCardElsewhere && !this.#log.awaitsVisitor) {
      this.#isCardElsewhere = false;
      this.#host.panel.setAlert(undefined);
    } else if (!this.#isCardElsewhere && this.#log.awaitsVisitor) {
      // Another tab has put up a card. This says so, and offers to take it up.
      this.#resume();
    }
  }

  #retry(): void {
    const { signal } = this.#interruption;
    this.#enqueue(async () => {
      const error = await this.#play(this.#client.retry({ signal }));
      if (error) {
        this.#fail(error);
      }
    });
  }

  #enqueue(task: () => void | Promise<void>): Promise<void> {
    this.#work = this.#work.then(task).catch((error) => this.#fail(error));
    return this.#work;
  }

  /** Draws one reply, and answers the error that ended it, if one did. */
  async #play(events: AsyncIterable<ChatEvent>): Promise<ClientError | undefined> {
    this.#host.panel.setAlert(undefined);
    this.#isCardElsewhere = false;
    this.#isBusy = true;
    this.#showActivity();
    try {
      let error: ClientError | undefined;
      let isFirst = true;
      for await (const event of events) {
        // A reply that is written again replaces its fragment from its first word.
        if (isFirst && this.#isStale) {
          await this.#redraw();
        }
        isFirst = false;
        this.#draw(event);
        error = event.type === "error" ? event.error : undefined;
      }
      return error;
    } finally {
      this.#log.endReply();
      this.#log.dropUnfinished();
      this.#isBusy = false;
      this.#showActivity();
    }
  }

  async #visitorMessages(): Promise<string[]> {
    const entries = await this.#client.transcript();
    return entries.flatMap((entry) => (entry.type === "user" ? entry.text : []));
  }

  #draw(event: ChatEvent | ClientEvent): void {
    this.#host.emit("callgate-event", event);
    switch (event.type) {
      case "text":
        this.#log.streamReply(event.text);
        this.#host.onNews();
        break;
      case "call_start":
        this.#log.setCall(event.key, event.name, "preparing");
        break;
      case "call_run":
        this.#log.setCall(event.key, event.tool, "running");
        break;
      case "outcome":
      case "staff":
        this.#drawEntry(event);
        this.#host.onNews();
        this.#showStanding();
        break;
      case "hold":
        this.#showStanding();
        break;
    }
    this.#showActivity();
  }

  #drawEntry(entry: TranscriptEntry): void {
    if (entry.type === "outcome") {
      const { outcome } = entry;
      this.#log.setCall(outcome.key, outcome.tool, stateOf(outcome, this.#tool(outcome.tool)));
      this.#log.noteSources(outcome);
    } else if (entry.type === "staff") {
      this.#log.addStaff(entry);
    } else if (entry.type === "user") {
      this.#log.addVisitor(entry.text);
    } else {
      this.#log.addReply(entry.text);
    }
  }

  #tool(name: string): ResolvedTool | undefined {
    return this.#tools.find((tool) => tool.name === name);
  }

  #showStanding(): void {
    const { chat, panel } = this.#host;
    const standing = this.#client.standing();
    panel.setStarted(panel.log.hasChildNodes());
    panel.setStanding(standing);
    writeFlag(chat, "awaited", standing.isOpen);
  }

  async #redraw(): Promise<void> {
    this.#isStale = false;
    const [manifest, entries] = await Promise.all([
      this.#client.manifest(),
      this.#client.transcript(),
    ]);
    this.#tools = manifest.tools;
    this.#log.replace(() => {
      for (const entry of entries) {
        this.#drawEntry(entry);
      }
    });
    this.#showStanding();
  }

  #fail(error: unknown): void {
    if (!this.#host.signal.aborted) {
      this.#host.panel.setAlert(alertFor(error, () => this.#retry()));
    }
  }

  #showActivity(): void {
    const isWorking = this.#isBusy && this.#cards === 0;
    this.#host.panel.composer.setBusy(isWorking);
    this.#host.panel.setTyping(isWorking && !this.#log.showsActivity);
  }
}
