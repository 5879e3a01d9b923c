// What a gate does with properties that a tool's schema does not declare.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compileSchema, createGate } from "callgate";
import { seeded } from "../../support/random.js";
import { randomArguments, randomInputSchema } from "../../support/schemas.js";

const ORDER = {
  type: "object",
  properties: {
    lines: { type: "array", items: { $ref: "#/$defs/line" } },
    email: { type: "string" },
  },
  $defs: { line: { type: "object", properties: { sku: { type: "string" } }, required: ["sku"] } },
};

async function checkerOf(inputSchema) {
  const tool = { name: "order", description: "Orders.", effect: "read", inputSchema };
  const gate = await createGate({ version: 1, tools: [tool] });
  return (text) => gate.check({ name: "order", arguments: text });
}

const placesOf = (problems) => problems.map(({ code, path }) => `${code} ${path}`);

test("they are removed, and each removal is listed", async () => {
  const check = await checkerOf(ORDER);
  const verdict = check('{"lines":[{"sku":"A","price":0}],"customer_id":7}');

  assert.equal(verdict.decision, "allow");
  assert.equal(verdict.arguments, '{"lines":[{"sku":"A"}]}');
  assert.deepEqual(verdict.args, { lines: [{ sku: "A" }] });
  assert.deepEqual(placesOf(verdict.repairs), [
    "property_removed /lines/0/price",
    "property_removed /customer_id",
  ]);
});

test("one that looks like an absent property misspelt is refused, with its name", async () => {
  const { decision, problems } = (await checkerOf(ORDER))('{"e-mail":"a@example.com"}');

  assert.equal(decision, "deny");
  assert.deepEqual(placesOf(problems), ["additionalProperties /e-mail"]);
  assert.match(problems[0].message, /Did you mean "email"\?$/);
});

test("additionalProperties: true keeps them, and compileSchema accepts them", async () => {
  const text = '{"emial":"a@example.com","price":0}';
  const verdict = (await checkerOf({ ...ORDER, additionalProperties: true }))(text);

  assert.deepEqual([verdict.decision, verdict.arguments, verdict.repairs], ["allow", text, []]);
  assert.deepEqual((await compileSchema(ORDER)).validate(text).problems, []);
});

test("what is allowed fits the plain schema, and a second check leaves it as it is", async () => {
  const random = seeded(11);
  let repaired = 0;
  for (let round = 0; round < 400; round++) {
    const schema = randomInputSchema(random);
    const check = await checkerOf(schema).catch(() => undefined);
    const plain = check && (await compileSchema(schema));
    for (let call = 0; check && call < 20; call++) {
      const text = JSON.stringify(randomArguments(random));
      const verdict = check(text);
      if (verdict.decision === "allow") {
        const where = `${text} under ${JSON.stringify(schema)}`;
        const again = check(verdict.arguments);
        assert.deepEqual(plain.validate(verdict.arguments).problems, [], where);
        assert.deepEqual([again.decision, again.repairs], ["allow", []], where);
        repaired += verdict.repairs.length > 0 ? 1 : 0;
      }
    }
  }
  assert.ok(repaired > 100, `${repaired} calls were repaired`);
});
