// How problems look. The core words them in English, so on a French page each is labelled as such.
import type { Problem } from "callgate";
import { type Child, element } from "./dom.js";
import { labelled, type Tone } from "./show.js";
import { language, words } from "./text/language.js";

export const inEnglish = (text: string): HTMLElement =>
  Object.assign(element("span", "", text), { lang: "en" });

const item = ({ code, path }: Problem, ...content: Child[]) =>
  element("li", "", element("code", "", `${code} ${path}`.trim()), " ", ...content);

/** Messages for a developer, which exist only in English. */
export function showNotes(label: string, notes: readonly Problem[], tone: Tone): Child {
  const items = notes.map((note) => item(note, inEnglish(note.message)));
  return notes.length > 0 && labelled(label, element("ul", `problems ${tone}`, ...items));
}

/** The problems in the reader's language where there are words for them, and as the model is told. */
export function showProblems(label: string, problems: readonly Problem[], tone: Tone): Child {
  const items = problems.map((problem) => {
    const text = problem.messages?.[language] ?? words.reasons[problem.code];
    const told = element("small", "", words.problems.toldModel, inEnglish(problem.message));
    return text === problem.message || (!text && language === "en")
      ? item(problem, problem.message)
      : item(problem, text, told);
  });
  return problems.length > 0 && labelled(label, element("ul", `problems ${tone}`, ...items));
}
