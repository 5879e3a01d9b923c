// The calls that have ended, as a table, newest first.
import { element } from "../dom.js";
import { shorten } from "../show.js";
import { inEachLanguage, language } from "../text/language.js";
import { statusBadge } from "./card.js";
import type { Trace } from "./trace.js";

const MOST_ROWS = 100;

function row(trace: Trace, time: Date): HTMLElement {
  const code = trace.problems[0]?.code;
  return element(
    "tr",
    "",
    element("td", "", time.toLocaleTimeString(language)),
    element("td", "", element("code", "", trace.name)),
    element("td", "", statusBadge(trace.status), " ", code && element("code", "", code)),
    element("td", "", element("code", "", shorten(trace.arguments))),
  );
}

/** Answers the function that adds a call. */
export function startJournal(body: HTMLElement): (trace: Trace) => void {
  let entries: { trace: Trace; time: Date }[] = [];
  const draw = () => body.replaceChildren(...entries.map(({ trace, time }) => row(trace, time)));
  inEachLanguage(draw);
  return (trace) => {
    entries = [{ trace, time: new Date() }, ...entries].slice(0, MOST_ROWS);
    draw();
  };
}
