// Checks what was typed, times it, and draws the answer.
import type { Call, ConfirmVerdict, Format, Gate, Verdict } from "callgate";
import { explainedProblems } from "../../../js/testing/case.js";
import { type Child, element } from "../dom.js";
import { inEnglish, showNotes, showProblems } from "../problems.js";
import { badge, labelled, lookupName, type Row, shorten, showValues } from "../show.js";
import { duration, words } from "../text/language.js";
import { inline } from "../yaml.js";
import { type Setup, showVisitor } from "./visitor.js";

const TONES = { allow: "good", confirm: "waiting", deny: "bad" } as const;

/** A browser's clock is far coarser than one check, so checks are timed in batches this long. */
const BATCH_MS = 4;
const BATCHES = 5;

/** The mean of the fastest batch, since the others were warming up or were interrupted. */
function timed<Answer>(work: () => Answer): [Answer, string] {
  const means: number[] = [];
  for (let runs = 1; means.length < BATCHES; ) {
    const start = performance.now();
    for (let run = 0; run < runs; run++) {
      work();
    }
    const elapsed = performance.now() - start;
    if (elapsed < BATCH_MS) {
      runs *= 2;
    } else {
      means.push(elapsed / runs);
    }
  }
  return [work(), duration(Math.min(...means))];
}

const heading = (...children: Child[]) => element("div", "heading", ...children);

/** Who must agree, and the part of the manifest that says so. */
function showWhyItWaits(
  gate: Gate,
  { tool, effect, confirmBy, escalation = [] }: ConfirmVerdict,
): Child[] {
  const { why } = words.playground;
  const { confirm, askVisitor = [] } = gate.tool(tool) ?? {};
  const reason = confirm === "visitor" && effect !== "read" ? why.write : why[confirmBy];
  return [
    confirm !== "none" && element("p", "", reason),
    askVisitor.length > 0 && element("p", "", why.askVisitor(askVisitor.join(", "))),
    showProblems(why.escalation, escalation, "waiting"),
  ];
}

function showVerdict(setup: Setup, verdict: Verdict, time?: string): HTMLElement {
  const { gate, context } = setup;
  const { decision, tool, repairs, faults = [], logged = [], lookups = [], trace = [] } = verdict;
  const problems = explainedProblems(gate, verdict, context.audience);
  // The model is told only that there is no such tool, so the reason is not shown as its message.
  const isExplained = problems[0] !== verdict.problems[0];
  const { decisions, found, notFound, values } = words.playground;
  const waits = verdict.decision === "confirm";
  return element(
    "div",
    "verdict",
    heading(
      badge(TONES[decision], decisions[decision]),
      element("code", "", tool),
      time && element("span", "time", time),
    ),
    element("p", "arguments", shorten(verdict.arguments)),
    (isExplained ? showNotes : showProblems)(words.problems.reason, problems, "bad"),
    setup.showFaults(faults),
    showProblems(words.playground.logged, logged, "waiting"),
    ...(waits ? showWhyItWaits(gate, verdict) : []),
    showNotes(words.problems.repairs, repairs, "waiting"),
    showValues(values, [
      ...lookups.map(
        (each): Row => [lookupName(each.tool, each.arguments), each.found ? found : notFound],
      ),
      ...trace.map(({ name, value, error }): Row => [name, error ?? inline(value)]),
    ]),
    showVisitor(setup, verdict),
  );
}

export function checkCall(setup: Setup, call: Call): Child[] {
  const { gate, context } = setup;
  const [, time] = timed(() => gate.check(call, context));
  const verdict = gate.check(call, { ...context, explain: true });
  return [showVerdict(setup, verdict, words.playground.checkedIn(time))];
}

export function checkResponse(setup: Setup, format: Format, body: string): Child[] {
  const { gate, context } = setup;
  const [{ status, error, text, calls }, time] = timed(() => {
    const turn = gate.turn(format, { ...context, explain: true });
    turn.push(body);
    return turn.end();
  });
  const summary = element(
    "div",
    "turn",
    heading(
      badge(status === "complete" ? "good" : "bad", words.playground.turns[status]),
      element("span", "time", words.playground.readIn(time)),
    ),
    error && labelled(words.problems.errors, inEnglish(error)),
    text && element("blockquote", "", shorten(text)),
    !error && calls.length === 0 && element("p", "", words.playground.noCall),
  );
  return [summary, ...calls.map(({ verdict }) => showVerdict(setup, verdict))];
}
