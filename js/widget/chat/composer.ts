// Where the visitor writes.

import type { Language } from "../../wording/language.js";
import { button, element, icon, nameButton, singleClick } from "../dom.js";

export interface ComposerActions {
  send(text: string): void;
  stop(): void;
  /** Called whenever the visitor changes the text. */
  write(text: string): void;
}

export class Composer {
  readonly node = element("form", { class: "composer", part: "composer" });
  readonly input = element("textarea", { rows: "1", dir: "auto", enterkeyhint: "send" });
  readonly #sendButton = element("button", { type: "submit", part: "send" }, icon("send"));
  readonly #stopButton: HTMLButtonElement;
  readonly #actions: ComposerActions;
  #isBusy = false;

  constructor(actions: ComposerActions) {
    this.#actions = actions;
    // Stop takes the place of Send, where the second half of a double click would land on it.
    this.#stopButton = button({ part: "stop" }, singleClick(actions.stop), icon("stop"));
    this.node.append(this.input, this.#sendButton, this.#stopButton);
    this.#update();

    this.input.addEventListener("input", () => this.#write());
    this.input.addEventListener("keydown", (event) => {
      // Enter also ends an input method's composition, which Safari reports only as key code 229.
      if (event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229) {
        event.preventDefault();
        this.submit();
      }
    });
    this.node.addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit();
    });
  }

  /** Sends what is written, and returns whether there was anything. */
  submit(): boolean {
    const text = this.input.value.trim();
    if (text) {
      this.input.value = "";
      this.#write();
      this.#actions.send(text);
    }
    return text !== "";
  }

  label(language: Language, placeholder: string | null): void {
    this.input.setAttribute("aria-label", language.say("chat.message"));
    this.input.placeholder = placeholder ?? language.say("chat.placeholder");
    nameButton(this.#sendButton, language.say("chat.send"));
    nameButton(this.#stopButton, language.say("chat.stop"));
  }

  show(text: string, isBusy = false): void {
    this.#isBusy = isBusy;
    // Setting the same value would move the caret in some browsers.
    if (this.input.value !== text) {
      this.input.value = text;
    }
    this.#update();
  }

  #write(): void {
    this.#actions.write(this.input.value);
    this.#update();
  }

  #update(): void {
    const isEmpty = this.input.value.trim() === "";
    const showsStop = this.#isBusy && isEmpty;
    const [shown, hidden] = showsStop
      ? [this.#stopButton, this.#sendButton]
      : [this.#sendButton, this.#stopButton];
    if (hidden.matches(":focus")) {
      this.input.focus();
    }
    shown.hidden = false;
    hidden.hidden = true;
    this.node.classList.toggle("empty", isEmpty);
  }
}
