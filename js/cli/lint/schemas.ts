// Places where a schema lets a model write more than its owner probably meant.
import type { Problem } from "../../core/types.js";
import { isObject } from "../../server/config/check.js";
import { pointerTo } from "../../server/journal/text.js";

type Schema = Record<string, unknown>;

/** Keywords whose schemas apply to the same value, to other values, and to others by name. */
const SAME_VALUE = ["anyOf", "oneOf"];
const OTHER_VALUES = ["items", "prefixItems", "additionalProperties", "unevaluatedProperties"];
const BY_NAME = ["properties", "patternProperties", "$defs", "definitions"];

const SHORT_FORMATS = ["date", "time", "date-time", "hostname", "ipv4", "ipv6", "uuid"];

/** Whether the schema that holds a branch has already closed or bounded the value. */
interface Settled {
  isClosed?: boolean;
  isBounded?: boolean;
}

function hasType(schema: Schema, type: string): boolean {
  return [schema.type].flat().includes(type);
}

function isListed(schema: Schema): boolean {
  return "enum" in schema || "const" in schema;
}

/** Whether a pattern is anchored at both ends and has no endless repeat. */
function boundsLength(pattern: unknown): boolean {
  const structure = String(pattern).replace(/\\.|\[(?:\\.|[^\]\\])*\]/gs, "x");
  return /^\^.*\$$/s.test(structure) && !/[*+]|,\}/.test(structure);
}

/** Whether `holds` is true of the schema, of one that it includes, or of every alternative. */
function ensures(schema: unknown, holds: (schema: Schema) => boolean): boolean {
  if (!isObject(schema)) {
    return schema === false;
  }
  const ensured = (branch: unknown) => ensures(branch, holds);
  const { allOf, anyOf, oneOf } = schema;
  return (
    holds(schema) ||
    // What it refers to is judged where it is defined.
    "$ref" in schema ||
    (Array.isArray(allOf) && allOf.some(ensured)) ||
    [anyOf, oneOf].some((branches) => Array.isArray(branches) && branches.every(ensured))
  );
}

/** An explicit `true` or schema for other properties is the owner's choice. */
function closes(schema: Schema): boolean {
  return isListed(schema) || "additionalProperties" in schema || "unevaluatedProperties" in schema;
}

function bounds(schema: Schema): boolean {
  return (
    isListed(schema) ||
    "maxLength" in schema ||
    SHORT_FORMATS.includes(String(schema.format)) ||
    boundsLength(schema.pattern)
  );
}

function childrenOf(value: unknown, path: string): [unknown, string][] {
  return Object.entries(typeof value === "object" ? (value ?? {}) : {}).map(([key, child]) => [
    child,
    path + pointerTo([key]),
  ]);
}

function* visit(schema: unknown, path: string, settled: Settled): Generator<Problem> {
  if (!isObject(schema)) {
    return;
  }
  let { isClosed, isBounded } = settled;
  if (!isClosed && (hasType(schema, "object") || "properties" in schema)) {
    isClosed = true;
    if (!ensures(schema, closes)) {
      const message = 'This object takes any other property. Add "additionalProperties": false.';
      yield { code: "open_object", path, message };
    }
  }
  if (!isBounded && hasType(schema, "string")) {
    isBounded = true;
    if (!ensures(schema, bounds)) {
      const message = 'This string can be of any length. Add "maxLength".';
      yield { code: "unbounded_string", path, message };
    }
  }

  isClosed ||= closes(schema);
  isBounded ||= bounds(schema);
  for (const keyword of SAME_VALUE) {
    for (const [branch, place] of childrenOf(schema[keyword], `${path}/${keyword}`)) {
      yield* visit(branch, place, { isClosed, isBounded });
    }
  }
  // One part of a value cannot be closed without refusing the properties of the others.
  for (const [part, place] of childrenOf(schema.allOf, `${path}/allOf`)) {
    yield* visit(part, place, { isClosed: true, isBounded });
  }
  for (const keyword of [...OTHER_VALUES, ...BY_NAME]) {
    const value = schema[keyword];
    const isOne = OTHER_VALUES.includes(keyword) && !Array.isArray(value);
    const here = `${path}/${keyword}`;
    for (const [child, place] of isOne ? [[value, here] as const] : childrenOf(value, here)) {
      yield* visit(child, place, {});
    }
  }
}

export function schemaWeaknesses(schema: unknown, path: string): Problem[] {
  // Arguments are an object whether or not the schema says so.
  return [...visit({ ...(isObject(schema) ? schema : {}), type: "object" }, path, {})];
}
