// Checks what was typed, times it, and draws the answer.
import type {
  Call,
  CheckContext,
  ConfirmVerdict,
  Format,
  Gate,
  ResolvedTool,
  Verdict,
} from "callgate";
import { type Child, element } from "../dom.js";
import { inEnglish, showNotes, showProblems } from "../problems.js";
import { badge, labelled, lookupName, type Row, shorten, showValues } from "../show.js";
import { duration, words } from "../text/language.js";

import { inline } from "../yaml.js";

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

/** The widget's own card. It comes back after each answer, until the verdict leaves the page. */
function showCard(gate: Gate, verdict: ConfirmVerdict, context: CheckContext): HTMLElement {
  const { tool: name, arguments: text, preview, choices } = verdict;
  const card = document.createElement("callgate-confirm");
  const answer = element("p", "answer");
  const outline = gate.outline(name);
  const confirmed = {
    ...context,
    stage: "confirmed",
    proposed: { arguments: text },
    reveal: true,
  } as const;
  const request = {
    tool: gate.tool(name) as ResolvedTool,
    outline: () => outline,
    arguments: text,
    preview,
    choices,
    check: (edited: string) => gate.check({ name, arguments: edited }, confirmed),
  };
  card.setAttribute("theme", document.documentElement.dataset.theme ?? "auto");
  queueMicrotask(async () => {
    while (card.isConnected) {
      const given = await card.confirm(request);
      answer.textContent = given
        ? words.playground.confirmed(given.arguments)
        : words.playground.declined;
    }
  });
  return labelled(words.playground.card, element("div", "card", card, answer));
}

function showVerdict(
  gate: Gate,
  verdict: Verdict,
  context: CheckContext,
  time?: string,
): HTMLElement {
  const { decision, tool, problems, repairs, lookups = [], trace = [] } = verdict;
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
    showProblems(words.problems.reason, problems, "bad"),
    ...(waits ? showWhyItWaits(gate, verdict) : []),
    showNotes(words.problems.repairs, repairs, "waiting"),
    showValues(values, [
      ...lookups.map(
        (each): Row => [lookupName(each.tool, each.arguments), each.found ? found : notFound],
      ),
      ...trace.map(({ name, value, error }): Row => [name, error ?? inline(value)]),
    ]),
    waits && showCard(gate, verdict, context),
  );
}

export function checkCall(gate: Gate, call: Call, context: CheckContext): Child[] {
  const [, time] = timed(() => gate.check(call, context));
  const verdict = gate.check(call, { ...context, explain: true });
  return [showVerdict(gate, verdict, context, words.playground.checkedIn(time))];
}

export function checkResponse(
  gate: Gate,
  format: Format,
  body: string,
  context: CheckContext,
): Child[] {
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
  return [summary, ...calls.map(({ verdict }) => showVerdict(gate, verdict, context))];
}
