// <callgate-confirm>. The form itself is fetched when the first card is asked for.
import type { CardStore } from "../client/store/card.js";
import type { Labels } from "../wording/tool.js";
import { adoptStyles, BaseElement, containTyping } from "./dom.js";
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
  /** Aborted to decline the requests that were given to `confirm`. */
  #withdrawal = new AbortController();
  #card: Card | undefined;
  #redraw: (() => void) | undefined;

  constructor() {
    super();
    adoptStyles(this.#root, theme);
    containTyping(this.#root);
  }

  attributeChangedCallback(_name: string, before: string | null, after: string | null): void {
    if (before !== after) {
      this.#redraw?.();
    }
  }

  disconnectedCallback(): void {
    // A framework that only moves the element has put it back by then.
    queueMicrotask(() => this.isConnected || this.decline());
  }

  /** Shows a card, after any that is already showing, and resolves to what the visitor decided. */
  confirm(request: CardRequest): Promise<CardAnswer> {
    const { signal: own } = this.#withdrawal;
    const signal = AbortSignal.any([own, request.signal ?? own]);
    return this.#inTurn(async () => {
      const { CardStore } = await import("./form/card.js");
      const store = new CardStore({ ...request, signal });
      await this.#show(store);
      return store.answer;
    });
  }

  /** Declines the card that is showing, and any that wait behind it. */
  decline(): void {
    this.#withdrawal.abort();
    this.#withdrawal = new AbortController();
  }

  /** @internal Draws a card that the chat's store has made, after any that is already showing. */
  show(store: CardStore<CardRequest>): void {
    this.#inTurn(() => this.#show(store)).catch((error) => {
      // A card that cannot be drawn cannot be confirmed.
      store.decline();
      console.error("<callgate-confirm>:", error);
    });
  }

  /** @internal The field that the visitor must type, which the chat keeps in sight. */
  get typedInput(): HTMLElement | undefined {
    return this.#card?.typedInput;
  }

  override focus(options?: FocusOptions): void {
    const form = this.#root.querySelector("form");
    (form?.querySelector<HTMLElement>("[data-focus]") ?? form)?.focus(options);
  }

  #inTurn<Value>(task: () => Promise<Value>): Promise<Value> {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => undefined);
    return result;
  }

  async #show(store: CardStore<CardRequest>): Promise<void> {
    const { Card, layoutFor, styles } = await import("./form/card.js");
    const layout = await layoutFor(store.request);
    if (store.snapshot.status === "closed") {
      return;
    }
    adoptStyles(this.#root, ...styles);

    const shown = new AbortController();
    let drawn = new AbortController();
    try {
      this.#redraw = () => {
        drawn.abort();
        drawn = new AbortController();
        const { signal } = drawn;
        const language = languageOf(this);
        this.#card = new Card({ store, layout, language, labels: this.labels, signal });
        this.#root.replaceChildren(this.#card.node);
      };
      this.#redraw();
      watchLanguage(this.#redraw, shown.signal);
      this.#announce({ open: true, hadFocus: false });
      await store.answer;
    } finally {
      shown.abort();
      drawn.abort();
      this.#redraw = this.#card = undefined;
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
