// Draws one call. The rail's nodes are kept between draws, so that its changes can be animated.
import type { Preview } from "callgate";
import { type Child, element, present } from "../dom.js";
import { showProblems } from "../problems.js";
import { badge, labelled, lookupName, shorten, showJson, showValues, type Tone } from "../show.js";
import { duration, euros, inLanguage, words } from "../text/language.js";
import { yamlLines } from "../yaml.js";
import { STAGES, type Status, type Trace } from "./trace.js";

const TONES: Partial<Record<Status, Tone>> = {
  writing: "busy",
  running: "busy",
  needs_confirmation: "waiting",
  done: "good",
};

/** A refusal this long before the model stops writing is pointed out. */
const NOTABLE_LEAD_MS = 1500;

export const statusBadge = (status: Status) =>
  badge(TONES[status] ?? "bad", words.statuses[status]);

/** The part of the manifest that stopped the call, or is holding it. */
function cause(trace: Trace): object | undefined {
  const { tool, problems, status } = trace;
  const [problem] = problems;
  if (!tool || trace.previews.length > 1) {
    return undefined;
  }
  if (status === "needs_confirmation" || trace.stateOf("confirmation") === "stopped") {
    const { confirm, askVisitor } = tool;
    return askVisitor.length > 0 ? { confirm, askVisitor } : { confirm };
  }
  if (problem?.code === "unknown_tool") {
    return { audiences: tool.audiences };
  }
  if (problem?.code === "rule") {
    return { require: tool.rules[problem.rule ?? -1]?.require };
  }
  const { properties = {} } = Object(tool.inputSchema);
  const property = problem?.path.slice(1) ?? "";
  return Object.hasOwn(properties, property) ? { [property]: properties[property] } : undefined;
}

function quoteManifest(part: object | undefined): Child {
  return part && labelled(words.inManifest, element("pre", "code", ...yamlLines(part)));
}

/** If the price changed after the visitor confirmed, the amounts before and after. */
function showChange({ previews }: Trace): Child {
  const amounts = ({ lines }: Preview) =>
    lines
      .flatMap(({ label, value, currency }) =>
        currency ? `${inLanguage(label)} ${euros(Number(value))}` : [],
      )
      .join(", ");
  const [before, after] = previews.slice(-2).map(amounts);
  return (
    after !== undefined &&
    before !== after &&
    element("p", "lead waiting", words.changed(`${before}`, after))
  );
}

function details(trace: Trace): Child[] {
  const { tool, problems, status, returned, result, leadMs } = trace;
  if (status === "done") {
    const block = showJson(returned ?? result, { kept: result });
    return block.querySelector("del")
      ? [labelled(words.trimmed, block), quoteManifest({ result: { model: tool?.result.model } })]
      : [labelled(words.toldModel, block)];
  }
  return [
    quoteManifest(cause(trace)),
    showProblems(words.problems.reason, problems, "bad"),
    leadMs > NOTABLE_LEAD_MS && element("p", "lead", words.early(duration(leadMs))),
  ];
}

export class Card {
  readonly trace: Trace;
  readonly node: HTMLElement;
  readonly #heading = element("div", "heading");
  readonly #arguments = element("p", "arguments");
  readonly #stages = STAGES.map((stage) => ({ stage, node: element("li", "") }));
  readonly #details = element("div", "details");

  constructor(trace: Trace) {
    this.trace = trace;
    const rail = element("ol", "rail", ...this.#stages.map(({ node }) => node));
    this.node = element("article", "call", this.#heading, this.#arguments, rail, this.#details);
  }

  /** `records` has the latest answer to each look-up. */
  draw(records: ReadonlyMap<string, string>): void {
    const { trace } = this;
    this.node.dataset.status = trace.status;
    this.#heading.replaceChildren(element("h3", "", trace.name), statusBadge(trace.status));
    this.#arguments.textContent = shorten(trace.arguments);
    this.#arguments.classList.toggle("streaming", trace.isStreaming);
    for (const { stage, node } of this.#stages) {
      const state = trace.stateOf(stage);
      const [name = "", meaning = ""] = words.stages[stage];
      Object.assign(node.dataset, { stage, state });
      node.title = meaning;
      node.replaceChildren(name, element("span", "unseen", `: ${words.states[state]}`));
    }
    const names = trace.verdict?.lookups?.map((each) => lookupName(each.tool, each.arguments));
    const lookups = showValues(
      words.lookedUp,
      names?.map((name) => [name, records.get(name) ?? ""]) ?? [],
    );
    this.#details.replaceChildren(...present([lookups, showChange(trace), ...details(trace)]));
  }
}
