// Random schemas and values, drawn from few enough names and scalars that they often meet.
const NAMES = ["a", "b", "c", "kind", "é"];
const STRINGS = ["", "a", "ab", "abc", "é😀", "3", "true", "null", "[1]", "2026-03-14", 'x"\n'];
const NUMBERS = [0, 1, 2, 3, -1, 2.5, 10, 0.25];
const SCALARS = [...STRINGS, ...NUMBERS, true, false, null];
const TYPES = ["string", "number", "integer", "boolean", "null", "array", "object"];

const distinct = (values) => [...new Set(values)];

function keywordsOf(random, child, mayRefer) {
  const count = () => random.below(4);
  const names = () => distinct(random.some(2, () => random.pick(NAMES)));
  const branches = () => [child(), ...random.some(2, child)];
  const plain = [
    () => ({ type: random.pick(TYPES) }),
    () => ({ type: distinct([random.pick(TYPES), random.pick(TYPES)]) }),
    () => ({ enum: distinct([random.pick(SCALARS), random.pick(SCALARS), random.pick(STRINGS)]) }),
    () => ({ const: random.pick(SCALARS) }),
    () => ({ [random.pick(["minimum", "maximum"])]: random.pick(NUMBERS) }),
    () => ({ [random.pick(["exclusiveMinimum", "exclusiveMaximum"])]: random.pick(NUMBERS) }),
    () => ({ multipleOf: random.pick([2, 0.5]) }),
    () => ({ [random.pick(["min", "max"]) + random.pick(["Length", "Items"])]: count() }),
    () => ({ [random.pick(["minProperties", "maxProperties"])]: count() }),
    () => ({ pattern: random.pick(["^a", "^.{2}$", "\\d"]) }),
    () => ({ format: "date" }),
    () => ({ required: names() }),
    () => ({ [random.pick(["anyOf", "oneOf"])]: [{ required: names() }, { required: names() }] }),
    () => ({ uniqueItems: true }),
    () => ({ dependentRequired: { [random.pick(NAMES)]: names() } }),
    () => (mayRefer ? { $ref: "#/$defs/shared" } : {}),
  ];
  if (!child) {
    return plain;
  }
  const properties = () => ({
    properties: Object.fromEntries(random.some(4, () => [random.pick(NAMES), child()])),
  });
  return [
    ...plain,
    ...Array(4).fill(properties),
    () => ({ ...properties(), additionalProperties: false }),
    () => ({ additionalProperties: child() }),
    () => ({ patternProperties: { "^[ab]": child() } }),
    () => ({ propertyNames: child() }),
    () => ({ items: child() }),
    () => ({ prefixItems: branches(), items: child() }),
    () => ({ anyOf: [child(), { type: "null" }] }),
    ...["allOf", "anyOf", "oneOf"].map((keyword) => () => ({ [keyword]: branches() })),
    () => ({ not: child() }),
    // biome-ignore lint/suspicious/noThenProperty: it is a keyword of JSON Schema.
    () => ({ if: child(), then: child(), else: child() }),
  ];
}

function subschema(random, depth, mayRefer) {
  const child = () => (random.chance(0.05) ? false : subschema(random, depth - 1, mayRefer));
  const keywords = keywordsOf(random, depth > 0 && child, mayRefer);
  const chosen = [random.pick(keywords), ...random.some(2, () => random.pick(keywords))];
  return Object.assign({}, ...chosen.map((make) => make()));
}

/** A 2020-12 schema. */
export function randomSchema(random) {
  return { ...subschema(random, 3, true), $defs: { shared: subschema(random, 1, false) } };
}

/** A schema for a tool's arguments. */
export function randomInputSchema(random) {
  const properties = Object.fromEntries(NAMES.map((name) => [name, subschema(random, 2, true)]));
  return { properties, ...randomSchema(random), type: "object" };
}

export function randomArguments(random, depth = 2) {
  return Object.fromEntries(random.some(3, () => [random.pick(NAMES), randomValue(random, depth)]));
}

export function randomValue(random, depth = 3) {
  if (depth === 0 || random.chance(0.5)) {
    return random.pick(SCALARS);
  }
  return random.chance(0.6)
    ? randomArguments(random, depth - 1)
    : random.some(3, () => randomValue(random, depth - 1));
}

/** The same schema in a form that the scanner cannot decide. */
export function forJudgeAlone({ $defs, ...schema }) {
  return { $defs, not: { not: schema } };
}
