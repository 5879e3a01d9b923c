// Where a JSON Schema keeps other schemas.

import { isObject } from "../server/config/check.js";
import type { JsonObject } from "./conversion.js";

/** Their schemas apply to the same value as the schema that holds them. */
export const IN_PLACE = ["allOf", "anyOf", "oneOf", "not", "if", "then", "else"];

const BY_NAME = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];

const DIRECT = [
  ...IN_PLACE,
  "items",
  "prefixItems",
  "additionalItems",
  "unevaluatedItems",
  "contains",
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
];

type Change = (subschema: unknown, keyword: string) => unknown;

/** PHP's `json_encode` writes an empty object as `[]`. */
function asObject(value: unknown): unknown {
  return Array.isArray(value) && value.length === 0 ? {} : value;
}

function changeKeyword(keyword: string, given: unknown, change: Change): unknown {
  const value = asObject(given);
  if (BY_NAME.includes(keyword) && isObject(value)) {
    const members = Object.entries(value);
    return Object.fromEntries(members.map(([name, one]) => [name, change(asObject(one), keyword)]));
  }
  if (!DIRECT.includes(keyword)) {
    return given;
  }
  return Array.isArray(value)
    ? value.map((one) => change(asObject(one), keyword))
    : change(value, keyword);
}

/** A copy of `schema` in which `change` has replaced each schema one level down. */
export function mapSubschemas(schema: JsonObject, change: Change): JsonObject {
  return Object.fromEntries(
    Object.entries(schema).map(([keyword, value]) => [
      keyword,
      changeKeyword(keyword, value, change),
    ]),
  );
}
