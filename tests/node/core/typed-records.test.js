// Records and users, held to their schemas.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ManifestError, parseJson } from "callgate";
import { corpusLines, needsCorpora } from "../../support/corpora.js";
import { answerOf, checkOn, gateOver, object, ruleOf } from "../../support/expressions.js";

const price = { type: "number", minimum: 0 };
const outputSchema = {
  ...object(
    {
      status: { enum: ["paid", "sent"] },
      tip: { anyOf: [price, { type: "null" }] },
      code: { type: ["string", "number"] },
      lines: { type: "array", items: object({ price, count: { type: "integer" } }, ["price"]) },
    },
    ["status"],
  ),
  additionalProperties: false,
};

test("a record may have unlisted fields, null in optional ones, and numbers as text", async () => {
  const record = { status: "paid", extra: 1, tip: "1.50", code: "1.50" };
  record.lines = [{ price: "2.50", count: null }];
  const rule = "r.lines[0].price + r.tip == 4 && r.code == '1.50' && !has(r.lines[0].count)";
  assert.equal(await answerOf(rule, record, { outputSchema }), true);
  assert.equal(await answerOf("r == null", null, { outputSchema }), true);
});

test("a record that breaks its schema is a fault, even in a field that no rule reads", async () => {
  const faults = [
    [{}, /"find" breaks its outputSchema: "status" is required/],
    [{ status: null }, /at \/status: null/],
    [{ status: "Paid" }, /at \/status: "Paid" does not meet "enum"/],
    [{ status: "paid", lines: [{ price: "1,5" }] }, /at \/lines\/0\/price: "1,5" .* "type"/],
    [{ status: "paid", lines: [{ price: "-1" }] }, /"minimum"/],
    [{ status: "paid", lines: [{ price: 1, count: "1.5" }] }, /\/count/],
    [{ status: "paid", lines: { 1: { price: 1 } } }, /at \/lines: a map/],
  ];
  for (const [record, expected] of faults) {
    assert.match(await answerOf("r != null", record, { outputSchema }), expected);
  }
});

test("a user is held to the userSchema, and an anonymous visitor is not", async () => {
  const userSchema = object({ limit: price }, ["limit"]);
  const gate = await gateOver({ rules: [ruleOf("user.limit > 5")] }, { userSchema });
  const codeFor = (user) => checkOn(gate, null, { user }).problems[0]?.code;
  assert.deepEqual([{ limit: "10" }, { limit: 1 }, null, {}].map(codeFor), [
    undefined,
    "rule",
    "rule",
    "rule_error",
  ]);
});

test("a look-up is asked once for a record, however it answers", async () => {
  const rules = [ruleOf("[1, 2, 1].all(n, lookup('find', {'n': n}).n == n)")];
  const gate = await gateOver({ rules });
  const inner = await gateOver({ rules: [ruleOf("args.n == 9")] });
  const ways = {
    "at once": (record) => record,
    "with a promise for one": (record) => (record.n === 2 ? Promise.resolve(record) : record),
    "with a large record": (record) => ({ ...record, text: "x".repeat(40_000) }),
    "with a bigint": (record) => ({ ...record, id: 1n }),
    "after a check of its own": (record) => checkOn(inner, {}, { args: { n: 9 } }) && record,
  };
  for (const [way, give] of Object.entries(ways)) {
    const asked = [];
    const lookup = (_, { n }) => asked.push(n) && give({ n });
    const { decision, lookups } = await checkOn(gate, null, { lookup });
    assert.deepEqual([decision, asked, lookups.length], ["allow", [1, 2], 2], way);
  }
});

/** Where a record's allowances, or a `oneOf` that several branches fit, could change the answer. */
const ALLOWED = /"(additionalProperties|oneOf|patternProperties)"|false/;
const LENIENT = /null|"-?\d[\d.]*"/;

test("records are judged as the official suite says", needsCorpora, async (t) => {
  const differences = [];
  let count = 0;
  for (const line of corpusLines("suite/2020-12.jsonl")) {
    const { id, schema, tests } = parseJson(line);
    const gate = await gateOver({ rules: [ruleOf("r != null")] }, { outputSchema: schema }).catch(
      (error) => assert.ok(error instanceof ManifestError, error),
    );
    const source = line.slice(0, line.lastIndexOf('"tests"'));
    // The suite asserts no format, and some of its schemas are elsewhere.
    for (const { valid, text } of gate && !source.includes('"format"') ? tests : []) {
      if (
        /\$dynamicRef|unevaluated/.test(source) ||
        (!valid && (ALLOWED.test(source) || LENIENT.test(text)))
      ) {
        continue;
      }
      count += 1;
      if (valid === Boolean(checkOn(gate, parseJson(text)).faults)) {
        differences.push(`${id}: ${text}`);
      }
    }
    gate?.dispose();
  }
  t.diagnostic(`${count} cases`);
  assert.deepEqual(differences, []);
  assert.ok(count > 600);
});
