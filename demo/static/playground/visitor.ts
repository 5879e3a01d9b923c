// What the visitor would see of a call, drawn by the widget's own code: its card, and then its line
// or receipt, with its view.
import {
  type CheckContext,
  type Fault,
  type Gate,
  inquire,
  type Known,
  type Outcome,
  type ResolvedTool,
  stringifyJson,
  type Verdict,
} from "callgate";
import { type CallEntry, entriesOf } from "../../../js/client/store/entries.js";
import { callNodes } from "../../../js/widget/chat/call.js";
import { adoptStyles } from "../../../js/widget/dom.js";
import { languageOf } from "../../../js/widget/language.js";
import logStyles from "../../../js/widget/styles/log.css";
import receiptStyles from "../../../js/widget/styles/receipt.css";
import theme from "../../../js/widget/styles/theme.css";
import lineStyles from "../../../js/wording/lines.css";
import { type Child, element } from "../dom.js";
import { labelled } from "../show.js";
import { words } from "../text/language.js";

/** The manifest and the fixtures that the playground checks against. */
export interface Setup {
  gate: Gate;
  context: CheckContext;
  /** What the tool would give, if it were run. */
  resultOf(verdict: Verdict): unknown;
  /** Draws faults with their places in the manifest. */
  showFaults(faults: Fault[]): Child;
}

/** `faults` are those of its view. */
type Ended = Outcome & { faults?: Fault[] };

const KEY = "call";

function themed<Host extends HTMLElement>(host: Host): Host {
  host.setAttribute("theme", document.documentElement.dataset.theme ?? "auto");
  return host;
}

/** The outcome of a call that no longer waits for its visitor, supposing that its tool succeeds. */
function outcomeOf({ gate, context, resultOf }: Setup, verdict: Verdict): Ended {
  const { tool, decision, confirmBy, problems, escalation, arguments: text } = verdict;
  if (decision === "deny") {
    // The verdict on show explains its rules' errors, which a visitor is never told.
    const isByRule = problems.some(({ code }) => code.startsWith("rule"));
    const shown = isByRule ? gate.check({ name: tool, arguments: text }, context) : verdict;
    return { key: KEY, tool, status: "denied", problems: shown.problems };
  }
  if (confirmBy === "staff" || escalation) {
    return { key: KEY, tool, status: "needs_confirmation", confirmBy: "staff", arguments: text };
  }
  const result = resultOf(verdict);
  const step = (known: Known) => gate.view(verdict, stringifyJson(result), context, known);
  const { view, faults = [] } = inquire(step, context) as Verdict;
  return { key: KEY, tool, status: "done", result, ...(view && { view }), faults };
}

function showOutcome(
  { gate, showFaults }: Setup,
  { faults = [], ...outcome }: Ended,
  agreed?: Verdict["preview"],
): HTMLElement {
  const calls = { [KEY]: { at: new Date().toISOString(), agreed } };
  const notes = { calls, handedBack: [] };
  const [entry] = entriesOf([{ type: "outcome", outcome }], notes, gate.manifest.tools);
  const host = themed(element("div", "outcome"));
  const root = host.attachShadow({ mode: "open" });
  const links = { origins: gate.manifest.links ?? [], addresses: [] };
  const language = languageOf(document.documentElement);
  adoptStyles(root, theme, logStyles, lineStyles, receiptStyles);
  root.append(...callNodes(entry as CallEntry, { language, labels: undefined, links }));
  return element("div", "", host, faults.length > 0 && showFaults(faults));
}

/** The confirmation card. After each answer it shows the outcome, and asks again. */
function showCard(setup: Setup, verdict: Verdict): HTMLElement {
  const { gate, context } = setup;
  const { tool: name, arguments: text, preview, choices } = verdict;
  const { escalation } = gate.check({ name, arguments: text }, context);
  const card = themed(document.createElement("callgate-confirm"));
  const answer = element("div", "");
  const outline = gate.outline(name);
  const confirmed = { ...context, stage: "confirmed", proposed: { arguments: text } } as const;
  const check = (edited: string) =>
    gate.check({ name, arguments: edited }, { ...confirmed, reveal: true });
  const tool = gate.tool(name) as ResolvedTool;
  const request = {
    tool,
    arguments: text,
    preview,
    choices,
    escalation,
    links: gate.manifest.links,
    check,
  };
  queueMicrotask(async () => {
    while (card.isConnected) {
      const given = await card.confirm({ ...request, outline: () => outline });
      if (!card.isConnected) {
        return;
      }
      const last = given && check(given.arguments);
      const { confirmed: agreed, declined } = words.playground;
      answer.replaceChildren(
        element("p", "answer", last ? agreed(last.arguments) : declined),
        last
          ? showOutcome(setup, outcomeOf(setup, last), last.preview)
          : showOutcome(setup, { key: KEY, tool: name, status: "declined" }),
      );
    }
  });
  return element("div", "card", card, answer);
}

export function showVisitor(setup: Setup, verdict: Verdict): Child {
  const isUnknown = verdict.problems.some(({ code }) => code === "unknown_tool");
  const shown =
    verdict.confirmBy === "visitor"
      ? showCard(setup, verdict)
      : !isUnknown && showOutcome(setup, outcomeOf(setup, verdict));
  return shown && labelled(words.playground.visitor, shown);
}
