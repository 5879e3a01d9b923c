// The floating chat: a launcher, and the dialog it opens. On a phone the dialog fills the screen
// and is modal; elsewhere the page stays usable beside it.

import type { Language } from "../../wording/language.js";
import { button, element, icon, nameButton, singleClick } from "../dom.js";

/** The same query is in chat.css. */
const SMALL_SCREEN = "(max-width: 480px), (max-height: 480px)";

export const isSmallScreen = (): boolean => matchMedia(SMALL_SCREEN).matches;

export class Bubble {
  readonly dialog = element("dialog", { id: "dialog", "aria-labelledby": "heading" });
  readonly launcher: HTMLButtonElement;
  #language: Language | undefined;

  constructor(onToggle: (open: boolean) => void) {
    this.launcher = button(
      { class: "launcher", part: "launcher", "aria-controls": "dialog", "aria-expanded": "false" },
      singleClick(() => onToggle(!this.dialog.open)),
      element("slot", { name: "launcher" }, icon("chat")),
      icon("close"),
    );
    this.dialog.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !event.isComposing) {
        event.preventDefault();
        onToggle(false);
      }
    });
    // A phone's back gesture closes a modal dialog without a key press.
    this.dialog.addEventListener("close", () => onToggle(this.dialog.open));
  }

  /** Keeps the dialog fitted to the screen, until `signal` aborts. */
  watchScreen(signal: AbortSignal): void {
    matchMedia(SMALL_SCREEN).addEventListener("change", () => this.setOpen(this.dialog.open), {
      signal,
    });

    // An on-screen keyboard covers the page without resizing it.
    const fit = () => {
      const { height = innerHeight, offsetTop = 0, scale = 1 } = visualViewport ?? {};
      this.dialog.style.setProperty("--_visible-height", `${height * scale}px`);
      this.dialog.style.setProperty("--_visible-top", `${scale > 1 ? 0 : offsetTop}px`);
    };
    visualViewport?.addEventListener("resize", fit, { signal });
    visualViewport?.addEventListener("scroll", fit, { signal });
  }

  setOpen(isOpen: boolean): void {
    const { dialog, launcher } = this;
    const hadFocus = dialog.matches(":focus-within");
    if (dialog.open) {
      dialog.close();
    }
    if (isOpen && isSmallScreen()) {
      dialog.showModal();
    } else if (isOpen) {
      // Unlike show(), this takes no focus from a page that has just loaded.
      dialog.open = true;
    } else if (hadFocus) {
      launcher.focus();
    }
    launcher.setAttribute("aria-expanded", String(isOpen));
    launcher.classList.remove("unread");
    this.label();
  }

  markUnread(): void {
    this.launcher.classList.toggle("unread", !this.dialog.open);
    this.label();
  }

  label(language = this.#language): void {
    this.#language = language;
    if (language) {
      const closedKey = this.launcher.classList.contains("unread")
        ? "chat.openUnread"
        : "chat.open";
      nameButton(this.launcher, language.say(this.dialog.open ? "chat.close" : closedKey));
      this.launcher.lang = language.tag;
    }
  }
}
