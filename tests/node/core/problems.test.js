// What a refusal says, and that hard input gets one without harming the module.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compileSchema, createGate } from "callgate";

async function problemsOf(source, value, options) {
  const schema = await compileSchema(source, options);
  return schema.validate(typeof value === "string" ? value : JSON.stringify(value)).problems;
}

const summary = (problems) => problems.map(({ code, path }) => `${code} ${path}`);

test("a problem gives the keyword, the pointer, what was expected and what came", async () => {
  const source = { properties: { "a/b": { items: { maximum: 5 } } } };
  assert.deepEqual(await problemsOf(source, { "a/b": [1, 7] }), [
    {
      code: "maximum",
      path: "/a~1b/1",
      message: "Expected at most 5 at /a~1b/1, got 7.",
      expected: 5,
    },
  ]);
});

test("what two parts of a schema both ask is said once", async () => {
  const part = { required: ["city"], properties: { days: { maximum: 5 } } };
  const problems = await problemsOf({ allOf: [part, part, { required: ["unit"] }] }, { days: 7 });
  assert.deepEqual(summary(problems), ["required /city", "maximum /days", "required /unit"]);
});

test("an enum lists its values, and a misspelling gets the nearest name", async () => {
  const source = {
    properties: { unit: { enum: ["celsius", "fahrenheit"] }, city: { type: "string" } },
    required: ["city"],
    additionalProperties: false,
  };
  const problems = await problemsOf(source, { unit: "celcius", citty: "Lyon" });
  assert.deepEqual(summary(problems), [
    "required /city",
    "enum /unit",
    "additionalProperties /citty",
  ]);
  assert.match(problems[1].message, /"celsius", "fahrenheit".*Did you mean "celsius"/);
  assert.match(problems[2].message, /Did you mean "city"/);
});

test("a discriminator selects the branch whose problems are given", async () => {
  const branch = (kind, name) => ({
    properties: { kind: { const: kind }, [name]: { type: "string" } },
    required: ["kind", name],
  });
  const source = { oneOf: [branch("card", "number"), branch("transfer", "iban")] };
  assert.deepEqual(summary(await problemsOf(source, { kind: "transfer", iban: 1 })), [
    "type /iban",
  ]);
  const [unknown, ...rest] = await problemsOf(source, { kind: "cash" });
  assert.match(unknown.message, /one of "card", "transfer" at \/kind/);
  assert.deepEqual(rest, []);
});

test("problems are capped in number and length", async () => {
  const choices = Array.from({ length: 500 }, (_, index) => `choice-${index}`);
  const problems = await problemsOf({ items: { enum: choices } }, Array(99).fill("x".repeat(999)));
  assert.equal(problems.length, 10);
  assert.ok(problems.every(({ message }) => Buffer.byteLength(message) <= 400));
});

test("size and depth are refused just past their limits, which can be changed", async () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  const sized = (bytes) => `"${"a".repeat(bytes - 2)}"`;
  const recursive = { items: { not: { not: { $ref: "#" } } } };
  for (const source of [true, recursive]) {
    assert.deepEqual(await problemsOf(source, nested(64)), []);
    assert.deepEqual(await problemsOf(source, sized(2 ** 20)), []);
    assert.deepEqual(await problemsOf(source, nested(100), { limits: { depth: 100 } }), []);
    for (const text of [nested(65), nested(400_000), sized(2 ** 20 + 1)]) {
      assert.equal((await problemsOf(source, text))[0].code, "too_large");
    }
  }
});

test("an exponential schema runs out of budget, even under not, and stays usable", async () => {
  const $defs = { level40: { type: "string" } };
  for (let level = 0; level < 40; level++) {
    const next = { $ref: `#/$defs/level${level + 1}` };
    $defs[`level${level}`] = { anyOf: [{ allOf: [next, false] }, next] };
  }
  const deep = { $ref: "#/$defs/level0" };
  const schema = await compileSchema({ $defs, properties: { a: deep, b: { not: deep } } });
  assert.equal(schema.validate('{"a":"x"}').problems[0].code, "too_large");
  assert.equal(schema.validate('{"b":"x"}').problems[0].code, "too_large");
  assert.ok(schema.validate('{"c":"x"}').valid);
});

test("schemas nested past the stack's share are refused, not a trap", async () => {
  let schema = { $ref: "#" };
  for (let level = 0; level < 60; level++) {
    schema = { anyOf: [schema, { type: "null" }] };
  }
  const problems = await problemsOf({ items: schema }, "[".repeat(60) + "]".repeat(60));
  assert.deepEqual(summary(problems), ["too_large "]);
});

test("the largest allowed lists and objects fit the budget", async () => {
  const numbers = Array.from({ length: 140_000 }, (_, index) => index);
  const unique = { items: { type: "integer", minimum: 0 }, uniqueItems: true };
  assert.deepEqual(await problemsOf(unique, numbers), []);
  assert.deepEqual(summary(await problemsOf(unique, [...numbers, 5])), ["uniqueItems "]);

  const wide = Object.fromEntries(numbers.slice(0, 80_000).map((index) => [`k${index}`, 1]));
  assert.deepEqual(await problemsOf({ patternProperties: { "^k\\d+$": { const: 1 } } }, wide), []);
});

test("the patterns of one manifest share a budget, so that they cannot fill the memory", async () => {
  const tools = Array.from({ length: 400 }, (_, index) => ({
    name: `tool_${index}`,
    description: "A sample.",
    inputSchema: { propertyNames: { pattern: `(ab){${20_000 + index}}` } },
  }));
  (await createGate({ tools: tools.slice(0, 20) })).dispose();
  await assert.rejects(createGate({ tools }), ({ problems }) =>
    problems[0].message.endsWith("with those before it, takes too much work."),
  );
});
