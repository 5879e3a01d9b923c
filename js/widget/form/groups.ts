// The fields that hold other fields, and the buttons that add and remove those.
import type { Language } from "../../wording/language.js";
import { appendAll, button, type Child, element, icon, nameButton } from "../dom.js";
import { captionOf, type Field, focusFirst, type Place, problemLine, setText } from "./field.js";

interface Members extends Pick<Field, "children"> {
  /** The JSON text of the whole, from that of each member that is not left out. */
  write(texts: Map<string, string>): string;
}

export class Groups {
  readonly #language: Language;
  readonly #onChange: () => void;

  /** `onChange` is called when a field is added or removed, which raises no `input` event. */
  constructor(language: Language, onChange: () => void) {
    this.#language = language;
    this.#onChange = onChange;
  }

  /** An object or a list. What the visitor leaves alone is sent with the text that it came with. */
  group(place: Place, content: Child[], { children, write }: Members): Field {
    const { value, depth, isBranch } = place;
    const problem = problemLine();
    const legend = element("legend", {}, ...captionOf(place, this.#language));
    const node =
      depth === 0 || isBranch
        ? element("div", { class: "group" })
        : element("fieldset", { class: "group", "aria-describedby": problem.id }, legend);
    appendAll(node, [...content, problem]);

    return {
      place,
      node,
      children,
      read() {
        const texts = new Map<string, string>();
        for (const [name, child] of children()) {
          // An item cannot be left out without moving those after it.
          const text = child.read() ?? (child.place.role === "item" ? "null" : undefined);
          if (text !== undefined) {
            texts.set(name, text);
          }
        }
        const isUntouched =
          value?.kind !== "null" &&
          value?.children.size === texts.size &&
          [...texts].every(([name, text]) => value.children.get(name)?.text === text);
        return isUntouched ? value.text : write(texts);
      },
      showProblem: (text) => setText(problem, text),
      focus: () => focusFirst(node),
      isUnvisited: () => !value && [...children().values()].every((child) => child.isUnvisited()),
    };
  }

  /** Stands for a member that is left out, or null, with a button to put it in. */
  absent(place: Place, text: string | undefined, add: () => void): Field {
    const language = this.#language;
    const problem = problemLine();
    const caption = place.label + (text ? ` (${language.say("card.none")})` : "");
    const adder = this.addButton(caption, caption, add);
    return {
      place,
      node: element("div", {}, adder, problem),
      read: () => text,
      children: () => new Map(),
      showProblem: (message) => setText(problem, message),
      focus: () => adder.focus(),
      isUnvisited: () => false,
    };
  }

  addButton(name: string, text: string, add: () => void): HTMLElement {
    const label = this.#language.say("card.addTo", { name });
    return button({ class: "add", "aria-label": label }, this.#changing(add), icon("plus"), text);
  }

  removeButton(place: Place, remove: () => void): HTMLElement {
    const node = button({ class: "remove" }, this.#changing(remove), icon("close"));
    nameButton(node, this.#language.say("card.remove", { name: place.label }));
    return node;
  }

  #changing(change: () => void): () => void {
    return () => {
      change();
      this.#onChange();
    };
  }
}
