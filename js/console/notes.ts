// Problems and repairs, which are journaled in English, as staff read them.
import type { Problem } from "../core/types.js";
import { Language } from "../wording/language.js";
import { OWNER_CODES, translateProblem } from "../wording/problem-text.js";
import { type Html, html } from "./html.js";
import { foreign } from "./parts.js";
import type { View } from "./view.js";

/** The widget's words, or the console's for what never appears on a card. */
function translation({ words, language }: View, note: Problem): string | undefined {
  return words.notes.get(note.code) ?? translateProblem(note, new Language(language));
}

function original({ code }: Problem, text: string): Html {
  return OWNER_CODES.includes(code) ? foreign(text) : html`<span lang="en">${foreign(text)}</span>`;
}

/** One line for a list. `shorten` bounds what came from outside. */
export function noteSummary(view: View, note: Problem, shorten: (text: string) => string): Html {
  const text = translation(view, note);
  if (text === undefined) {
    return original(note, shorten(note.message));
  }
  // A masked path is no pointer, and says nothing.
  const hasPlace = note.path.startsWith("/");
  return html`${hasPlace && html`<code class="foreign">${shorten(note.path)}</code> `}${text}`;
}

/** The note in the reader's language, then as it was journaled, under `label`. */
export function noteInFull(view: View, note: Problem, label: string): Html {
  const text = translation(view, note);
  const message = original(note, note.message);
  return html`<p>
    ${text ?? message}<br>
    ${text && html`<small class="muted">${label} ${message}</small><br>`}
    <code class="foreign muted">${note.code} ${note.path}</code>
  </p>`;
}
