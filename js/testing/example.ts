// Makes up a value for a schema. It follows the common keywords, and no pattern.
import { parseJson } from "../core/json.js";
import type { Outline } from "../core/outline.js";

const DEEPEST = 5;
const LONGEST = 100;

function textFor({ format, minLength = 0, maxLength = LONGEST }: Outline["keywords"]): string {
  const tomorrow = new Date(Date.now() + 86_400_000).toISOString().slice(0, 10);
  const byFormat = new Map<unknown, string>([
    ["date", tomorrow],
    ["date-time", `${tomorrow}T10:00:00Z`],
    ["time", "10:00:00Z"],
    ["email", "visitor@example.com"],
    ["uri", "https://example.com/"],
    ["uuid", "00000000-0000-4000-8000-000000000000"],
  ]);
  const text = "example".padEnd(Math.min(Number(minLength), LONGEST), "s");
  return byFormat.get(format) ?? text.slice(0, Number(maxLength));
}

export function exampleOf(schema: Outline | undefined, depth = 0): unknown {
  if (!schema || depth > DEEPEST) {
    return "example";
  }
  const { keywords, choices, kinds, properties, parts, anyOf, oneOf } = schema;
  const given = choices?.[0] ? parseJson(choices[0]) : Object(keywords.examples)[0];
  const [inner] = [...parts, ...anyOf, ...oneOf];
  if (given !== undefined || (inner && properties.size === 0)) {
    return given !== undefined ? given : exampleOf(inner, depth + 1);
  }
  switch (
    kinds.find((kind) => kind !== "null") ??
    (depth === 0 || properties.size > 0 ? "object" : "string")
  ) {
    case "object":
      return Object.fromEntries(
        schema.required.map((name) => [name, exampleOf(properties.get(name), depth + 1)]),
      );
    case "array":
      return [exampleOf(schema.items[0], depth + 1)];
    case "number":
      return (
        keywords.minimum ??
        Math.min(
          Number(keywords.exclusiveMinimum ?? 0) + 1,
          Number(keywords.maximum ?? Number.MAX_VALUE),
        )
      );
    case "boolean":
      return true;
    default:
      return textFor(keywords);
  }
}
