// Draws one call. The rail's nodes are kept between draws, so that its changes can be animated.
import { stringifyJson } from "callgate";
import { type Child, element, present } from "../dom.js";
import { showRefusal } from "../problems.js";
import { badge, labelled, shorten, showJson, type Tone } from "../show.js";
import { duration, words } from "../text/language.js";
import { STAGES, type Status, type Trace } from "./trace.js";

const TONES: Partial<Record<Status, Tone>> = {
  writing: "busy",
  running: "busy",
  needs_confirmation: "waiting",
  done: "good",
};

/** Most refusals come a little early. This much is worth pointing out. */
const NOTABLE_LEAD_MS = 1500;

export const statusBadge = (status: Status) =>
  badge(TONES[status] ?? "bad", words.statuses[status]);

function argumentsText({ verdict, partialArguments, isStreaming }: Trace): string {
  if (verdict) {
    return shorten(verdict.arguments);
  }
  const text = partialArguments === undefined ? "" : stringifyJson(partialArguments);
  // What has not been closed yet should not look closed.
  return shorten(isStreaming ? text.replace(/"?[\]}]+$/, "") : text);
}

/** The part of the manifest that stopped the call, or is holding it. */
function cause(trace: Trace): object | undefined {
  const { tool, problems, status } = trace;
  const [problem] = problems;
  if (!tool) {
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
    return { require: tool.rules.find((rule) => rule.message === problem.message)?.require };
  }
  const { properties = {} } = Object(tool.inputSchema);
  const property = problem?.path.slice(1) ?? "";
  return Object.hasOwn(properties, property) ? { [property]: properties[property] } : undefined;
}

function quoteManifest(part: object | undefined): Child {
  return part && labelled(words.inManifest, showJson(part, { width: Number.POSITIVE_INFINITY }));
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
    problems.length > 0 && showRefusal(problems),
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

  draw(): void {
    const { trace } = this;
    this.node.dataset.status = trace.status;
    this.#heading.replaceChildren(element("h3", "", trace.name), statusBadge(trace.status));
    this.#arguments.textContent = argumentsText(trace);
    this.#arguments.classList.toggle("streaming", trace.isStreaming);
    for (const { stage, node } of this.#stages) {
      const state = trace.stateOf(stage);
      const [name = "", meaning = ""] = words.stages[stage];
      Object.assign(node.dataset, { stage, state });
      node.title = meaning;
      node.replaceChildren(name, element("span", "unseen", `: ${words.states[state]}`));
    }
    this.#details.replaceChildren(...present(details(trace)));
  }
}
