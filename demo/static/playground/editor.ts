// Makes a <textarea> fit to write YAML in. A copy of its text lies behind it and wraps as it does,
// which gives it its height, its line numbers and the marks under its problems.
import type { Place } from "../../../js/server/config/files/places.js";
import { element } from "../dom.js";

type Position = Pick<Place, "line" | "column">;

/** What is marked at a problem's place: one name, or else one character. */
const MARKED = /^([\p{L}\d_]+|.?)/u;

export class Editor {
  readonly #field: HTMLTextAreaElement;
  readonly #copy = element("div", "copy");
  #marks: Position[] = [];

  constructor(field: HTMLTextAreaElement) {
    this.#field = field;
    this.#copy.ariaHidden = "true";
    field.before(this.#copy);
    field.addEventListener("input", () => this.mark([]));
    field.addEventListener("keydown", (event) => this.#keepIndent(event));
  }

  get text(): string {
    return this.#field.value;
  }

  set text(text: string) {
    this.#field.value = text;
    this.mark([]);
  }

  mark(places: Position[]): void {
    this.#marks = places;
    const lines = this.text.split("\n").map((text, index) => this.#line(text, index + 1));
    this.#copy.replaceChildren(...lines);
  }

  /** Puts the caret there, and brings it into view. */
  goTo({ line, column }: Position): void {
    const lines = this.text.split("\n").slice(0, line);
    const start = [...(lines.pop() ?? "")].slice(0, column - 1).join("");
    const offset = [...lines, start].join("\n").length;
    this.#field.focus({ preventScroll: true });
    this.#field.setSelectionRange(offset, offset);
    this.#copy.children[line - 1]?.scrollIntoView({ block: "nearest" });
  }

  #line(text: string, number: number): HTMLElement {
    const place = this.#marks.find(({ line }) => line === number);
    if (!place) {
      return element("div", "", text);
    }
    const before = [...text].slice(0, place.column - 1).join("");
    const [, marked = "", after] = text.slice(before.length).split(MARKED);
    return element("div", "marked", before, element("mark", "", marked), after);
  }

  #keepIndent(event: KeyboardEvent): void {
    if (event.key === "Enter" && !event.isComposing) {
      const line = this.text.slice(0, this.#field.selectionStart).split("\n").at(-1) ?? "";
      const indent = /^[ -]*/.exec(line)?.[0].length ?? 0;
      // Only execCommand keeps the browser's undo history.
      if (document.execCommand("insertText", false, `\n${" ".repeat(indent)}`)) {
        event.preventDefault();
      }
    }
  }
}
