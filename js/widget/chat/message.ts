// The bubble around what one side said.
import type { Language } from "../../wording/language.js";
import { appendAll, type Child, element } from "../dom.js";

export function message(
  speaker: "visitor" | "assistant",
  language: Language,
  content: Child[] = [],
): HTMLElement {
  const label = element("span", { class: "unseen" }, language.say(`chat.${speaker}`));
  const classes = `message ${speaker}`;
  return appendAll(element("div", { class: classes, part: classes }, label), content);
}

export function plainText(text: string): HTMLElement {
  return element("p", { class: "plain", dir: "auto" }, text);
}

export function visitorMessage(text: string, language: Language): HTMLElement {
  return message("visitor", language, [plainText(text)]);
}
