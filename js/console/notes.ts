// Problems and repairs, which are journaled in English, as staff read them.
import type { Problem } from "../core/types.js";
import { MASK } from "../server/journal/entry.js";
import { Language } from "../wording/language.js";
import { OWNER_CODES, ownerText, translateProblem } from "../wording/problem-text.js";
import { type Content, type Html, html } from "./html.js";
import { foreign, showValue } from "./parts.js";
import type { StaffView, View } from "./view.js";

/** A problem in the reader's language: the console's own wording if it has one, else the widget's. */
function translation({ words, language }: View, note: Problem): string | undefined {
  return words.notes.get(note.code) ?? translateProblem(note, new Language(language));
}

/** An owner's message in the reader's language, if it was written in several. */
export function messageOf({ language }: View, note: Problem): string {
  return ownerText(note, new Language(language));
}

/**
 * The rule that decided. The manifest may have changed since, and a page counts only the rules that
 * it is given, so its condition is shown only if that rule still has the journaled message.
 */
function ruleOf(view: View, tool: string | undefined, { rule: index, message }: Problem): Content {
  if (index === undefined) {
    return undefined;
  }
  const rule = view.site.desk.gate.tool(tool ?? "")?.rules[index];
  const templates =
    typeof rule?.message === "string" ? [rule.message] : Object.values(rule?.message ?? {});
  const fits = (template: string) =>
    template.split(/\{[^{}]*\}/).every((piece) => message.includes(piece));
  // An escalation's message is masked, which leaves only the kind of its rule to compare.
  const isSame = message === MASK ? rule?.otherwise === "staff" : templates.some(fits);
  return html`<strong>${view.words.entry.rule(index + 1)}</strong>
    ${isSame && html`<code class="foreign">${rule?.require ?? rule?.once}</code>`}`;
}

function original({ code }: Problem, text: string): Html {
  return OWNER_CODES.includes(code) ? foreign(text) : html`<span lang="en">${foreign(text)}</span>`;
}

/** One line for a list. `shorten` bounds what came from outside. */
export function noteSummary(view: View, note: Problem, shorten: (text: string) => string): Html {
  const text = translation(view, note);
  if (text === undefined) {
    return original(note, shorten(messageOf(view, note)));
  }
  // A masked path is no pointer, and says nothing.
  const hasPlace = note.path.startsWith("/");
  return html`${hasPlace && html`<code class="foreign">${shorten(note.path)}</code> `}${text}`;
}

/** A problem in the reader's language, then its journaled English after `label`, then its rule. */
export function noteInFull(view: StaffView, note: Problem, label: string, tool?: string): Html {
  const text = translation(view, note);
  const message =
    note.message === MASK ? showValue(view, MASK) : original(note, messageOf(view, note));
  return html`<p>
    ${text ?? message}<br>
    ${text && html`<small class="muted">${label} ${message}</small><br>`}
    ${ruleOf(view, tool, note) ?? html`<code class="foreign muted">${note.code} ${note.path}</code>`}
  </p>`;
}
