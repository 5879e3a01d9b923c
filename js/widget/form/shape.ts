// What a schema says about how to show one value. This only chooses inputs: whether a value is
// acceptable is always the core's decision, and a value the schema does not explain is still shown.
import { parseJson, stringifyJson } from "../../core/json.js";
import type { Outline } from "../../core/outline.js";
import { MAX_SCHEMA_STEPS } from "../limits.js";
import type { Kind, Piece } from "./piece.js";

export interface Choice {
  /** The value, as JSON text. */
  text: string;
  title?: string;
}

export interface Shape {
  /** The keywords that apply, through references and combinations. The nearest one wins. */
  keywords: Outline["keywords"];
  /** The kinds declared, null included. Empty when anything goes. */
  kinds: Kind[];
  integer: boolean;
  choices?: Choice[];
  properties: Map<string, Outline[]>;
  /** All the schemas that it was made from. */
  schemas: Outline[];
  required: Set<string>;
  /** Properties of which one is enough, as in "an email or a phone". */
  alternatives: string[];
  /** The unions whose branch the visitor may choose. The rest of the shape is that of `chosen`. */
  unions: Union[];
}

export interface Union {
  /** The list under `anyOf` or `oneOf`, which identifies it. */
  source: Outline[];
  branches: Shape[];
  chosen: number;
}

/** The branches that the visitor has chosen, by their union's `source`. */
export type Picks = Map<Outline[], number>;

interface Branch {
  schema: Outline;
  shape: Shape;
}

/** How the JSON text of each format begins, for the formats that have an input of their own. */
const FORMAT_PREFIXES = new Map<unknown, RegExp>([
  ["email", /^"[^:]*@/],
  ["uri", /^"[a-z][\w+.-]*:/i],
  ["date", /^"[\d-]{10}"/],
  ["time", /^"\d\d:/],
  ["date-time", /^"[\d-]{10}[t ]/i],
]);

/** A value's JSON text in one spelling, so that choices can be compared as text. */
export const plainText = (piece: Pick<Piece, "text">): string =>
  stringifyJson(parseJson(piece.text));

const isAlternative = ({ required, properties }: Shape) =>
  required.size === 1 && properties.size === 0;

/** The JSON text of the one value that a shape allows, if it allows only one. */
export const onlyChoice = ({ choices }: Shape): string | undefined =>
  choices?.length === 1 ? choices[0]?.text : undefined;

/** Whether the shape's input is the right sort for the value, which may still be refused. */
export function canShow({ kinds, choices, keywords }: Shape, value: Piece): boolean {
  if (choices) {
    return choices.some((choice) => choice.text === plainText(value));
  }
  const prefix = value.kind === "string" ? FORMAT_PREFIXES.get(keywords.format) : undefined;
  return (kinds.length === 0 || kinds.includes(value.kind)) && (prefix?.test(value.text) ?? true);
}

/** The value's own kind decides, so that it is shown as it is even where the schema disagrees. */
export function containerKind(
  shape: Shape,
  value: Piece | undefined,
): "object" | "array" | undefined {
  const declared = shape.kinds.find((kind) => kind !== "null");
  const implied = shape.properties.size > 0 || shape.required.size > 0 ? "object" : undefined;
  const kind = value && value.kind !== "null" ? value.kind : (declared ?? implied);
  return !shape.choices && (kind === "object" || kind === "array") ? kind : undefined;
}

/** The branches worth choosing between. Those that would get the same plain input count as one. */
function distinct(branches: Branch[], outer: Shape): Branch[] {
  const byInput = new Map<unknown, Branch>();
  for (const branch of branches) {
    const { kinds, choices, keywords, unions } = branch.shape;
    const isPlain = !choices && unions.length === 0 && !containerKind(branch.shape, undefined);
    const isRuledOut =
      kinds.length > 0 &&
      outer.kinds.length > 0 &&
      !kinds.some((kind) => outer.kinds.includes(kind));
    if (isRuledOut || (isPlain && kinds.length === 0)) {
      continue;
    }
    const format = FORMAT_PREFIXES.has(keywords.format) ? keywords.format : "";
    const input = isPlain ? `${kinds} ${format}` : branch;
    const first = byInput.get(input);
    if (first) {
      first.shape.keywords.title = undefined;
    } else {
      byInput.set(input, branch);
    }
  }
  return [...byInput.values()];
}

/** The schemas of an array's item at `index`. */
export function itemSchemas({ schemas }: Shape, index: number): Outline[] {
  return schemas.flatMap(({ prefixItems, items }) => prefixItems[index] ?? items);
}

export const isForbidden = (schemas: Outline[] = []): boolean =>
  schemas.some((schema) => schema.forbidden);

/** Whether any value within `root` has branches to choose from. Most `anyOf` lists are not that. */
export function hasUnion(root: Outline): boolean {
  const all = new Set([root]);
  for (const { properties, others, prefixItems, items, parts, anyOf, oneOf } of all) {
    const inner = [[...properties.values()], others, prefixItems, items, parts, anyOf, oneOf];
    for (const schema of inner.flat().filter(Boolean)) {
      all.add(schema);
    }
  }
  return [...all].some((schema) => new Shapes().describe([schema]).unions.length > 0);
}

/** Merges what applies to a value, through the branches that it or the visitor selects. */
export class Shapes {
  #steps = 0;
  #picks: Picks | undefined;

  describe(schemas: Outline[], value?: Piece, picks?: Picks): Shape {
    this.#steps = 0;
    this.#picks = picks;
    return this.#shapeOf(schemas, value);
  }

  #shapeOf(schemas: Outline[], value: Piece | undefined): Shape {
    const shape: Shape = {
      keywords: {},
      kinds: [],
      integer: false,
      properties: new Map(),
      schemas: [],
      required: new Set(),
      alternatives: [],
      unions: [],
    };
    for (const schema of schemas) {
      this.#apply(shape, schema, value);
    }
    return shape;
  }

  #apply(shape: Shape, schema: Outline | undefined, value: Piece | undefined): void {
    if (!schema || this.#steps++ > MAX_SCHEMA_STEPS) {
      return;
    }
    shape.schemas.push(schema);
    shape.keywords = { ...schema.keywords, ...shape.keywords };
    shape.integer ||= schema.integer;
    if (shape.kinds.length === 0) {
      shape.kinds = [...schema.kinds];
    }
    if (schema.choices) {
      shape.choices ??= schema.choices.map((text) => ({ text: plainText({ text }) }));
    }
    for (const [name, property] of schema.properties) {
      shape.properties.set(name, [...(shape.properties.get(name) ?? []), property]);
    }
    for (const name of schema.required) {
      shape.required.add(name);
    }

    for (const part of schema.parts) {
      this.#apply(shape, part, value);
    }
    for (const branches of [schema.anyOf, schema.oneOf].filter((list) => list.length > 0)) {
      this.#applyUnion(shape, branches, value);
    }
  }

  #applyUnion(shape: Shape, schemas: Outline[], value: Piece | undefined): void {
    const all = schemas.map((schema) => ({ schema, shape: this.#shapeOf([schema], value) }));
    const branches = all.filter((branch) => branch.shape.kinds.join() !== "null");

    if (branches.every(({ shape: { choices, unions } }) => choices && unions.length === 0)) {
      shape.choices ??= branches.flatMap(({ shape: { choices = [], keywords } }) =>
        choices.map((choice) =>
          choices.length === 1 && typeof keywords.title === "string"
            ? { ...choice, title: keywords.title }
            : choice,
        ),
      );
    } else if (branches.every((branch) => isAlternative(branch.shape))) {
      shape.alternatives = branches.flatMap((branch) => [...branch.shape.required]);
    } else {
      this.#applyBranch(shape, schemas, distinct(branches, shape), value);
    }

    if (branches.length < all.length) {
      shape.kinds.push("null");
    }
  }

  /** Applies the branch that the visitor chose, or else the one that the value fits best. */
  #applyBranch(
    shape: Shape,
    source: Outline[],
    branches: Branch[],
    value: Piece | undefined,
  ): void {
    const scores = branches.map((branch) => this.#fit(branch.shape, value));
    const chosen = this.#picks?.get(source) ?? scores.indexOf(Math.max(...scores));
    const branch = branches[chosen];
    if (!branch || branches.length === 1 || shape.unions.some((each) => each.source === source)) {
      this.#apply(shape, branch?.schema, value);
      return;
    }

    shape.unions.push({ source, branches: branches.map((each) => each.shape), chosen });
    // A branch's title names the branch, not the value.
    shape.keywords = { title: undefined, ...shape.keywords };
    const { kinds } = shape;
    shape.kinds = [];
    this.#apply(shape, branch.schema, value);
    shape.kinds = shape.kinds.length > 0 ? shape.kinds : kinds;
  }

  /** How well a branch explains the value: its kind first, then discriminators, then names. */
  #fit(branch: Shape, value: Piece | undefined): number {
    if (!value) {
      return 0;
    }
    if (!canShow(branch, value)) {
      return Number.MIN_SAFE_INTEGER;
    }
    // Where a union offers a list of values or any text, the narrower branch wins.
    let score = branch.choices || FORMAT_PREFIXES.has(branch.keywords.format) ? 1 : 0;
    for (const name of branch.required) {
      score += value.children.has(name) ? 1 : -100;
    }
    for (const [name, schemas] of branch.properties) {
      const member = value.children.get(name);
      if (member) {
        const { choices } = this.#shapeOf(schemas, member);
        const isExcluded = choices?.every((choice) => choice.text !== plainText(member));
        score += isExcluded ? -100_000 : 1;
      }
    }
    return score;
  }
}
