// An expression that the checker lets through has no fault of type on data that fits the schemas.
// Expressions are put together with no regard for types, and the checker sorts them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { checkOn, gateOver, object, ruleOf } from "../../support/expressions.js";
import { seeded } from "../../support/random.js";
import { rounds } from "../../support/soak.js";

const [text, number, flag] = ["string", "number", "boolean"].map((type) => ({ type }));
const list = (items) => ({ type: "array", items });
const line = object({ sku: text, price: number, gift: flag }, ["sku"]);
const outputSchema = object(
  {
    ...{ name: text, total: number, paid: flag, status: { enum: ["open", "sent"] } },
    ...{ line, lines: list(line), tags: list(text), grid: list(list(number)) },
    byId: { type: "object", additionalProperties: line },
    code: { type: ["string", "number", "null"] },
    either: { anyOf: [list(number), line, flag] },
  },
  ["name", "lines"],
);
const inputSchema = object({ note: text, count: { type: "integer" }, skus: list(text) });
const userSchema = object({ id: text, limit: number }, ["id"]);

const LEAVES = [
  ...Object.keys(outputSchema.properties).map((name) => `r.${name}`),
  ...["r", "args.note", "args.count", "args.skus", "user.id", "user.limit", "now", "audience"],
  ...["1", "0", "2.5", "'a'", "'3'", "'open'", "true", "null", "[]", "{}", "duration('1h')"],
];

/** A, B and C stand for expressions, and X for one that can read the variables `v` and `k`. */
const FORMS = [
  ..."+ - * / % == != < >= in && ||".split(" ").map((operator) => `(A ${operator} B)`),
  ..."size abs round int double string bool timestamp duration".split(" ").map((f) => `${f}(A)`),
  ..."sku price gift ?price first() last() distinct() flatten() sum() max() join() trim() getHours() getDate()"
    .split(" ")
    .map((member) => `(A).${member}`),
  ..."contains split indexOf orValue substring join".split(" ").map((name) => `(A).${name}(B)`),
  ..."all exists exists_one filter map sortBy".split(" ").map((name) => `(A).${name}(v, X)`),
  ..."all transformList".split(" ").map((name) => `(A).${name}(k, v, X)`),
  ...["!(A)", "-(A)", "(A ? B : C)", "(A)[B]", "[A]", "[A, B]", "{'sku': A, 'price': B}", "{A: B}"],
  ...["has((A).price)", "min(A, B)"],
];

/** The faults that depend on a value, and that no type can rule out. */
const OF_VALUE =
  /ambiguous|not a (whole )?number|neither true nor false\. Got "|by zero|out of range|is written as|empty list|position is not|key is not whole/;

function expression(random, depth, leaves) {
  if (depth === 0 || random.chance(0.15)) {
    return random.pick(leaves);
  }
  const form = random.pick(FORMS);
  const variables = form.includes("(k,") ? ["v", "k"] : ["v"];
  const inner = [...leaves, ...Array(10).fill(variables).flat()];
  return form.replace(/\b[ABCX]\b/g, (hole) =>
    expression(random, depth - 1, hole === "X" ? inner : leaves),
  );
}

/** With `isRecord`, it takes the allowances that records have. */
function sample(random, schema, isRecord) {
  const inner = (part) => sample(random, part, isRecord);
  if (schema.anyOf || schema.enum) {
    return schema.enum ? random.pick(schema.enum) : inner(random.pick(schema.anyOf));
  }
  const makers = {
    null: () => null,
    boolean: () => random.chance(0.5),
    integer: () => random.below(3),
    number: () => random.pick([0, 1, -2, 2.5, ...(isRecord ? ["1", "2.50"] : [])]),
    string: () => random.pick(["", "a", "open", "1", "2.5", "true", "1h", "2026-03-14"]),
    array: () => random.some(3, () => inner(schema.items)),
    object() {
      if (schema.additionalProperties) {
        const entry = () => [random.pick(["a", "0", "2"]), inner(schema.additionalProperties)];
        return Object.fromEntries(random.some(2, entry));
      }
      const members = Object.entries(schema.properties).map(([name, part]) => {
        const isThere = schema.required.includes(name) || random.chance(0.8);
        return [
          name,
          isThere ? inner(part) : random.pick([undefined, isRecord ? null : undefined]),
        ];
      });
      return Object.fromEntries(members);
    },
  };
  return makers[random.pick([schema.type].flat())]();
}

/** A gate that tries each of the expressions that load, as a rule that only logs. */
async function gateOf(sources) {
  const rules = sources.map((source) => ruleOf(`size([${source}]) == 1`, { otherwise: "log" }));
  try {
    const top = { outputSchema, userSchema, limits: { problems: 10_000 } };
    return await gateOver({ inputSchema, rules }, top);
  } catch ({ problems }) {
    const refused = new Set(problems.map(({ path }) => Number(path.split("/")[4])));
    return gateOf(sources.filter((_, index) => !refused.has(index)));
  }
}

test("an expression that loads has no fault of type", async (t) => {
  const found = new Map();
  let loaded = 0;
  for (let seed = 1; seed <= rounds(8, 400); seed += 1) {
    const random = seeded(seed);
    const sources = Array.from({ length: 900 }, () => expression(random, 2 + (seed % 2), LEAVES));
    const gate = await gateOf(sources);
    loaded += gate.tool("act").rules.length;
    for (let round = 0; round < 12; round += 1) {
      const [record, user] = [outputSchema, userSchema].map((schema) =>
        random.chance(0.95) ? sample(random, schema, true) : null,
      );
      const verdict = checkOn(gate, record, { user, args: sample(random, inputSchema, false) });
      assert.equal(verdict.decision, "allow");
      for (const { text: part, message } of verdict.faults ?? []) {
        if (!OF_VALUE.test(message)) {
          found.set(part, message);
        }
      }
    }
    gate.dispose();
  }
  t.diagnostic(`${loaded} expressions loaded`);
  assert.deepEqual([...found].sort(([a], [b]) => a.length - b.length).slice(0, 30), []);
  assert.ok(loaded > 1000);
});
