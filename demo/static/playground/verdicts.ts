// Checks what was typed, times it, and draws the answer.
import type { Call, Format, Gate, Verdict } from "callgate";
import { type Child, element } from "../dom.js";
import { inEnglish, showNotes, showRefusal } from "../problems.js";
import { badge, labelled, shorten } from "../show.js";
import { duration, words } from "../text/language.js";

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

function showVerdict(verdict: Verdict, time?: string): HTMLElement {
  const { decision, tool, problems, repairs } = verdict;
  return element(
    "div",
    "verdict",
    heading(
      badge(TONES[decision], words.playground.decisions[decision]),
      element("code", "", tool),
      time && element("span", "time", time),
    ),
    element("p", "arguments", shorten(verdict.arguments)),
    problems.length > 0 && showRefusal(problems),
    repairs.length > 0 && showNotes(words.problems.repairs, repairs, "waiting"),
  );
}

export function checkCall(gate: Gate, call: Call, audience: string): Child[] {
  const context = { audience };
  const [verdict, time] = timed(() => gate.check(call, context));
  return [showVerdict(verdict, words.playground.checkedIn(time))];
}

export function checkResponse(gate: Gate, format: Format, body: string, audience: string): Child[] {
  const [{ status, error, text, calls }, time] = timed(() => {
    const turn = gate.turn(format, { audience });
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
  return [summary, ...calls.map(({ verdict }) => showVerdict(verdict))];
}
