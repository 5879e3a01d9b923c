// The client's records as a table, newest first.
import type { CallRecord } from "callgate";
import { element } from "../dom.js";
import { shorten } from "../show.js";
import { inEachLanguage, language } from "../text/language.js";
import { statusBadge } from "./card.js";

const MOST_ROWS = 100;

function row(record: CallRecord, time: Date): HTMLElement {
  const code = record.problems?.[0]?.code;
  return element(
    "tr",
    "",
    element("td", "", time.toLocaleTimeString(language)),
    element("td", "", element("code", "", record.tool)),
    element("td", "", statusBadge(record.status), " ", code && element("code", "", code)),
    element("td", "", element("code", "", shorten(record.arguments))),
  );
}

/** Answers the function that adds a record. */
export function startJournal(body: HTMLElement): (record: CallRecord) => void {
  let entries: { record: CallRecord; time: Date }[] = [];
  const draw = () => body.replaceChildren(...entries.map(({ record, time }) => row(record, time)));
  inEachLanguage(draw);
  return (record) => {
    entries = [{ record, time: new Date() }, ...entries].slice(0, MOST_ROWS);
    draw();
  };
}
