// A schema as the core resolved it, for whatever draws a form from it or looks for its weak places.
import { type Core, exact } from "./core.js";
import { sourceText } from "./json.js";

export type JsonKind = "null" | "boolean" | "number" | "string" | "array" | "object";

/** One subschema, with references followed and dialects gone. A recursive schema makes a cycle. */
export interface Outline {
  /** Where it stands in the schema. */
  path: string;
  /** It is the schema `false`. */
  forbidden: boolean;
  /** What its `type` allows. Empty if it has none. */
  kinds: JsonKind[];
  integer: boolean;
  /** `examples`, and every keyword with a plain value, such as `title`, `format` or `readOnly`. */
  keywords: Record<string, unknown>;
  /** The JSON text of each value of `const` or `enum`. */
  choices: string[] | null;
  required: string[];
  properties: Map<string, Outline>;
  /** Whether a tool has the others removed, unless `others` speaks of them. */
  listsProperties: boolean;
  /** The schemas of properties by pattern, and of any other property. */
  patterned: Outline[];
  others: Outline[];
  prefixItems: Outline[];
  /** The schema, if there is one, of the items after those. */
  items: Outline[];
  /** What always applies with it: `allOf`, and the target of a reference. */
  parts: Outline[];
  anyOf: Outline[];
  oneOf: Outline[];
}

interface Row extends Outline {
  names: string[] | null;
  links: Record<string, number[]>;
}

export function outlineOf(core: Core, schema: unknown): Outline {
  const rows = core.ask<Row[]>((bindings) => bindings.outline(exact(sourceText(schema))));
  for (const row of rows.filter(Boolean)) {
    for (const [role, positions] of Object.entries(row.links)) {
      const linked = positions.map((position) => rows[position]);
      const named = () => new Map(row.names?.map((name, index) => [name, linked[index]]));
      Object.assign(row, { [role]: role === "properties" ? named() : linked });
    }
  }
  const whole = rows.find(Boolean);
  if (!whole) {
    throw new TypeError("This is not a schema that callgate can load.");
  }
  return whole;
}

/** These schemas, and once each all that may describe the same value. */
export function describing(schemas: Outline[]): Outline[] {
  const found = new Set(schemas);
  for (const { parts, anyOf, oneOf } of found) {
    for (const schema of [...parts, ...anyOf, ...oneOf]) {
      found.add(schema);
    }
  }
  return [...found];
}
