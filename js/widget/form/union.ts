// A value that may take one of several shapes: a list to choose the branch from, and under it that
// branch's fields. The list only changes what is drawn. The core judges the value as a whole.

import type { Wording } from "../../wording/tool.js";
import { appendAll, element } from "../dom.js";
import { nameBranches } from "./branches.js";
import { Drafts } from "./drafts.js";
import { captionOf, type Field, focusFirst, newId, type Place } from "./field.js";
import { readPiece } from "./piece.js";
import type { Picks, Shapes, Union } from "./shape.js";

export { chosenTags } from "./branches.js";

export interface UnionOptions {
  shapes: Shapes;
  wording: Wording;
  /** Draws the chosen branch, in place of the one before. */
  draw(place: Place): Field;
  onChange(): void;
}

export function unionField(place: Place, options: UnionOptions): Field {
  const { shapes, wording, draw, onChange } = options;
  const drafts = new Drafts(shapes);
  const picks: Picks = new Map();
  /** A branch may hold a union of its own, so there can be several lists. */
  const choosers = new Map<unknown[], HTMLElement>();
  const content = element("div", { class: "branch" });
  const node =
    place.depth === 0
      ? element("div", { class: "group" }, content)
      : element(
          "fieldset",
          { class: "group" },
          element("legend", {}, ...captionOf(place, wording.language)),
          content,
        );
  let branch = draw({
    ...place,
    value: place.value ?? drafts.valueFor(place.shape),
    isBranch: true,
  });

  function chooser(union: Union): HTMLElement {
    const { label, names } = nameBranches(union, place.pattern, shapes, wording);
    const select = appendAll(
      element("select", { id: newId(), part: "input" }),
      names.map((name, index) => element("option", { selected: index === union.chosen }, name)),
    );
    select.addEventListener("change", () => {
      picks.set(union.source, select.selectedIndex);
      switchBranch();
    });
    const caption = element("label", { for: select.id, part: "label" }, element("bdi", {}, label));
    return element("div", { class: "field chooser", part: "field" }, caption, select);
  }

  /** A list that still applies is not touched, so that it keeps the focus. */
  function show(): void {
    const { unions } = branch.place.shape;
    for (const [source, list] of choosers) {
      if (!unions.some((union) => union.source === source)) {
        list.remove();
        choosers.delete(source);
      }
    }
    for (const union of unions) {
      picks.set(union.source, union.chosen);
      if (!choosers.has(union.source)) {
        choosers.set(union.source, node.insertBefore(chooser(union), content));
      }
    }
    content.replaceChildren(branch.node);
  }

  function switchBranch(): void {
    const text = branch.read();
    drafts.keep(branch.place.shape, text === undefined ? undefined : readPiece(text));
    const shape = shapes.describe(place.schemas, undefined, picks);
    branch = draw({ ...branch.place, shape, value: drafts.valueFor(shape) });
    show();
    onChange();
  }

  show();
  return {
    get place() {
      return branch.place;
    },
    node,
    read: () => branch.read(),
    children: () => branch.children(),
    mistake: () => branch.mistake?.(),
    showProblem: (text) => branch.showProblem(text),
    // A group has no input of its own to correct, so it starts at the list.
    focus: () => (branch.children().size > 0 ? focusFirst(node) : branch.focus()),
    isUnvisited: () => branch.isUnvisited(),
  };
}
