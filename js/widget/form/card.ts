// The confirmation card: the preview, the form, the verdict as the visitor types, and their answer.
import { lastCore } from "../../core/load.js";
import { type Outline, outlineOf } from "../../core/outline.js";
import type { Problem } from "../../core/types.js";
import type { Language } from "../../wording/language.js";
import { type Labels, Wording } from "../../wording/tool.js";
import { button, element, icon } from "../dom.js";
import { TYPING_PAUSE_MS } from "../limits.js";
import cardStyles from "../styles/card.css";
import previewStyles from "../styles/preview.css";
import { FormBuilder } from "./builder.js";
import { type Field, setText } from "./field.js";
import { readPiece } from "./piece.js";
import { PreviewView } from "./preview.js";
import { mistakesIn, showProblems } from "./problems.js";
import type { CardAnswer, CardRequest, CardVerdict } from "./request.js";

export const styles = [cardStyles, previewStyles];

const UNCHECKED: Problem = { code: "unchecked", path: "", message: "" };

export interface CardOptions {
  request: CardRequest;
  outline: Outline;
  /** What the fields start from. */
  text: string;
  language: Language;
  labels: Labels | undefined;
  onAnswer(answer: CardAnswer): void;
}

/** The result of checking the form. `isNews` says that it changed the preview on screen. */
interface Finding {
  problems: readonly Problem[];
  isNews: boolean;
}

/** A client's request has the outline, even where the core is in a worker. One made by hand has not. */
export async function outlineFor(request: CardRequest): Promise<Outline> {
  return request.outline?.() ?? outlineOf(await lastCore(), request.tool.inputSchema);
}

export class Card {
  readonly node: HTMLFormElement;
  readonly #options: CardOptions;
  readonly #wording: Wording;
  readonly #builder: FormBuilder;
  readonly #root: Field;
  readonly #preview: PreviewView;
  readonly #escalation = element("p", { class: "escalation", part: "escalation", dir: "auto" });
  readonly #status = element("p", { class: "status", part: "status", role: "status" });
  readonly #confirmButton: HTMLButtonElement;
  #isInsistent: boolean;
  /** The text that passed the last check. The preview on screen is its own. */
  #accepted: string | undefined;
  /** The text that the preview on screen was made for. */
  #previewed: string;
  #news: "card.changed" | "card.updated" | undefined;
  /** Counts edits and checks, so that the answer to an older one is dropped. */
  #round = 0;
  #timer: number | undefined;

  constructor(options: CardOptions) {
    const { request, text, language, labels } = options;
    const { tool, preview, changed, problems = [] } = request;
    this.#options = options;
    this.#wording = new Wording(tool, language, labels);
    this.#isInsistent = problems.length > 0;
    this.#previewed = (request.proposed ?? request.arguments).trim();
    this.#preview = new PreviewView(language);
    for (const shown of preview ? [changed ?? preview, preview] : []) {
      this.#preview.show(shown);
    }
    this.#news = changed && "card.changed";
    this.#showEscalation(request);

    this.#builder = new FormBuilder({
      outline: options.outline,
      askVisitor: tool.askVisitor ?? [],
      choices: request.choices ?? {},
      fold: preview?.lines.length ? { isOpen: text.trim() !== this.#previewed } : undefined,
      wording: this.#wording,
      onChange: () => this.#onEdit(0),
    });
    this.#root = this.#builder.build(readPiece(text));

    const classes = tool.effect === "destructive" ? "primary danger" : "primary";
    this.#confirmButton = element(
      "button",
      { type: "submit", class: classes, part: "confirm" },
      language.say("card.confirm"),
    );
    this.node = this.#draw();
    this.#listen();

    // A preview is made only for arguments that have passed, and asking again costs a request.
    const isComplete = preview && problems.length === 0 && !tool.askVisitor?.length;
    this.#accepted = isComplete ? this.#previewed : undefined;
    this.#showState(this.read() === this.#previewed ? "ready" : "waiting");
    if (!this.#isAccepted()) {
      this.#check();
    }
  }

  /** The JSON text that confirming would send. */
  read(): string {
    return this.#root.read() ?? "{}";
  }

  #draw(): HTMLFormElement {
    const { request, text, language, onAnswer } = this.#options;
    const isEmpty =
      !request.preview &&
      text.replace(/\s/g, "") === "{}" &&
      this.#root.children().size === 0 &&
      this.#root.place.shape.unions.length === 0;
    return element(
      "form",
      {
        part: "card",
        lang: language.tag,
        novalidate: true,
        tabindex: "-1",
        "aria-labelledby": "title",
      },
      element("h2", { id: "title", part: "title", dir: "auto" }, this.#wording.title()),
      request.tool.effect === "destructive"
        ? element("p", { class: "intro warning" }, icon("alert"), language.say("card.destructive"))
        : element("p", { class: "intro" }, language.say("card.intro")),
      isEmpty && element("p", { class: "intro" }, language.say("card.nothing")),
      this.#preview.node,
      this.#escalation,
      this.#root.node,
      element(
        "div",
        { class: "actions" },
        this.#status,
        button(
          { class: "secondary", part: "decline" },
          (event) => event.detail > 1 || onAnswer(false),
          language.say("card.decline"),
        ),
        this.#confirmButton,
      ),
    );
  }

  #listen(): void {
    // The second half of a double click belongs to the card that was here before.
    this.#confirmButton.addEventListener("click", (event) => {
      if (event.detail > 1) {
        event.preventDefault();
      }
    });
    this.node.addEventListener("input", ({ target }) => {
      const isPicked = (target as Element).matches("select, [type=radio], [type=checkbox]");
      this.#onEdit(isPicked ? 0 : TYPING_PAUSE_MS);
    });
    this.node.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
  }

  #isAccepted(): boolean {
    return this.#accepted === this.read() && mistakesIn(this.#root).length === 0;
  }

  #onEdit(pauseMs: number): void {
    this.#options.request.keep?.(this.read());
    this.#round++;
    this.#accepted = undefined;
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.node.isConnected && this.#check(), pauseMs);
    if (!this.#preview.node.hidden) {
      this.#showState("waiting");
    }
  }

  /** Checks what the form holds. Undefined if that changed in the meantime. */
  async #check(): Promise<Finding | undefined> {
    const { request } = this.#options;
    const round = ++this.#round;
    const text = this.read();
    clearTimeout(this.#timer);
    let verdict: CardVerdict = { decision: "deny", problems: [] };
    try {
      verdict = await request.check(text);
    } catch {
      // The refusal above stands, and the visitor is told that the values could not be checked.
    }
    if (round !== this.#round || text !== this.read() || !this.node.isConnected) {
      return undefined;
    }

    const refusal = verdict.problems.length > 0 ? verdict.problems : [UNCHECKED];
    const mistakes = mistakesIn(this.#root);
    const problems = [...mistakes, ...(verdict.decision === "deny" ? refusal : [])];
    const preview = mistakes.length === 0 ? verdict.preview : undefined;
    const isNews = preview !== undefined && this.#preview.show(preview);
    this.#previewed = preview ? text : this.#previewed;
    this.#news = isNews ? "card.updated" : this.#news;
    this.#accepted = problems.length === 0 ? text : undefined;
    if (verdict.decision !== "deny") {
      this.#showEscalation(verdict);
    }
    if (verdict.choices) {
      this.#builder.offer(verdict.choices);
    }

    // The server's reasons stand until the values change. They do not block, since time may cure them.
    const earlier = text === request.arguments.trim() ? (request.problems ?? []) : [];
    showProblems(this.#root, [...problems, ...earlier], this.#wording, this.#isInsistent);
    this.#showState(problems.length === 0 ? "ready" : "refused");
    return { problems, isNews };
  }

  #showEscalation({ escalation = [] }: Pick<CardRequest, "escalation">): void {
    setText(this.#escalation, escalation.map((rule) => this.#wording.problem(rule)).join(" "));
  }

  #showState(state: "waiting" | "ready" | "refused"): void {
    const { node } = this.#preview;
    const isStale =
      state !== "ready" && this.#shared(this.read()) !== this.#shared(this.#previewed);
    const stale = state === "waiting" ? "card.updating" : "card.stale";
    const key = isStale && !node.hidden ? stale : this.#news;
    node.classList.toggle("stale", isStale);
    node.setAttribute("aria-busy", String(state === "waiting"));
    this.#status.classList.toggle("news", key === this.#news);
    setText(this.#status, key ? this.#wording.language.say(key) : "");

    // Not `disabled`: pressing it is how a visitor finds out what is still missing.
    this.#confirmButton.setAttribute("aria-disabled", String(state !== "ready"));
  }

  /**
   * The arguments less the `askVisitor` ones, so that a half-typed phone number does not mark the
   * preview as stale.
   */
  #shared(text: string): string {
    const { askVisitor = [] } = this.#options.request.tool;
    const members = [...readPiece(text).children].filter(([name]) => !askVisitor.includes(name));
    return members.map(([name, piece]) => name + piece.text).join();
  }

  /** After an edit, this waits for its check, and sends nothing if that changes the preview. */
  async #submit(): Promise<void> {
    this.#isInsistent = true;
    const finding = this.#isAccepted() ? { problems: [], isNews: false } : await this.#check();
    if (!finding) {
      return;
    }
    if (finding.problems.length > 0) {
      showProblems(this.#root, finding.problems, this.#wording, true)?.focus();
      this.node.querySelector(".problem:not(:empty)")?.scrollIntoView({ block: "nearest" });
    } else if (finding.isNews) {
      this.#preview.node.scrollIntoView({ block: "nearest" });
    } else {
      const { id } = this.#preview;
      this.#options.onAnswer({ arguments: this.read(), ...(id !== undefined && { preview: id }) });
    }
  }
}
