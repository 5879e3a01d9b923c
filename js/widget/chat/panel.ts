// The chat's frame: heading, scrolling conversation and composer. It needs no client, so it is
// there as soon as the visitor opens it.

import type { Standing } from "../../client/types.js";
import type { Messages } from "../../wording/en.js";
import type { Language } from "../../wording/language.js";
import { button, element, icon, nameButton, singleClick } from "../dom.js";
import { Composer, type ComposerActions } from "./composer.js";

/** A conversation that is scrolled this close to its end keeps up with new messages. */
const NEAR_END_PIXELS = 40;

/** What stays in view above a card that is too tall for the panel. */
const ABOVE_CARD_PIXELS = 8;

/** Room for a card's buttons and status, which stay at the bottom of the view. */
const BUTTONS_PIXELS = 110;

const CARD_PARTS =
  "card, title, preview, escalation, field, label, input, choice, problem, status, retry, resend, confirm, decline";

export interface PanelActions extends ComposerActions {
  reset(): void;
  signOut(): void;
  close(): void;
}

export interface PanelTexts {
  heading: string | null;
  notice: string | null;
  greeting: string | null;
  placeholder: string | null;
  suggestions: readonly string[];
}

/** Why the conversation stopped, and what the visitor can do about it. */
export interface Alert {
  key: keyof Messages;
  /** Epoch milliseconds before which trying again is pointless. */
  until?: number;
  retry?(): void;
}

export class Panel {
  readonly node: HTMLElement;
  readonly composer: Composer;
  readonly log = element("div", { class: "log", role: "log" });
  readonly card = element("callgate-confirm", { exportparts: CARD_PARTS });
  readonly signOutButton: HTMLButtonElement;

  readonly #actions: PanelActions;
  readonly #heading = element("h2", { id: "heading", part: "heading" });
  readonly #notice = element("p", { class: "plain", part: "notice", "aria-live": "polite" });
  readonly #greeting = element("p", {
    class: "message assistant plain",
    part: "message assistant",
  });
  readonly #suggestions = element("div", { class: "suggestions", role: "group" });
  readonly #typing = element("div", { class: "typing", role: "img", hidden: true });
  readonly #alertArea = element("div", { role: "alert" });
  readonly #scroller = element("div", { class: "scroller", tabindex: "0", role: "group" });
  readonly #restartButton: HTMLButtonElement;
  readonly #closeButton: HTMLButtonElement;
  #language: Language | undefined;
  #alert: Alert | undefined;
  #ownNotice: string | null = null;
  #standing: Partial<Standing> = {};
  #followsEnd = true;
  /** Where the conversation was last scrolled to, by the visitor or by `scrollToEnd`. */
  #lastTop = 0;

  constructor(actions: PanelActions) {
    this.#actions = actions;
    this.composer = new Composer(actions);
    this.#restartButton = button(
      { hidden: true },
      this.#refocusing(actions.reset),
      icon("restart"),
    );
    this.signOutButton = button(
      { class: "sign-out", part: "sign-out", hidden: true },
      this.#refocusing(actions.signOut),
    );
    this.#closeButton = button({ class: "close" }, actions.close, icon("close"));
    this.#typing.append(element("i"), element("i"), element("i"));

    const content = element("div", { class: "content" });
    content.append(
      this.#greeting,
      this.#suggestions,
      this.log,
      this.card,
      this.#typing,
      this.#alertArea,
    );
    this.#scroller.append(content);
    this.#keepAtEnd(content);

    const header = element(
      "div",
      { class: "header", part: "header" },
      element("slot", { name: "avatar" }, element("span", { class: "avatar" }, icon("chat"))),
      element("div", { class: "titles" }, this.#heading, this.#notice, this.signOutButton),
      this.#restartButton,
      this.#closeButton,
    );
    const footer = element("slot", { name: "footer" });
    this.node = element(
      "section",
      { class: "panel", part: "panel" },
      header,
      this.#scroller,
      this.composer.node,
      footer,
    );

    // A page's smooth scrolling, such as Lenis, would take these and move the page instead.
    for (const type of ["wheel", "touchmove"]) {
      this.node.addEventListener(type, (event) => event.stopPropagation(), { passive: true });
    }
  }

  label(language: Language, texts: PanelTexts): void {
    this.#language = language;
    this.node.lang = language.tag;
    this.#heading.textContent = texts.heading ?? language.say("chat.heading");
    this.#ownNotice = texts.notice;
    this.setStanding(this.#standing);
    this.#greeting.textContent = texts.greeting ?? language.say("chat.greeting");
    this.#greeting.hidden = texts.greeting === "";
    this.#suggestions.replaceChildren(
      ...texts.suggestions.map((text) =>
        button(
          { part: "suggestion" },
          this.#refocusing(() => this.#actions.send(text)),
          text,
        ),
      ),
    );

    this.#suggestions.setAttribute("aria-label", language.say("chat.suggestions"));
    this.#scroller.setAttribute("aria-label", language.say("chat.log"));
    this.#typing.setAttribute("aria-label", language.say("chat.thinking"));
    nameButton(this.#restartButton, language.say("chat.restart"));
    this.signOutButton.textContent = language.say("chat.signOut");
    nameButton(this.#closeButton, language.say("chat.close"));
    this.composer.label(language, texts.placeholder);
    this.card.lang = language.requested;
    this.setAlert(this.#alert);
  }

  /** On a touch screen, focusing the composer would cover half the conversation with a keyboard. */
  focus(): void {
    const target = matchMedia("(pointer: coarse)").matches ? this.#scroller : this.composer.input;
    target.focus({ preventScroll: true });
  }

  setStarted(isStarted: boolean): void {
    this.#suggestions.hidden = isStarted;
    this.#restartButton.hidden = !isStarted;
  }

  /** The notice says who is answering, and whether the conversation is kept. */
  setStanding(standing: Partial<Standing>): void {
    const language = this.#language as Language;
    const { isHeld, isKept } = standing;
    const who = isHeld
      ? language.say("chat.held")
      : (this.#ownNotice ?? language.say("chat.notice"));
    const text = isKept ? `${who}\n${language.say("chat.kept")}` : who;
    this.#standing = standing;
    // Setting the same text would make a screen reader read it again.
    if (this.#notice.textContent !== text) {
      this.#notice.textContent = text;
    }
  }

  setTyping(isTyping: boolean): void {
    this.#typing.hidden = !isTyping;
  }

  setAlert(alert: Alert | undefined): void {
    const language = this.#language;
    this.#alert = alert;
    if (!alert || !language) {
      this.#alertArea.replaceChildren();
      return;
    }
    const { key, until, retry } = alert;
    const isCalm = key === "chat.stopped";
    this.#alertArea.replaceChildren(
      element(
        "div",
        { class: isCalm ? "alert calm" : "alert", part: "alert" },
        !isCalm && icon("alert"),
        element("p", {}, language.say(key, { when: until ? language.timeUntil(until) : "" })),
        retry && button({}, this.#refocusing(retry), language.say("chat.retry")),
      ),
    );
  }

  /** Asks before a restart that would put a waiting request out of sight. */
  askToRestart(restart: () => void): void {
    const language = this.#language as Language;
    const stay = button(
      {},
      this.#refocusing(() => this.setAlert(this.#alert)),
      language.say("chat.stay"),
    );
    this.#alertArea.replaceChildren(
      element(
        "div",
        { class: "alert question", part: "alert" },
        icon("clock"),
        element("p", {}, language.say("chat.restartPending")),
        button({}, this.#refocusing(restart), language.say("chat.restartAnyway")),
        stay,
      ),
    );
    stay.focus();
  }

  scrollToEnd(): void {
    this.#followsEnd = true;
    this.#scroller.scrollTop = this.#scroller.scrollHeight;
    // If a card has just gone, this scrolls up, which must not count as the visitor's doing so.
    this.#lastTop = this.#scroller.scrollTop;
  }

  /** Brings the card into view from its top, since it may be taller than the panel. */
  revealCard(): void {
    const scroller = this.#scroller;
    scroller.scrollTop = this.#cardPosition();
    this.#followsEnd = this.#isNearEnd();
    if (this.node.matches(":focus-within") && this.composer.input.value === "") {
      this.card.focus({ preventScroll: true });
    }
  }

  /** The click handler of a button that disappears when pressed, which would drop the focus. */
  #refocusing(action: () => void): (event: MouseEvent) => void {
    return singleClick(() => {
      this.focus();
      action();
    });
  }

  /** The `scrollTop` that shows the card's top, or more if a field that must be typed needs it. */
  #cardPosition(): number {
    const { card } = this;
    const input = card.typedInput?.getBoundingClientRect();
    const depth = input ? input.bottom - card.getBoundingClientRect().top + BUTTONS_PIXELS : 0;
    return card.offsetTop + Math.max(-ABOVE_CARD_PIXELS, depth - this.#scroller.clientHeight);
  }

  #isNearEnd(): boolean {
    const { scrollHeight, scrollTop, clientHeight } = this.#scroller;
    return scrollHeight - scrollTop - clientHeight < NEAR_END_PIXELS;
  }

  #keepAtEnd(content: HTMLElement): void {
    this.#scroller.addEventListener("scroll", () => {
      // Only scrolling up lets go of the end: content may grow before our own scroll is reported.
      const { scrollTop } = this.#scroller;
      this.#followsEnd = this.#isNearEnd() || (this.#followsEnd && scrollTop >= this.#lastTop);
      this.#lastTop = scrollTop;
    });
    const observer = new ResizeObserver(() => {
      // A card that grows must not push its own preview out of view.
      const hasCard = this.card.offsetHeight > 0;
      const furthest = hasCard ? this.#cardPosition() : this.#scroller.scrollHeight;
      if (this.#followsEnd && furthest > this.#scroller.scrollTop) {
        this.#scroller.scrollTop = furthest;
      }
    });
    observer.observe(content);
    observer.observe(this.#scroller);
  }
}
