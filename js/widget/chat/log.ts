// What has been said and done, as nodes in the panel's live region.
import type { StaffMessage } from "../../client/types.js";
import type { ResolvedTool } from "../../core/manifest.js";
import type { Outcome } from "../../core/types.js";
import type { Language } from "../../wording/language.js";
import { type Labels, Wording } from "../../wording/tool.js";
import { appendAll, element, type IconName, icon } from "../dom.js";
import { renderLink, renderMarkdown } from "../markdown.js";
import { message, plainText, visitorMessage } from "./message.js";

const ICONS = {
  preparing: "spinner",
  running: "spinner",
  background: "spinner",
  visitor: "clock",
  staff: "clock",
  done: "check",
  handover: "clock",
  unreachable: "clock",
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
} satisfies Record<string, IconName>;

export type CallState = keyof typeof ICONS;

/** The states for which an owner may have a sentence of their own, and its name. */
const STAGES: Partial<Record<CallState, "running" | "done">> = {
  preparing: "running",
  running: "running",
  done: "done",
  handover: "done",
  unreachable: "done",
};

/** Drawing a streamed reply may take this share of the time, however slow its Markdown is to read. */
const DRAWING_SHARE = 0.2;
const FRAME_MS = 30;

/** Sources shown under one answer. */
const SOURCES = 3;

/** Refusals, by their first problem's code, for which the call's details are not to blame. */
const REFUSALS = new Map<string | undefined, CallState>([
  ["unknown_tool", "denied"],
  ["rule", "denied"],
  ["staff", "denied"],
  ["repeat", "denied"],
  ["limit", "limit"],
  ["truncated", "truncated"],
  ["check_failed", "failed"],
  ["lookup_failed", "failed"],
]);

export function stateOf(outcome: Outcome, tool: ResolvedTool | undefined): CallState {
  switch (outcome.status) {
    case "done":
      // A stored handover is shown as passed on to the team, not as done. One that runs in the page
      // is shown like any tool, since only its owner knows what it did.
      if (tool?.builtin === "handover" && tool.run !== "page") {
        return Object(outcome.result).reachable === false ? "unreachable" : "handover";
      }
      return "done";
    case "needs_confirmation":
      return outcome.confirmBy;
    case "running":
      return "background";
    case "denied":
      return REFUSALS.get(outcome.problems[0]?.code) ?? "invalid";
    case "declined":
      return outcome.confirmBy === "staff" ? "rejected" : "declined";
    case "expired":
      return outcome.confirmBy === "staff" ? "unanswered" : "expired";
    default:
      return outcome.status;
  }
}

export interface LogContext {
  language(): Language;
  labels(): Labels | undefined;
  tool(name: string): ResolvedTool | undefined;
}

interface CallRow {
  node: HTMLElement;
  name: string;
  state: CallState;
}

export class Log {
  readonly #node: HTMLElement;
  readonly #context: LogContext;
  readonly #calls = new Map<string, CallRow>();
  #reply: { node: HTMLElement; text: string; timer?: number; cost: number } | undefined;
  /** By title, the address of each passage that was found for the coming answer. */
  readonly #sources = new Map<string, string>();

  constructor(node: HTMLElement, context: LogContext) {
    this.#node = node;
    this.#context = context;
  }

  get isEmpty(): boolean {
    return !this.#node.querySelector(":scope > :not(.unsent)");
  }

  get awaitsVisitor(): boolean {
    return [...this.#calls.values()].some((row) => row.state === "visitor");
  }

  /** Whether a call's end is still to come, from staff or from the background. */
  get awaitsOutcome(): boolean {
    return [...this.#calls.values()].some(
      ({ state }) => state === "staff" || state === "background",
    );
  }

  /** Whether text is arriving or a call is at work, which says enough that the assistant is busy. */
  get showsActivity(): boolean {
    const states = [...this.#calls.values()].map((row) => row.state);
    return (
      Boolean(this.#reply?.text.trim()) ||
      states.includes("preparing") ||
      states.includes("running")
    );
  }

  /** Starts again from what `draw` adds, without a screen reader reading it all out. */
  replace(draw: () => void): void {
    this.endReply();
    this.#calls.clear();
    this.#sources.clear();
    this.#node.setAttribute("aria-live", "off");
    this.#node.replaceChildren(...this.#node.querySelectorAll(".unsent"));
    draw();
    requestAnimationFrame(() => setTimeout(() => this.#node.removeAttribute("aria-live")));
  }

  addVisitor(text: string): void {
    this.endReply();
    this.#sources.clear();
    this.#add(visitorMessage(text, this.#context.language()));
  }

  markSent(node: HTMLElement): void {
    this.endReply();
    this.#sources.clear();
    node.classList.remove("unsent");
  }

  addReply(text: string): void {
    if (text.trim()) {
      this.#add(message("assistant", this.#context.language(), renderMarkdown(text)));
      this.#addSources();
    }
  }

  /** Adds a message from staff. A reply that is still streaming stays below it. */
  addStaff({ text, by }: StaffMessage): void {
    const team = this.#context.language().say("chat.staff");
    const classes = "message staff";
    const label = element(
      "b",
      {},
      ...(by ? [element("bdi", {}, by), " · "] : []),
      element("span", {}, team),
    );
    this.#add(element("div", { class: classes, part: classes }, label, plainText(text)));
  }

  noteSources({ tool, display }: Outcome): void {
    const builtin = this.#context.tool(tool)?.builtin;
    if (builtin === "unanswered") {
      // What was found did not answer the question, so it is no source.
      this.#sources.clear();
    } else if (builtin === "documents") {
      for (const { title, url } of Object(display).passages ?? []) {
        this.#sources.set(String(title), String(url));
      }
    }
  }

  /** Until `endReply`, the text is inert: a screen reader hears it once, whole. */
  streamReply(text: string): void {
    this.#reply ??= { node: message("assistant", this.#context.language()), text: "", cost: 0 };
    const reply = this.#reply;
    reply.text += text;
    reply.timer ??= window.setTimeout(
      () => {
        const start = performance.now();
        reply.timer = undefined;
        reply.node.inert = true;
        reply.node.replaceChildren();
        appendAll(reply.node, renderMarkdown(reply.text));
        if (!reply.node.parentNode && reply.text.trim()) {
          this.#add(reply.node);
        }
        reply.cost = performance.now() - start;
      },
      Math.max(FRAME_MS, reply.cost / DRAWING_SHARE),
    );
  }

  endReply(): void {
    const reply = this.#reply;
    if (reply) {
      this.#reply = undefined;
      clearTimeout(reply.timer);
      reply.node.remove();
      this.addReply(reply.text);
    }
  }

  setCall(key: string, name: string, state: CallState): void {
    let row = this.#calls.get(key);
    if (!row) {
      this.endReply();
      row = {
        node: element("p", { class: "call", part: "call", "aria-atomic": "true" }),
        name,
        state,
      };
      this.#calls.set(key, row);
      this.#add(row.node);
    } else if (row.name === name && row.state === state) {
      return;
    }
    this.#drawCall(Object.assign(row, { name, state }));
  }

  /** Takes away the calls of a turn that ended before they could be judged. */
  dropUnfinished(): void {
    for (const [key, row] of this.#calls) {
      if (row.state === "preparing") {
        row.node.remove();
        this.#calls.delete(key);
      }
    }
  }

  relabel(): void {
    for (const row of this.#calls.values()) {
      this.#drawCall(row);
    }
    for (const speaker of ["visitor", "assistant", "staff"] as const) {
      for (const label of this.#node.querySelectorAll(`.${speaker} :is(.unseen, b > span)`)) {
        label.textContent = this.#context.language().say(`chat.${speaker}`);
      }
    }
  }

  #addSources(): void {
    if (this.#sources.size > 0) {
      const node = element(
        "p",
        { class: "sources", part: "sources" },
        this.#context.language().say("chat.sources"),
      );
      for (const [title, url] of [...this.#sources].slice(0, SOURCES)) {
        node.append(element("bdi", {}, ...[renderLink(url, [title])].flat()));
      }
      this.#sources.clear();
      this.#add(node);
    }
  }

  /** Messages that wait to be sent stay last. */
  #add(node: HTMLElement): void {
    this.#node.insertBefore(node, this.#node.querySelector(".unsent"));
  }

  #drawCall({ node, name, state }: CallRow): void {
    const language = this.#context.language();
    const tool = this.#context.tool(name);
    // A name that the manifest lacks is the model's invention, and is not shown as one of the site's actions.
    const wording = tool && new Wording(tool, language, this.#context.labels());
    const stage = STAGES[state];
    const sentence = stage && wording?.state(stage);

    const text = sentence
      ? element("span", {}, sentence)
      : element(
          "span",
          {},
          element("b", {}, wording?.name() ?? language.say("call.unnamed")),
          " · ",
          language.say(`call.${state}`),
        );
    node.dataset.state = state;
    node.replaceChildren(icon(ICONS[state]), text);
  }
}
