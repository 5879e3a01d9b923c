// Places where a schema lets a model write more than its owner probably meant.
import { describing, type JsonKind, type Outline } from "../../core/outline.js";
import type { Problem } from "../../core/types.js";

const SHORT_FORMATS = ["date", "time", "date-time", "hostname", "ipv4", "ipv6", "uuid"];

/** Whether a pattern is anchored at both ends and has no endless repeat. */
function boundsLength(pattern: unknown): boolean {
  const structure = String(pattern).replace(/\\.|\[(?:\\.|[^\]\\])*\]/gs, "x");
  return /^\^.*\$$/s.test(structure) && !/[*+]|,\}/.test(structure);
}

const WEAKNESSES = {
  object: {
    code: "open_object",
    message: 'This object takes any property. List its "properties".',
    // An explicit `true` or schema for other properties is the owner's choice.
    isBounded: ({ listsProperties, others }: Outline) => listsProperties || others.length > 0,
  },
  string: {
    code: "unbounded_string",
    message: 'This string can be of any length. Add "maxLength".',
    isBounded: ({ keywords: { maxLength, format, pattern } }: Outline) =>
      maxLength !== undefined || SHORT_FORMATS.includes(String(format)) || boundsLength(pattern),
  },
};

type Kind = keyof typeof WEAKNESSES & JsonKind;

/** Whether the schema, one of its parts, or every branch of a union keeps such values in bounds. */
function isSafe(schema: Outline, kind: Kind): boolean {
  const { forbidden, kinds, choices, parts, anyOf, oneOf } = schema;
  const safe = (inner: Outline) => isSafe(inner, kind);
  return (
    forbidden ||
    choices !== null ||
    (kinds.length > 0 && !kinds.includes(kind)) ||
    WEAKNESSES[kind].isBounded(schema) ||
    parts.some(safe) ||
    [anyOf, oneOf].some((branches) => branches.length > 0 && branches.every(safe))
  );
}

/** The schemas that ask for `kind` at this place, and leave it weak. */
function weakSchemas(schema: Outline, kind: Kind): Outline[] {
  if (isSafe(schema, kind)) {
    return [];
  }
  const inner = [...schema.parts, ...schema.anyOf, ...schema.oneOf];
  return schema.kinds.includes(kind) ? [schema] : inner.flatMap((each) => weakSchemas(each, kind));
}

export function schemaWeaknesses(outline: Outline, path: string): Problem[] {
  // Arguments are an object whether or not the schema says so.
  const places = new Set<Outline>([{ ...outline, kinds: ["object"] }]);
  const found = new Map<string, Problem>();
  for (const place of places) {
    for (const kind of ["object", "string"] as const) {
      const { code, message } = WEAKNESSES[kind];
      for (const weak of weakSchemas(place, kind)) {
        found.set(code + weak.path, { code, path: path + weak.path, message });
      }
    }
    for (const { properties, patterned, others, prefixItems, items } of describing([place])) {
      for (const child of [...properties.values(), patterned, others, prefixItems, items].flat()) {
        places.add(child);
      }
    }
  }
  return [...found.values()];
}
