// What a schema says about how to show one value. This only chooses inputs: whether a value is
// acceptable is always the core's decision, and a value the schema does not explain is still shown.
import { parseJson, stringifyJson } from "../../core/json.js";
import { MAX_SCHEMA_STEPS } from "../limits.js";
import { type Kind, namesOf, type Piece } from "./piece.js";

type Keywords = Record<string, unknown>;

export interface Choice {
  /** The value, as JSON text. */
  text: string;
  title?: string;
}

export interface Shape {
  /** The keywords that apply, through references and combinations. The nearest one wins. */
  keywords: Keywords;
  /** The kinds declared, null included. Empty when anything goes. */
  kinds: Kind[];
  integer: boolean;
  choices?: Choice[];
  properties: Map<string, unknown[]>;
  required: Set<string>;
  /** Properties of which one is enough, as in "an email or a phone". */
  alternatives: string[];
}

const isObject = (value: unknown): value is Keywords => typeof value === "object" && value !== null;
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The same value always gives the same text, which is how choices are compared. */
export const plainText = (piece: Piece): string => stringifyJson(parseJson(piece.text));

const isAlternative = ({ required, properties }: Shape) =>
  required.size === 1 && properties.size === 0;

/** The schemas of an array's item at `index`. */
export function itemSchemas({ keywords }: Shape, index: number): unknown[] {
  const { prefixItems, items, additionalItems } = keywords;
  return Array.isArray(items)
    ? [items[index] ?? additionalItems]
    : [listOf(prefixItems)[index] ?? items];
}

/** Describes values by the schemas within one tool's `inputSchema`. */
export class Shapes {
  readonly #root: unknown;
  readonly #named = new Map<string, Keywords>();
  #steps = 0;

  constructor(root: unknown) {
    this.#root = root;
    this.#collectNames(root);
  }

  describe(schemas: unknown[], value: Piece | undefined): Shape {
    this.#steps = 0;
    return this.#shapeOf(schemas, value);
  }

  #shapeOf(schemas: unknown[], value: Piece | undefined): Shape {
    const shape: Shape = {
      keywords: {},
      kinds: [],
      integer: false,
      properties: new Map(),
      required: new Set(),
      alternatives: [],
    };
    for (const schema of schemas) {
      this.#apply(shape, schema, value);
    }
    return shape;
  }

  #apply(shape: Shape, schema: unknown, value: Piece | undefined): void {
    if (!isObject(schema) || this.#steps++ > MAX_SCHEMA_STEPS) {
      return;
    }
    shape.keywords = { ...schema, ...shape.keywords };

    const types = [schema.type ?? []].flat();
    shape.integer ||= types.includes("integer") && !types.includes("number");
    if (shape.kinds.length === 0 && types.length > 0) {
      shape.kinds = types.map((type) => (type === "integer" ? "number" : type)) as Kind[];
      if (schema.nullable === true) {
        shape.kinds.push("null");
      }
    }

    const values = "const" in schema ? [schema.const] : schema.enum;
    if (Array.isArray(values)) {
      shape.choices ??= values.map((choice) => ({ text: stringifyJson(choice) }));
    }
    for (const [name, property] of Object.entries(schema.properties ?? {})) {
      shape.properties.set(name, [...(shape.properties.get(name) ?? []), property]);
    }
    for (const name of listOf(schema.required)) {
      shape.required.add(String(name));
    }

    for (const part of [this.#follow(schema.$ref ?? schema.$dynamicRef), ...listOf(schema.allOf)]) {
      this.#apply(shape, part, value);
    }
    for (const branches of [schema.anyOf, schema.oneOf].filter(Array.isArray)) {
      this.#applyUnion(shape, branches, value);
    }
  }

  #applyUnion(shape: Shape, schemas: unknown[], value: Piece | undefined): void {
    const all = schemas.map((schema) => ({ schema, shape: this.#shapeOf([schema], value) }));
    const branches = all.filter((branch) => branch.shape.kinds.join() !== "null");

    if (branches.every((branch) => branch.shape.choices)) {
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
      const [best] = branches
        .filter(({ shape: { kinds, properties } }) => kinds.length > 0 || properties.size > 0)
        .map((branch) => ({ ...branch, score: this.#fit(branch.shape, value) }))
        .sort((first, second) => second.score - first.score);
      this.#apply(shape, best?.schema, value);
    }

    if (branches.length < all.length) {
      shape.kinds.push("null");
    }
  }

  /** How well a branch explains the value: its kind first, then discriminators, then names. */
  #fit(branch: Shape, value: Piece | undefined): number {
    if (value && branch.kinds.length > 0 && !branch.kinds.includes(value.kind)) {
      return Number.MIN_SAFE_INTEGER;
    }
    // Of "one of these, or any text", the text can show every value.
    let score = branch.choices ? -1 : 0;
    for (const [name, schemas] of branch.properties) {
      const member = value?.children.get(name);
      if (member) {
        const { choices } = this.#shapeOf(schemas, member);
        const isExcluded = choices?.every((choice) => choice.text !== plainText(member));
        score += isExcluded ? -1000 : 1;
      }
    }
    return score;
  }

  #follow(reference: unknown): unknown {
    if (typeof reference !== "string") {
      return undefined;
    }
    const [address = "", fragment = ""] = reference.split("#");
    if (fragment && !fragment.startsWith("/")) {
      return this.#named.get(`#${fragment}`);
    }
    try {
      return namesOf(decodeURIComponent(fragment)).reduce<unknown>(
        (parent, name) => (isObject(parent) ? parent[name] : undefined),
        address ? this.#named.get(address) : this.#root,
      );
    } catch {
      // A stray "%". The value is then shown by its own kind.
      return undefined;
    }
  }

  #collectNames(schema: unknown): void {
    if (!isObject(schema)) {
      return;
    }
    const anchor = schema.$anchor ?? schema.$dynamicAnchor;
    if (typeof anchor === "string") {
      this.#named.set(`#${anchor}`, schema);
    }
    if (typeof schema.$id === "string") {
      this.#named.set(schema.$id, schema);
    }
    for (const child of Object.values(schema)) {
      this.#collectNames(child);
    }
  }
}
