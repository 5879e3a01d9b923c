// How problems look. The core words them in English, so on a French page each is labelled as such.
import type { Problem } from "callgate";
// The one thing that the demo takes from outside the package's entries: the card's own wording.
import { Language } from "../../js/wording/language.js";
import { translateProblem } from "../../js/wording/problem-text.js";
import { type Child, element } from "./dom.js";
import { labelled, type Tone } from "./show.js";
import { language, words } from "./text/language.js";

export const inEnglish = (text: string): HTMLElement =>
  Object.assign(element("span", "", text), { lang: "en" });

const item = ({ code, path }: Problem, ...content: Child[]) =>
  element("li", "", element("code", "", `${code} ${path}`.trim()), " ", ...content);

/** Messages for a developer, which exist only in English. */
export function showNotes(label: string, notes: readonly Problem[], tone: Tone): HTMLElement {
  const items = notes.map((note) => item(note, inEnglish(note.message)));
  return labelled(label, element("ul", `problems ${tone}`, ...items));
}

/** Why a call was refused: in the reader's language where the widget has words, and as the model is told. */
export function showRefusal(problems: readonly Problem[]): HTMLElement {
  const reader = new Language(language);
  const texts = problems.map((problem) => translateProblem(problem, reader));
  if (!texts.some(Boolean)) {
    return showNotes(words.problems.toldModel, problems, "bad");
  }
  const items = problems.map((problem, index) =>
    item(
      problem,
      texts[index],
      element("small", "", `${words.problems.toldModel}\u00a0: `, inEnglish(problem.message)),
    ),
  );
  return labelled(words.problems.reason, element("ul", "problems bad", ...items));
}
