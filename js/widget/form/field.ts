// One value on the card: its label, its input, and the place for its problem.

import type { Outline } from "../../core/outline.js";
import type { Language } from "../../wording/language.js";
import { button, type Child, element, icon } from "../dom.js";
import type { Control, Mistake } from "./controls.js";
import type { Piece } from "./piece.js";
import type { Shape } from "./shape.js";

/** Where a value stands in the arguments, and what is known of it. */
export interface Place {
  /** Its name in the parent. */
  name: string;
  /** Its JSON Pointer, with `*` for each item. */
  pattern: string;
  depth: number;
  label: string;
  /** The schemas that apply to it, and what they say of it. */
  schemas: Outline[];
  shape: Shape;
  value: Piece | undefined;
  /** "optional" and "required" are as the schema says. An "extra" is sent but not declared. */
  role: "required" | "optional" | "extra" | "item";
  /** Typed by the visitor and kept from the model. */
  isPrivate: boolean;
  /** Drawn under a list of branches, whose group already bears its label. */
  isBranch?: boolean;
}

export interface Field {
  place: Place;
  node: HTMLElement;
  /** The JSON text to send, or undefined to leave the value out. */
  read(): string | undefined;
  /** The fields within, by the name or index they will be sent under. */
  children(): Map<string, Field>;
  mistake?(): Mistake | undefined;
  showProblem(text: string): void;
  focus(): void;
  /** Whether it is empty and untouched, so that it is too early to report it as missing. */
  isUnvisited(): boolean;
}

// What changes the meaning of text, or hides some, without being seen. The joiners that emoji and
// some scripts need are not counted.
const INVISIBLE = /(?![\t\n\r]|\u200c|\u200d)[\p{Cc}\p{Cf}]|[\u{e0100}-\u{e01ef}]/gu;

let identifiers = 0;

export const newId = (): string => `field-${identifiers++}`;

/** A line that screen readers announce when it changes, and read with the input it describes. */
export function problemLine(): HTMLElement {
  return element("p", { id: newId(), class: "problem", part: "problem", "aria-live": "polite" });
}

/** Sets text only if it differs, so that a live region does not repeat itself. */
export function setText(node: HTMLElement, text: string): void {
  if (node.textContent !== text) {
    node.textContent = text;
  }
}

/** The label's text, and what else the visitor should know before filling the value in. */
export function captionOf({ label, role, shape }: Place, language: Language): Child[] {
  return [
    element("bdi", {}, label),
    role === "optional" &&
      !shape.keywords.readOnly &&
      element("small", {}, ` (${language.say("card.optional")})`),
  ];
}

/** Whether a one-line input is too narrow to show all its text. */
function isClipped(input: Control["node"]): boolean {
  const isOneLine = ["text", "email", "url", "tel"].includes(input.type);
  return isOneLine && input.scrollWidth > input.clientWidth + 1;
}

/** A value that the chosen branch settles. The list of branches shows it, so it has no input. */
export function settledField(place: Place): Field {
  const node = problemLine();
  return {
    place,
    node,
    read: () => place.value?.text,
    children: () => new Map(),
    showProblem: (text) => setText(node, text),
    focus: () => focusFirst(node.closest(".branch")?.parentElement),
    isUnvisited: () => false,
  };
}

/** The same field, to be read and not changed. */
export function fixedField({ place, node, showProblem }: Field): Field {
  for (const control of node.querySelectorAll("button")) {
    control.remove();
  }
  for (const input of node.querySelectorAll("input, select, textarea")) {
    // Browsers ignore `readonly` on lists, checkboxes and radio buttons.
    const isPicked = input.matches("select, [type=checkbox], [type=radio]");
    input.toggleAttribute(isPicked ? "disabled" : "readonly", true);
  }
  node.classList.add("fixed");
  return { ...settledField(place), node, showProblem, focus: () => focusFirst(node) };
}

/** Moves the focus to the first control within `node`. */
export function focusFirst(node: Element | null | undefined): void {
  node?.querySelector<HTMLElement>("input, select, textarea, button")?.focus();
}

export function valueField(place: Place, control: Control, language: Language): Field {
  const { value, role, shape } = place;
  const input = control.node;
  const problem = problemLine();
  const hint = element("div", { id: `${problem.id}-hint`, class: "hint" });

  input.id = `${problem.id}-input`;
  input.name = place.name;
  input.part.add("input");
  input.setAttribute("aria-describedby", `${problem.id} ${hint.id}`);
  input.setAttribute("aria-required", String(role === "required" && input.type !== "checkbox"));
  if (value?.text === "null" || value?.text === '""') {
    input.setAttribute(
      "placeholder",
      language.say(value.text === "null" ? "card.none" : "card.empty"),
    );
  }

  const stateOf = () =>
    input instanceof HTMLInputElement
      ? `${input.checked} ${input.validity.badInput} ${input.value}`
      : input.value;
  const initialState = stateOf();
  let isVisited = value !== undefined;

  function removeInvisible(): void {
    input.value = input.value.replace(INVISIBLE, "");
    input.dispatchEvent(new Event("input", { bubbles: true }));
    input.focus();
  }

  function drawHint(): void {
    const count = input.value.match(INVISIBLE)?.length ?? 0;
    const { description } = shape.keywords;
    const lines: (Child[] | false | undefined)[] = [
      isClipped(input) && [element("bdi", { class: "whole" }, input.value)],
      control.hint && [control.hint()],
      // Only an `askVisitor` field shows its description. Any other was written for the model.
      place.isPrivate && typeof description === "string" && [description],
      place.isPrivate && [icon("shield"), language.say("card.private")],
      count > 0 && [
        icon("alert"),
        language.say("card.hidden", { count }),
        !input.closest(".fixed") &&
          button({ class: "link" }, removeInvisible, language.say("card.removeHidden")),
      ],
    ];
    const nodes = lines.flatMap((line) => (line ? element("p", {}, ...line) : []));
    // The hint is replaced only if its text changed, since its button would lose the focus.
    if (nodes.map((node) => node.textContent).join("") !== hint.textContent) {
      hint.replaceChildren(...nodes);
    }
  }

  drawHint();
  // The hint is drawn a frame later, since it changes the layout that is being observed.
  new ResizeObserver(() => requestAnimationFrame(drawHint)).observe(input);
  input.addEventListener("input", () => {
    isVisited = true;
    drawHint();
  });

  /** What an emptied input means. */
  function emptyText(): string | undefined {
    if (role === "optional" || role === "extra") {
      return undefined;
    }
    if (shape.kinds.includes("null")) {
      return "null";
    }
    return role === "item" ? '""' : undefined;
  }

  const label = element("label", { for: input.id, part: "label" }, ...captionOf(place, language));
  const classes = input.type === "checkbox" ? "field checkbox" : "field";
  return {
    place,
    node: element("div", { class: classes, part: "field" }, label, input, problem, hint),
    read: () =>
      value && stateOf() === initialState ? value.text : (control.read() ?? emptyText()),
    mistake: () => control.mistake?.(),
    children: () => new Map(),
    showProblem(text) {
      setText(problem, text);
      input.setAttribute("aria-invalid", String(text !== ""));
    },
    focus: () => input.focus(),
    isUnvisited: () => !isVisited,
  };
}
