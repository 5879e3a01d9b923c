// What the visitor is agreeing to, at the head of the card, with whatever has just changed in it.
import type { Preview } from "../../core/types.js";
import type { Language } from "../../wording/language.js";
import { formatPreview, type WordedLine } from "../../wording/preview.js";
import { appendAll, element } from "../dom.js";

function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

function valuesOf(tag: "div" | "del" | "ins", line: WordedLine | undefined) {
  const values = line?.values.map((value) => element("bdi", {}, value));
  return values && appendAll(element(tag), values);
}

export class PreviewView {
  readonly node = element("dl", { part: "preview", hidden: true });
  /** The id of the preview on screen. */
  id: string | undefined;
  readonly #language: Language;
  #lines: WordedLine[] | undefined;

  constructor(language: Language) {
    this.#language = language;
  }

  /**
   * Draws a preview. If its text differs from the last one's, it marks the changes and answers
   * true.
   */
  show(preview: Preview): boolean {
    const lines = formatPreview(preview, { language: this.#language.requested });
    const before = this.#lines;
    this.id = preview.id;
    this.#lines = lines;
    if (isSame(lines, before)) {
      return false;
    }

    const unmatched = new Set(before);
    const rows = lines.map((line) => {
      const old = [...unmatched].find(({ label }) => label === line.label);
      unmatched.delete(old as WordedLine);
      return this.#row(line.label, before ? old : line, line);
    });
    const dropped = [...unmatched].map((old) => this.#row(old.label, old, undefined));
    this.node.replaceChildren(...rows, ...dropped);
    this.node.hidden = !this.node.hasChildNodes();
    return !this.node.hidden;
  }

  #row(label: string, old: WordedLine | undefined, line: WordedLine | undefined): HTMLElement {
    // Screen readers pass over <del> and <ins> in silence.
    const said = (key: "card.before" | "card.now") =>
      element("span", { class: "unseen" }, this.#language.say(key));
    const content = isSame(old, line)
      ? [valuesOf("div", line)]
      : [
          old && said("card.before"),
          valuesOf("del", old),
          line && said("card.now"),
          valuesOf("ins", line),
        ];
    return element("div", {}, element("dt", { dir: "auto" }, label), element("dd", {}, ...content));
  }
}
