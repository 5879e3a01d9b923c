// A call in the conversation: one line or a receipt, and then its view.

import type { TrustedLinks } from "../../client/addresses.js";
import type { CallState } from "../../client/store/call-state.js";
import type { CallEntry } from "../../client/store/entries.js";
import type { Preview } from "../../core/types.js";
import type { Language } from "../../wording/language.js";
import { renderLines } from "../../wording/lines.js";
import { formatPreview } from "../../wording/preview.js";
import { joinSentences } from "../../wording/problem-text.js";
import { type Labels, Wording } from "../../wording/tool.js";
import { element, type IconName, icon } from "../dom.js";

export interface LogContext {
  language: Language;
  labels: Labels | undefined;
  links: TrustedLinks;
}

const ICONS: Record<CallState, IconName> = {
  preparing: "spinner",
  running: "spinner",
  background: "spinner",
  visitor: "clock",
  staff: "clock",
  done: "check",
  handover: "clock",
  unreachable: "clock",
  answered: "check",
  denied: "refused",
  invalid: "refused",
  limit: "refused",
  truncated: "refused",
  declined: "close",
  rejected: "refused",
  expired: "clock",
  unanswered: "clock",
  failed: "alert",
  unknown: "alert",
};

/** For each state, the key in `ToolLabels` of the owner's own sentence. */
const LABEL_KEYS: Partial<Record<CallState, "running" | "done">> = {
  preparing: "running",
  running: "running",
  done: "done",
  handover: "done",
  unreachable: "done",
};

/** A receipt in these states adds "Nothing was done", which their own words do not say. */
const NOTHING_DONE: CallState[] = ["denied", "failed", "rejected"];

function linesOf(shown: Pick<Preview, "lines"> | undefined, { language, links }: LogContext) {
  const reader = { language: language.requested, origin: location.origin, links: links.origins };
  const lines = shown ? formatPreview(shown, reader) : [];
  return lines.length > 0 && renderLines<HTMLElement>(element, lines);
}

function statusLine({ tool, title, state }: CallEntry, wording: Wording): HTMLElement {
  const { language } = wording;
  const labelKey = LABEL_KEYS[state];
  const sentence = labelKey && wording.state(labelKey);
  // A name that the manifest lacks is the model's invention, and is not one of the site's actions.
  const name = tool || title ? wording.name() : language.say("call.unnamed");
  const words = sentence
    ? [sentence]
    : [
        element("b", {}, name),
        element("span", { class: "dot" }, " · "),
        element("span", { class: "state" }, language.say(`call.${state}`)),
      ];
  return element(
    "p",
    { class: "call", part: "call", "data-state": state },
    icon(ICONS[state]),
    element("span", {}, ...words),
  );
}

function receiptNode(call: CallEntry, wording: Wording, context: LogContext): HTMLElement {
  const { language } = wording;
  const { state, receipt, outcome } = call;
  const problems = receipt?.hasEnded ? (outcome?.problems ?? []) : [];
  const sentences = problems.flatMap((problem) => wording.reason(problem) ?? []);
  if (NOTHING_DONE.includes(state)) {
    sentences.push(language.say("receipt.nothing"));
  } else if (outcome?.repeated && (state === "done" || !receipt?.hasEnded)) {
    sentences.push(language.say("receipt.repeated"));
  }
  const at = receipt?.hasEnded && receipt.at;
  return element(
    "div",
    { class: "receipt", part: receipt?.hasEnded ? "receipt" : "pending", "data-state": state },
    statusLine(call, wording),
    sentences.length > 0 &&
      element("p", { class: "reason", dir: "auto" }, joinSentences(sentences)),
    linesOf(receipt?.agreed, context),
    at && element("time", { datetime: at }, language.date(new Date(at), "short", "medium")),
  );
}

export function callNodes(call: CallEntry, context: LogContext): HTMLElement[] {
  const wording = new Wording(
    call.tool ?? { name: call.title ? call.name : "", title: call.title },
    context.language,
    context.labels,
  );
  const view = linesOf(call.outcome?.view, context);
  const node = call.receipt ? receiptNode(call, wording, context) : statusLine(call, wording);
  return view ? [node, element("div", { class: "view", part: "view" }, view)] : [node];
}
