// <callgate-chat>. This file and what it imports are all that a page loads before the chat is used;
// the client, the module, Markdown and the form are fetched when the visitor reaches for it.
import type { Client, ClientOptions, EndpointClientOptions } from "../client/types.js";
import type { Labels } from "../wording/tool.js";
import { Bubble, isSmallScreen } from "./chat/bubble.js";
import { visitorMessage } from "./chat/message.js";
import { Panel } from "./chat/panel.js";
import type { StartedChat } from "./chat/start.js";
import { readFlag, writeFlag } from "./chat/storage.js";
import { adoptEarlyProperties, adoptStyles, BaseElement, containTyping } from "./dom.js";
import type { CardAnswer, CardRequest } from "./form/request.js";
import { languageOf, watchLanguage } from "./language.js";
import styles from "./styles/chat.css";
import theme from "./styles/theme.css";

const TEXT_ATTRIBUTES = ["lang", "heading", "notice", "greeting", "placeholder", "suggestions"];

export class CallgateChat extends BaseElement {
  static observedAttributes = ["inline", "open", "identity", ...TEXT_ATTRIBUTES];

  /** Any options of `createClient`. Read at first use, like `client` and `handlers`. */
  declare options: Partial<ClientOptions> | undefined;
  /** A client of your own, whose `confirm` callback calls this element's `confirm`. */
  declare client: Client | undefined;
  /** The tools that run in the page. */
  declare handlers: ClientOptions["handlers"];
  /** The owner's words, by tool name. */
  declare labels: Labels | undefined;

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #bubble = new Bubble((isOpen) => this.#toggle(isOpen));
  readonly #panel = new Panel({
    send: (text) => this.send(text),
    stop: () => this.stop(),
    write: (text) => {
      writeFlag(this, "writing", text !== "");
      this.#chat?.store.setDraft(text);
    },
    reset: () =>
      this.#awaitsOutcome() ? this.#panel.askToRestart(() => this.reset()) : this.reset(),
    signOut: () => this.#chat?.store.signOut(),
    close: () => this.hide(),
  });
  #identity: EndpointClientOptions["identity"];
  #suggestions: readonly string[] | undefined;
  /** Defined while the element is in a page, and aborted when it leaves. */
  #presence: AbortController | undefined;
  #connecting: Promise<StartedChat | undefined> | undefined;
  #chat: StartedChat | undefined;

  constructor() {
    super();
    adoptStyles(this.#root, theme, styles);
    containTyping(this.#root);
    this.#panel.node.addEventListener("focusin", () => this.#connect(), { once: true });
    for (const type of ["pointerenter", "focus"]) {
      for (const node of [this.#bubble.launcher, this.#panel.node]) {
        node.addEventListener(type, () => this.#preload(), { once: true });
      }
    }
    // Turbo morphs a page to the server's HTML, which does not know that the chat is open.
    this.addEventListener("turbo:before-morph-attribute", (event) => {
      if ((event as CustomEvent).detail.attributeName === "open") {
        event.preventDefault();
      }
    });
    this.#panel.card.addEventListener("callgate-card", (event) => {
      const { open, hadFocus } = (event as CustomEvent).detail;
      if (open) {
        this.#bubble.markUnread();
        this.#panel.revealCard();
        return;
      }
      if (hadFocus) {
        this.#panel.focus();
      }
      this.#panel.scrollToEnd();
    });
  }

  /** The JWT that says who the visitor is, or a function that gives it. It may change at any time. */
  get identity(): EndpointClientOptions["identity"] {
    return this.#identity;
  }

  set identity(given: EndpointClientOptions["identity"]) {
    if (given !== this.#identity) {
      this.#identity = given;
      this.#chat?.store.refresh();
    }
  }

  /** Questions offered until the conversation starts. */
  get suggestions(): readonly string[] {
    return this.#suggestions ?? readSuggestions(this.getAttribute("suggestions"));
  }

  set suggestions(texts: readonly string[] | string) {
    this.#suggestions = typeof texts === "string" ? readSuggestions(texts) : texts;
    this.#label();
  }

  connectedCallback(): void {
    if (this.#presence) {
      // Moved: a dialog that left the page is no longer modal.
      this.#arrange();
      return;
    }
    adoptEarlyProperties(this, ["suggestions", "identity"]);
    if (wasOpen(this)) {
      this.toggleAttribute("open", true);
    }
    this.#presence = new AbortController();
    watchLanguage(() => this.#translate(), this.#presence.signal);
    this.#bubble.watchScreen(this.#presence.signal);
    this.#arrange();
    this.#label();

    const isResumed = this.hasAttribute("inline")
      ? readFlag(this, "used") || readFlag(this, "writing")
      : this.hasAttribute("open");
    const hasAgents = "modelContext" in document && !this.hasAttribute("no-webmcp");
    // A closed chat that staff may write to connects, so that its launcher can show their message.
    if (isResumed || hasAgents || readFlag(this, "awaited")) {
      this.#connect();
    }
  }

  disconnectedCallback(): void {
    // A framework that only moves the element has put it back by then.
    queueMicrotask(() => {
      if (!this.isConnected) {
        this.#presence?.abort();
        this.#presence = this.#connecting = this.#chat = undefined;
      }
    });
  }

  attributeChangedCallback(name: string, before: string | null, after: string | null): void {
    if (name === "identity") {
      this.identity = after;
      return;
    }
    if (!this.#presence || before === after) {
      return;
    }
    if (TEXT_ATTRIBUTES.includes(name)) {
      name === "lang" ? this.#translate() : this.#label();
      return;
    }
    this.#arrange();
    if (name === "open") {
      const open = after !== null;
      writeFlag(this, "open", open);
      this.#emit("callgate-toggle", { open });
      if (open) {
        this.#chat?.store.recheck();
        this.#connect();
      }
    }
  }

  show(): void {
    this.toggleAttribute("open", true);
    this.#panel.focus();
  }

  hide(): void {
    this.toggleAttribute("open", false);
  }

  /** Opens the chat and sends `text` as the visitor. Resolves when the reply has ended. */
  async send(text: string): Promise<void> {
    if (typeof text !== "string" || text.trim() === "") {
      throw new TypeError("send() needs some text.");
    }
    this.toggleAttribute("open", true);
    const panel = this.#panel;
    // Until the rest of the chat has loaded, there is no store to show the message.
    const early = this.#chat ? undefined : visitorMessage(text, languageOf(this));
    if (early) {
      panel.log.append(early);
      panel.setTyping(true);
      panel.setStarted(true);
    }
    const chat = this.#chat ?? (await this.#connect());
    early?.remove();
    if (!chat) {
      panel.setTyping(false);
      panel.setStarted(false);
      panel.composer.show([panel.composer.input.value, text].filter(Boolean).join("\n"));
      return;
    }
    writeFlag(this, "used", true);
    const replied = chat.store.send(text);
    panel.scrollToEnd();
    await replied;
  }

  /** Interrupts the reply, and declines a card that is showing. */
  stop(): void {
    this.#chat?.store.stop();
  }

  /** Forgets the conversation. */
  async reset(): Promise<void> {
    writeFlag(this, "used", this.#awaitsOutcome());
    await (await this.#connect())?.store.reset();
  }

  /** Shows a card in the conversation, and resolves to what the visitor decided. */
  confirm(request: CardRequest): Promise<CardAnswer> {
    const store = this.#chat?.store;
    // A browser agent may ask while the chat is closed.
    if (store?.snapshot.status !== "replying") {
      this.toggleAttribute("open", true);
    }
    this.#panel.card.labels = this.labels;
    return store?.ask(request) ?? this.#panel.card.confirm(request);
  }

  /** Whether a call's end is still to come, from staff or from the background. */
  #awaitsOutcome(): boolean {
    const entries = this.#chat?.store.snapshot.entries ?? [];
    return entries.some((entry) => ["staff", "background"].includes(Object(entry).state));
  }

  #toggle(isOpen: boolean): void {
    if (isOpen !== this.hasAttribute("open")) {
      isOpen ? this.show() : this.hide();
    }
  }

  /** Puts the panel inline or in the bubble, as the attributes say. */
  #arrange(): void {
    const { dialog, launcher } = this.#bubble;
    const isInline = this.hasAttribute("inline");
    if (isInline && this.#panel.node.parentNode !== this.#root) {
      this.#root.replaceChildren(this.#panel.node);
    } else if (!isInline && this.#panel.node.parentNode !== dialog) {
      dialog.append(this.#panel.node);
      this.#root.replaceChildren(launcher, dialog);
    }
    if (isInline) {
      this.#panel.node.setAttribute("aria-labelledby", "heading");
    }
    this.#bubble.setOpen(!isInline && this.hasAttribute("open"));
  }

  /** Writes the texts of the launcher and the panel. */
  #label(): void {
    const language = languageOf(this);
    this.#bubble.label(language);
    this.#panel.label(language, {
      heading: this.getAttribute("heading"),
      notice: this.getAttribute("notice"),
      greeting: this.getAttribute("greeting"),
      placeholder: this.getAttribute("placeholder"),
      suggestions: this.suggestions,
    });
  }

  #translate(): void {
    this.#label();
    this.#chat?.redraw();
  }

  /** Loads the rest of the chat, once. Undefined, with the reason shown, if it could not be. */
  #connect(): Promise<StartedChat | undefined> {
    this.#connecting ??= this.#start().then((chat) => {
      if (!chat) {
        this.#connecting = undefined;
      }
      return chat;
    });
    return this.#connecting;
  }

  /** Fetches what the chat will need, and tells the endpoint nothing. #start reports any failure. */
  async #preload(): Promise<void> {
    (await loadChat())?.preload(this);
  }

  async #start(): Promise<StartedChat | undefined> {
    const signal = this.#presence?.signal;
    const retry = () => {
      this.#panel.setAlert(undefined);
      return this.#panel.composer.submit() || this.#connect();
    };

    const loaded = await loadChat();
    if (!loaded) {
      this.#panel.setAlert({ key: "error.offline", retry });
    }
    if (!loaded || !signal || signal.aborted) {
      return undefined;
    }
    adoptStyles(this.#root, ...loaded.styles);
    this.#chat = loaded.startChat({
      chat: this,
      panel: this.#panel,
      signal,
      emit: (name, detail) => this.#emit(name, detail),
      onNews: () => this.#bubble.markUnread(),
    });
    return this.#chat;
  }

  #emit(name: string, detail: unknown): void {
    this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
  }
}

/** On a phone the chat covers the page, so it stays shut on a page that the visitor went on to. */
function wasOpen(chat: Element): boolean {
  return readFlag(chat, "open") && (!isSmallScreen() || navigationTiming()?.type === "reload");
}

/** The lazy half of the chat, or undefined if it cannot be fetched. */
async function loadChat() {
  const loaded = await import("./chat/start.js").catch(() => undefined);
  // The page's deferred and module scripts may have yet to set `handlers`.
  if (document.readyState !== "complete" && navigationTiming()?.domContentLoadedEventStart === 0) {
    await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
  }
  return loaded;
}

function navigationTiming(): PerformanceNavigationTiming | undefined {
  return performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming | undefined;
}

function readSuggestions(text: string | null): string[] {
  try {
    const texts = JSON.parse(text ?? "[]");
    if (texts.every((item: unknown) => typeof item === "string")) {
      return texts;
    }
  } catch {
    // Reported below, with the other ways of being wrong.
  }
  console.error(`<callgate-chat>: "suggestions" must be a JSON array of texts, not ${text}`);
  return [];
}
