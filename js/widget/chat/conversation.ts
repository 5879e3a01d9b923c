// Drives a client for the panel: one reply at a time, each of its events drawn as it comes.
import type { ChatEvent, Client } from "../../client/types.js";
import type { ResolvedTool } from "../../core/manifest.js";
import type { Outcome } from "../../core/types.js";
import type { CallgateChat } from "../chat-element.js";
import type { CardAnswer, CardRequest } from "../confirm-element.js";
import { languageOf } from "../languages/language.js";
import { alertFor } from "./alerts.js";
import { Log, stateOf } from "./log.js";
import type { Panel } from "./panel.js";

export interface Host {
  chat: CallgateChat;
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

  constructor(client: Client, host: Host) {
    this.#client = client;
    this.#host = host;
    this.#log = new Log(host.panel.log, {
      language: () => languageOf(host.chat),
      labels: () => host.chat.labels,
      tool: (name) => this.#tools.find((tool) => tool.name === name),
    });
  }

  get isBusy(): boolean {
    return this.#isBusy;
  }

  /** Draws what the client kept, and takes up whatever it left pending. */
  async restore(): Promise<void> {
    const { panel, signal } = this.#host;
    await this.#redraw();
    panel.setAlert(undefined);

    const unsubscribe = this.#client.subscribe((event) => {
      if (event.type === "changed") {
        this.#enqueue(() => this.#redraw());
      } else {
        this.#draw(event);
        this.#resume();
      }
    });
    signal.addEventListener("abort", () => {
      unsubscribe();
      this.#interruption.abort();
    });
    if (!this.#log.isEmpty) {
      this.#resume();
    }
  }

  /** A message sent past a card declines it, and one sent during a reply cuts the reply short. */
  send(text: string): Promise<void> {
    this.#interrupt();
    return this.#reply((signal) => {
      this.#log.addVisitor(text);
      this.#host.panel.setStarted(true);
      this.#host.panel.scrollToEnd();
      return this.#client.chat(text, { signal });
    });
  }

  stop(): void {
    const wasWriting = this.#isBusy && this.#cards === 0;
    this.#interrupt();
    if (wasWriting) {
      this.#enqueue(() =>
        this.#host.panel.setAlert({ key: "chat.stopped", retry: () => this.#resume() }),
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

  relabel(): void {
    this.#log.relabel();
  }

  #interrupt(): void {
    this.#host.panel.card.decline();
    this.#interruption.abort();
    this.#interruption = new AbortController();
  }

  #resume(): Promise<void> {
    return this.#reply((signal) => this.#client.resume({ signal }));
  }

  #enqueue(task: () => void | Promise<void>): Promise<void> {
    this.#work = this.#work.then(task).catch((error) => this.#fail(error));
    return this.#work;
  }

  #reply(start: (signal: AbortSignal) => AsyncIterable<ChatEvent>): Promise<void> {
    const { signal } = this.#interruption;
    return this.#enqueue(async () => {
      this.#host.panel.setAlert(undefined);
      this.#isBusy = true;
      this.#showActivity();
      try {
        for await (const event of start(signal)) {
          this.#draw(event);
        }
      } catch (error) {
        if (!signal.aborted) {
          throw error;
        }
      } finally {
        this.#log.endReply();
        this.#log.dropUnfinished();
        this.#isBusy = false;
        this.#showActivity();
      }
    });
  }

  #draw(event: ChatEvent): void {
    this.#host.emit("callgate-event", event);
    switch (event.type) {
      case "text":
        this.#log.streamReply(event.text);
        this.#host.onNews();
        break;
      case "call_start":
        this.#log.setCall(event.key, event.name, "preparing");
        break;
      case "outcome":
        this.#drawOutcome(event.outcome);
        this.#host.onNews();
        break;
      case "error":
        this.#fail(event.error);
        break;
    }
    this.#showActivity();
  }

  #drawOutcome(outcome: Outcome): void {
    this.#log.setCall(outcome.key, outcome.tool, stateOf(outcome));
  }

  async #redraw(): Promise<void> {
    const [manifest, entries] = await Promise.all([
      this.#client.manifest(),
      this.#client.transcript(),
    ]);
    this.#tools = manifest.tools;
    this.#log.replace(() => {
      for (const entry of entries) {
        if (entry.type === "outcome") {
          this.#drawOutcome(entry.outcome);
        } else if (entry.type === "user") {
          this.#log.addVisitor(entry.text);
        } else {
          this.#log.addReply(entry.text);
        }
      }
    });
    this.#host.panel.setStarted(entries.length > 0);
  }

  #fail(error: unknown): void {
    this.#host.panel.setAlert(alertFor(error, () => this.#resume()));
  }

  #showActivity(): void {
    const isWorking = this.#isBusy && this.#cards === 0;
    this.#host.panel.composer.setBusy(isWorking);
    this.#host.panel.setTyping(isWorking && !this.#log.showsActivity);
  }
}
