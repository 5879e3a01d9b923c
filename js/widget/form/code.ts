// Turns the card of `builtin: verify` into two steps: an address, and then the code sent to it.
import type { CardStore } from "../../client/store/card.js";
import type { Language } from "../../wording/language.js";
import { button } from "../dom.js";
import { type Field, setText } from "./field.js";
import type { CardRequest } from "./request.js";

interface Parts {
  root: Field;
  intro: HTMLElement;
  confirmButton: HTMLElement;
}

/** Changing the address goes back to the first step. */
export function askForCode(
  store: CardStore<CardRequest>,
  { root, intro, confirmButton }: Parts,
  language: Language,
): void {
  const { codeSentTo } = store.request;
  const [email, code] = ["email", "code"].map((name) => root.children().get(name) as Field) as [
    Field,
    Field,
  ];
  const input = code.node.querySelector("input") as HTMLInputElement;
  const isSent = () => codeSentTo !== undefined && email.read() === JSON.stringify(codeSentTo);
  const sendAgain = () => store.close({ arguments: JSON.stringify({ email: codeSentTo }) });

  // It has no `maxlength`, which would cut a code that is pasted with spaces.
  input.autocomplete = "one-time-code";
  input.inputMode = "numeric";
  code.node.querySelector("label")?.replaceChildren(language.say("verify.code"));
  code.node.append(
    button({ class: "link again", part: "resend" }, sendAgain, language.say("verify.again")),
  );
  code.mistake = () => (isSent() && !code.read() ? { code: "required" } : undefined);

  function draw(): void {
    code.node.hidden = !isSent();
    input.toggleAttribute("data-focus", isSent());
    if (!isSent()) {
      input.value = "";
    }
    setText(intro, language.say(isSent() ? "verify.sent" : "verify.intro"));
    setText(confirmButton, language.say(isSent() ? "card.confirm" : "verify.send"));
  }
  email.node.addEventListener("input", draw);
  draw();
}
