// The confirmation card: the form, the core's verdict as the visitor types, and their answer.
import type { Problem } from "../../core/types.js";
import type { Language } from "../../wording/language.js";
import { type Labels, Wording } from "../../wording/tool.js";
import type { CardAnswer, CardRequest } from "../confirm-element.js";
import { button, element, icon } from "../dom.js";
import { FormBuilder } from "./builder.js";
import type { Field } from "./field.js";
import { readPiece } from "./piece.js";
import { showProblems } from "./problems.js";

export { default as styles } from "../styles/card.css";

const UNCHECKED: Problem = { code: "unchecked", path: "", message: "" };

export interface CardOptions {
  request: CardRequest;
  /** What the fields start from. */
  text: string;
  language: Language;
  labels: Labels | undefined;
  onAnswer(answer: CardAnswer): void;
}

export class Card {
  readonly node: HTMLFormElement;
  readonly #options: CardOptions;
  readonly #wording: Wording;
  readonly #root: Field;
  readonly #confirmButton: HTMLButtonElement;
  #isInsistent: boolean;

  constructor(options: CardOptions) {
    const { request, text, language, labels, onAnswer } = options;
    const { tool, problems = [] } = request;
    this.#options = options;
    this.#wording = new Wording(tool, language, labels);
    this.#isInsistent = problems.length > 0;
    this.#root = new FormBuilder({
      schema: tool.inputSchema,
      askVisitor: tool.askVisitor ?? [],
      wording: this.#wording,
      onChange: () => this.#check(),
    }).build(readPiece(text));

    const isDestructive = tool.effect === "destructive";
    const isEmpty =
      text.replace(/\s/g, "") === "{}" &&
      this.#root.children().size === 0 &&
      this.#root.place.shape.unions.length === 0;
    this.#confirmButton = element(
      "button",
      { type: "submit", class: isDestructive ? "primary danger" : "primary", part: "confirm" },
      language.say("card.confirm"),
    );
    this.node = element(
      "form",
      {
        part: "card",
        lang: language.tag,
        novalidate: true,
        tabindex: "-1",
        "aria-labelledby": "title",
      },
      element("h2", { id: "title", part: "title", dir: "auto" }, this.#wording.title()),
      isDestructive
        ? element("p", { class: "intro warning" }, icon("alert"), language.say("card.destructive"))
        : element("p", { class: "intro" }, language.say("card.intro")),
      isEmpty && element("p", { class: "intro" }, language.say("card.nothing")),
      this.#root.node,
      element(
        "div",
        { class: "actions" },
        button(
          { class: "secondary", part: "decline" },
          () => onAnswer(false),
          language.say("card.decline"),
        ),
        this.#confirmButton,
      ),
    );

    // The second half of a double click belongs to the card that was here before.
    this.#confirmButton.addEventListener("click", (event) => {
      if (event.detail > 1) {
        event.preventDefault();
      }
    });
    this.node.addEventListener("input", () => this.#check());
    this.node.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
    this.#check();
  }

  /** The JSON text that confirming would send. */
  read(): string {
    return this.#root.read() ?? "{}";
  }

  /** Answers the problems of what the form holds, or undefined if it changed in the meantime. */
  async #check(): Promise<readonly Problem[] | undefined> {
    const { request } = this.#options;
    const text = this.read();
    let problems: readonly Problem[];
    try {
      const verdict = await request.check(text);
      const refusal = verdict.problems.length > 0 ? verdict.problems : [UNCHECKED];
      problems = verdict.decision === "deny" ? refusal : [];
    } catch {
      problems = [UNCHECKED];
    }
    if (text !== this.read()) {
      return undefined;
    }

    // The server's reasons stand until the values change. They do not block, since time may cure them.
    const earlier = text === request.arguments.trim() ? (request.problems ?? []) : [];
    showProblems(this.#root, [...problems, ...earlier], this.#wording, this.#isInsistent);

    // Not `disabled`: pressing it is how a visitor finds out what is still missing.
    this.#confirmButton.setAttribute("aria-disabled", String(problems.length > 0));
    return problems;
  }

  async #submit(): Promise<void> {
    this.#isInsistent = true;
    const problems = await this.#check();
    if (problems?.length === 0) {
      this.#options.onAnswer({ arguments: this.read() });
    } else if (problems) {
      showProblems(this.#root, problems, this.#wording, true)?.focus();
    }
  }
}
