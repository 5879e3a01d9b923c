// Dialects, exact values, and what loads or does not.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Type } from "@sinclair/typebox";
import { compileSchema, SchemaError } from "callgate";
import { z } from "zod";

async function assertAnswers(source, valid, invalid, options) {
  const schema = await compileSchema(source, options);
  for (const text of valid) {
    assert.deepEqual(schema.validate(text).problems, [], text);
  }
  for (const text of invalid) {
    assert.equal(schema.validate(text).valid, false, text);
  }
}

async function loadProblems(source, options) {
  const error = await compileSchema(source, options).then(assert.fail, (caught) => caught);
  assert.ok(error instanceof SchemaError, error);
  return error.problems;
}

test("numbers are exact", async () => {
  await assertAnswers({ multipleOf: 0.01 }, ["19.99", "0.07", "1e2"], ["19.999", "1e-3"]);
  await assertAnswers({ type: "integer" }, ["3.0", "1e2", "-0"], ["3.000000000000000000001"]);
  await assertAnswers(
    { maximum: 9007199254740992n, minimum: -(2n ** 63n) },
    ["9007199254740992", "-9223372036854775808"],
    ["9007199254740993", "-9223372036854775809"],
  );
  await assertAnswers({ const: 2n ** 64n - 1n }, ["18446744073709551615"], ["-1"]);
  await assertAnswers({ uniqueItems: true }, ['[1,"1",true]'], ["[1,1.0]", "[100,1e2]"]);
});

test("a fraction that a handler would get as an excluded limit is refused", async () => {
  await assertAnswers({ exclusiveMaximum: 1 }, ["0.999999"], ["0.99999999999999999999"]);
});

test("lengths count code points", async () => {
  await assertAnswers({ minLength: 2, maxLength: 2 }, ['"😀é"', '"\\ud83d\\ude00a"'], ['"😀"']);
});

test("__proto__ and constructor are ordinary names", async () => {
  const source = '{"required":["constructor"],"properties":{"__proto__":{"type":"string"}}}';
  await assertAnswers(
    source,
    ['{"constructor":1,"__proto__":"a"}'],
    ["{}", '{"constructor":1,"__proto__":{}}'],
  );
});

test("references resolve through $id, $anchor and resources", async () => {
  const resources = {
    "https://example.com/parts/size": { $defs: { any: { $anchor: "small", maximum: 3 } } },
  };
  const source = { $id: "https://example.com/parts/box", items: { $ref: "size#small" } };
  await assertAnswers(source, ["[1,3]"], ["[1,4]"], { resources });
});

test("a dynamic reference takes the outermost anchor, in 2020-12 and 2019-09", async () => {
  const extend = (dialect, anchor, reference) => ({
    $schema: `https://json-schema.org/draft/${dialect}/schema`,
    $id: "https://example.com/strict",
    ...anchor,
    $ref: "tree",
    unevaluatedProperties: false,
    $defs: { tree: { $id: "tree", ...anchor, properties: { child: reference } } },
  });
  for (const source of [
    extend("2020-12", { $dynamicAnchor: "node" }, { $dynamicRef: "#node" }),
    extend("2019-09", { $recursiveAnchor: true }, { $recursiveRef: "#" }),
  ]) {
    await assertAnswers(source, ['{"child":{"child":{}}}'], ['{"child":{"other":1}}']);
  }
});

test("unevaluatedItems sees what every matching branch looked at", async () => {
  const source = {
    anyOf: [{ prefixItems: [{ const: 1 }] }, { prefixItems: [true, { const: 2 }] }],
    unevaluatedItems: false,
  };
  await assertAnswers(source, ["[1]", "[1,2]"], ["[1,3]", "[1,2,3]"]);
});

test("keywords beside $ref count from 2019-09 on", async () => {
  const source = { definitions: { any: {} }, items: { $ref: "#/definitions/any", maximum: 1 } };
  await assertAnswers(source, ["[2]"], [], { dialect: "draft-06" });
  await assertAnswers(source, [], ["[2]"], { dialect: "2019-09" });
});

test("in draft 4 alone, a pointer that its id leaves dangling is read from the top", async () => {
  const joined = (key) => ({
    definitions: { small: { maximum: 3 } },
    items: { [key]: "parts/size", allOf: [{ $ref: "#/definitions/small" }] },
  });
  await assertAnswers(joined("id"), ["[3]"], ["[4]"], { dialect: "draft-04" });
  assert.match((await loadProblems(joined("$id")))[0].message, /leads to nothing/);
});

test("older spellings and nullable hold where there is no $schema", async () => {
  await assertAnswers({ minimum: 0, exclusiveMinimum: true }, ["1"], ["0"]);
  await assertAnswers({ items: [{ const: 1 }], additionalItems: false }, ["[1]"], ["[1,2]"]);
  await assertAnswers({ dependencies: { a: ["b"] } }, ['{"a":1,"b":1}'], ['{"a":1}']);
  await assertAnswers({ type: "string", nullable: true }, ["null", '"a"'], ["1"]);
});

test("what zod emits loads, and agrees with zod", async () => {
  const Category = z.object({
    name: z.string(),
    get children() {
      return z.array(Category).optional();
    },
  });
  const strings = ["email", "uuid", "url", "ipv4", "ipv6", "base64", "e164", "emoji", "hostname"];
  const types = [
    Category,
    ...strings.map((name) => z[name]()),
    ...["date", "time", "datetime", "duration"].map((name) => z.iso[name]()),
    z.int().min(1).nullable(),
    z.record(z.string(), z.number()),
    z.tuple([z.string(), z.number()]),
    z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("a") }),
      z.object({ kind: z.literal("b"), name: z.string() }),
    ]),
  ];
  const values = [
    ...["a@example.com", "123e4567-e89b-42d3-a456-426614174000", "https://example.com/a", "::1"],
    ...["192.0.2.1", "aGk=", "+33123456789", "😀", "2026-02-28", "2026-02-30", "09:30:00", "P1D"],
    ...["2026-03-14T09:30:00Z", 0, 1, null, ["a", 1], ["a", "b"], { a: 1 }, { kind: "a" }],
    ...[{ kind: "b" }, { name: "a", children: [{ name: "b" }] }, { name: "a", children: [{}] }],
  ];
  for (const type of types) {
    for (const target of ["draft-2020-12", "draft-7"]) {
      const source = z.toJSONSchema(type, { target, io: "input" });
      const [valid, invalid] = [true, false].map((wanted) =>
        values.filter((value) => type.safeParse(value).success === wanted),
      );
      assert.ok(valid.length > 0, JSON.stringify(source));
      await assertAnswers(source, valid.map(JSON.stringify), invalid.map(JSON.stringify));
    }
  }
});

test("what TypeBox and pydantic emit loads", async () => {
  const typeBox = Type.Object({
    pair: Type.Tuple([Type.String(), Type.Integer()]),
    tree: Type.Optional(Type.Recursive((Self) => Type.Object({ next: Type.Optional(Self) }))),
    counts: Type.Optional(Type.Record(Type.String(), Type.Integer())),
  });
  await assertAnswers(
    typeBox,
    ['{"pair":["a",1],"tree":{"next":{}},"counts":{"a":1}}'],
    ['{"pair":["a",1,2]}', '{"pair":["a",1],"tree":{"next":1}}'],
  );
  const pydantic = {
    $defs: { Size: { enum: ["S", "M"], title: "Size", type: "string" } },
    properties: { size: { anyOf: [{ $ref: "#/$defs/Size" }, { type: "null" }], default: null } },
    type: "object",
  };
  await assertAnswers(pydantic, ['{"size":null}', '{"size":"M"}'], ['{"size":"L"}']);
});

test("every fault in a schema is a load problem with its place", async () => {
  const problems = await loadProblems({
    properties: {
      a: { type: "strnig" },
      b: { minLength: -1 },
      c: { pattern: "(a)\\1" },
      d: { $ref: "#/$defs/missing" },
      e: { $ref: "https://example.com/remote" },
    },
    required: "a",
  });
  assert.deepEqual(problems.map(({ path }) => path).sort(), [
    "/properties/a/type",
    "/properties/b/minLength",
    "/properties/c/pattern",
    "/properties/d/$ref",
    "/properties/e/$ref",
    "/required",
  ]);
  assert.match(problems[0].message, /Did you mean "string"/);
});

test("an endless reference and an unknown dialect are load problems", async () => {
  const endless = { $defs: { a: { allOf: [{ $ref: "#" }] } }, $ref: "#/$defs/a" };
  assert.match((await loadProblems(endless))[0].message, /never end/);
  assert.equal((await loadProblems({ $schema: "https://example.com/own" }))[0].path, "/$schema");
});

test("an unknown keyword or format checks nothing, and is a warning", async () => {
  const schema = await compileSchema({ maxLenght: 1, format: "emial", "x-note": 1 });
  assert.ok(schema.validate('"abc"').valid);
  const [keyword, format, ...rest] = schema.warnings();
  assert.match(keyword.message, /Did you mean "maxLength"/);
  assert.match(format.message, /Did you mean "email"/);
  assert.deepEqual(rest, []);
});
