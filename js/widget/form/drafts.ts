// What a value held in the branches that the visitor has left, so that switching loses nothing and
// sends nothing that belongs to another branch.
import type { Outline } from "../../core/outline.js";
import { chosenTags } from "./branches.js";
import { type Piece, readPiece } from "./piece.js";
import {
  canShow,
  containerKind,
  isForbidden,
  onlyChoice,
  type Shape,
  type Shapes,
} from "./shape.js";

interface Draft {
  /** The property, or undefined for a value that is not an object. */
  name: string | undefined;
  /** Undefined for a property that the branch did not declare. */
  shape: Shape | undefined;
  /** Undefined for an input that was left empty. */
  value: Piece | undefined;
}

const inputOf = ({ kinds, choices }: Shape) => JSON.stringify([kinds, choices]);

/** A property's schemas. One that is only required has none, and an undeclared one is undefined. */
function schemasOf({ properties, required }: Shape, name: string): Outline[] | undefined {
  return properties.get(name) ?? (required.has(name) ? [] : undefined);
}

export class Drafts {
  readonly #shapes: Shapes;
  /** Oldest first. */
  readonly #drafts: Draft[] = [];

  constructor(shapes: Shapes) {
    this.#shapes = shapes;
  }

  /** Notes what a branch holds as the visitor leaves it. */
  keep(shape: Shape, value: Piece | undefined): void {
    if (value?.kind !== "object") {
      this.#drafts.push({ name: undefined, shape, value });
      return;
    }
    for (const name of new Set([...value.children.keys(), ...shape.properties.keys()])) {
      const member = value.children.get(name);
      const schemas = schemasOf(shape, name);
      const declared = schemas && this.#shapes.describe(schemas, member);
      this.#drafts.push({ name, shape: declared, value: member });
    }
  }

  /** What a branch starts from: its fixed values, and the latest drafts that it has a place for. */
  valueFor(shape: Shape): Piece | undefined {
    const fixed = onlyChoice(shape);
    if (fixed) {
      return readPiece(fixed);
    }
    if (containerKind(shape, undefined) !== "object") {
      return this.#latest(undefined, () => shape);
    }

    const tags = chosenTags(shape, this.#shapes);
    const kept = this.#drafts.flatMap(({ name }) => name ?? []);
    const members = [...new Set([...kept, ...tags.keys(), ...shape.required])].flatMap((name) => {
      const text = tags.get(name) ?? this.#memberText(shape, name);
      return text ? `${JSON.stringify(name)}:${text}` : [];
    });
    return readPiece(`{${members.join(",")}}`);
  }

  #memberText(shape: Shape, name: string): string | undefined {
    const schemas = schemasOf(shape, name);
    if (!schemas) {
      // What no branch has declared stays on the card, where the visitor can remove it.
      const drafts = this.#drafts.filter((draft) => draft.name === name);
      return drafts.some((draft) => draft.shape) ? undefined : drafts.at(-1)?.value?.text;
    }
    if (isForbidden(schemas)) {
      return undefined;
    }
    const describe = (value?: Piece) => this.#shapes.describe(schemas, value);
    const text = this.#latest(name, describe)?.text;
    // A box that must be ticked is for the visitor to tick.
    const fixed = shape.required.has(name) ? onlyChoice(describe()) : undefined;
    return text ?? (fixed === "true" ? undefined : fixed);
  }

  /**
   * The latest draft that suits a field. One typed in the same sort of input suits it even if it
   * was empty or refused.
   */
  #latest(name: string | undefined, describe: (value?: Piece) => Shape): Piece | undefined {
    return this.#drafts.findLast(({ name: kept, shape, value }) => {
      if (kept !== name) {
        return false;
      }
      const target = describe(value);
      const isSameInput =
        shape &&
        inputOf(shape) === inputOf(target) &&
        shape.keywords.format === target.keywords.format;
      return isSameInput || (value && canShow(target, value));
    })?.value;
  }
}
