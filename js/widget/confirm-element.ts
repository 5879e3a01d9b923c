// <callgate-confirm>. The form itself is fetched when the first card is asked for.
import type { Labels } from "../wording/tool.js";
import { adoptStyles, BaseElement, keepTyping } from "./dom.js";
import type { Card } from "./form/card.js";
import type { CardAnswer, CardRequest } from "./form/request.js";
import { languageOf, watchLanguage } from "./language.js";
import theme from "./styles/theme.css";

export class CallgateConfirm extends BaseElement {
  static observedAttributes = ["lang"];

  /** The owner's words, by tool name. */
  declare labels: Labels | undefined;

  readonly #root = this.attachShadow({ mode: "open" });
  #queue: Promise<unknown> = Promise.resolve();
  /** One for each request that is shown or waiting. */
  readonly #withdrawals = new Set<AbortController>();
  #redraw: (() => void) | undefined;

  constructor() {
    super();
    adoptStyles(this.#root, theme);
    keepTyping(this.#root);
  }

  attributeChangedCallback(): void {
    this.#redraw?.();
  }

  disconnectedCallback(): void {
    // A framework that only moves the element has put it back by then.
    queueMicrotask(() => this.isConnected || this.decline());
  }

  /** Shows a card, after any that is already showing, and answers what the visitor decided. */
  confirm(request: CardRequest): Promise<CardAnswer> {
    const withdrawal = new AbortController();
    const signal = AbortSignal.any([withdrawal.signal, request.signal ?? withdrawal.signal]);
    this.#withdrawals.add(withdrawal);

    const answer = this.#queue.then(() => this.#ask(request, signal));
    this.#queue = answer.catch(() => undefined).then(() => this.#withdrawals.delete(withdrawal));
    return answer;
  }

  /** Declines the card that is showing, and any that wait behind it. */
  decline(): void {
    for (const withdrawal of this.#withdrawals) {
      withdrawal.abort();
    }
  }

  override focus(options?: FocusOptions): void {
    this.#root.querySelector("form")?.focus(options);
  }

  async #ask(request: CardRequest, signal: AbortSignal): Promise<CardAnswer> {
    const { Card, outlineFor, styles } = await import("./form/card.js");
    const outline = await outlineFor(request);
    if (signal.aborted) {
      return false;
    }
    adoptStyles(this.#root, ...styles);

    const shown = new AbortController();
    let card: Card | undefined;
    try {
      return await new Promise<CardAnswer>((onAnswer) => {
        this.#redraw = () => {
          const text = card?.read() ?? request.arguments;
          card = new Card({
            request,
            outline,
            text,
            language: languageOf(this),
            labels: this.labels,
            onAnswer,
          });
          this.#root.replaceChildren(card.node);
        };
        this.#redraw();
        watchLanguage(this.#redraw, shown.signal);
        signal.addEventListener("abort", () => onAnswer(false));
        this.#announce({ open: true, hadFocus: false });
      });
    } finally {
      shown.abort();
      this.#redraw = undefined;
      const hadFocus = this.matches(":focus-within");
      this.#root.replaceChildren();
      this.#announce({ open: false, hadFocus });
    }
  }

  /** Where the focus goes is for the chat around the card to decide. */
  #announce(detail: { open: boolean; hadFocus: boolean }): void {
    this.dispatchEvent(new CustomEvent("callgate-card", { detail, bubbles: true, composed: true }));
  }
}
