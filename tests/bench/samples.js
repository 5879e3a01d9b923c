// Sets of tools to measure on, each as { schema, valid: [text], invalid: [text] }.
import { corpusRows, needsCorpora } from "../support/corpora.js";

const text = (maxLength) => ({ type: "string", minLength: 1, maxLength });
const object = (properties, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});

/** Schemas as a careful owner writes them: closed, bounded, with patterns and formats. */
const OWN = [
  [
    object({ city: text(80), unit: { enum: ["celsius", "fahrenheit"] } }, ["city"]),
    { city: "Besançon", unit: "celsius" },
    { city: "Lyon", unit: "kelvin" },
  ],
  [
    object({ sku: { type: "string", pattern: "^[A-Z]{2}-\\d{4}$" }, store: text(40) }),
    { sku: "TE-2041", store: "Harbour Street" },
    { sku: "te2041", store: "Harbour Street" },
  ],
  [
    object({ name: text(120), email: { type: "string", format: "email" }, message: text(2000) }),
    { name: "A visitor", email: "visitor@example.com", message: "Please call me about a tent." },
    { name: "A visitor", email: "visitor.example.com", message: "Please call me about a tent." },
  ],
  [
    object({
      day: { type: "string", format: "date" },
      guests: { type: "integer", minimum: 1, maximum: 12 },
      terrace: { type: "boolean" },
      note: { anyOf: [text(200), { type: "null" }] },
    }),
    { day: "2027-05-14", guests: 4, terrace: true, note: null },
    { day: "2027-05-14", guests: 40, terrace: true, note: null },
  ],
  [
    object({
      lines: {
        type: "array",
        minItems: 1,
        maxItems: 20,
        items: object({ sku: text(20), quantity: { type: "integer", minimum: 1 } }),
      },
      delivery: { enum: ["standard", "express", "collect"] },
    }),
    {
      lines: [
        { sku: "TE-2041", quantity: 1 },
        { sku: "ST-0007", quantity: 12 },
      ],
      delivery: "express",
    },
    { lines: [{ sku: "TE-2041", quantity: "one" }], delivery: "express" },
  ],
  [
    object({ query: text(200), maxPrice: { type: "number", exclusiveMinimum: 0 } }, ["query"]),
    { query: "waterproof jacket for hiking in autumn", maxPrice: 149.9 },
    { querry: "waterproof jacket for hiking in autumn" },
  ],
];

function own() {
  return OWN.map(([schema, valid, invalid]) => ({
    schema,
    valid: [JSON.stringify(valid)],
    invalid: [JSON.stringify(invalid)],
  }));
}

function glaive() {
  const texts = (tests, valid) => tests.filter((row) => row.valid === valid).map((row) => row.text);
  return corpusRows("tools.jsonl")
    .filter(({ id }) => id.startsWith("Glaive"))
    .map(({ schema, tests }) => ({
      schema,
      valid: texts(tests, true),
      invalid: texts(tests, false),
    }));
}

export function sampleSets() {
  return needsCorpora.skip ? { own: own() } : { Glaive: glaive(), own: own() };
}

/** Exactly `count` tools, repeating a short set with copies that no cache can recognise. */
export function take(tools, count) {
  return Array.from({ length: count }, (_, index) => structuredClone(tools[index % tools.length]));
}
