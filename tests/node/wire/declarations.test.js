import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Ajv2020 } from "ajv/dist/2020.js";
import { compileSchema, createGate } from "callgate";
import { toStrictJsonSchema } from "openai/lib/transform";
import { z } from "zod";
import { corpusLines, needsCorpora } from "../../support/corpora.js";
import { FORMATS } from "../../support/provider-streams.js";
import { gate, TOOLS, tool } from "./support.js";

const string = { type: "string" };
const object = (properties, more) => ({ type: "object", properties, ...more });

function unwrap(declaration) {
  const inner = declaration.function ?? declaration.functionDeclarations?.[0] ?? declaration;
  const schema = inner.parameters ?? inner.input_schema ?? inner.parametersJsonSchema;
  return { schema, strict: inner.strict };
}

async function copyOf(format, inputSchema, options = {}, policy = {}) {
  const own = await createGate({ tools: [tool("t", inputSchema, policy)] });
  const warnings = own.declarationWarnings(format, options);
  return {
    ...unwrap(own.declarations(format, options)[0]),
    own,
    warnings: warnings.map(
      ({ code, path }) => `${code} ${path.replace("/tools/0/inputSchema", "")}`,
    ),
  };
}

const STRICT = { strict: true };

test("a plain tool is declared as it is, in each provider's shape", () => {
  const { name, description, inputSchema: schema } = TOOLS[0];
  const head = { name, description };
  const first = (format) => gate.declarations(format)[0];
  const openAi = { ...head, parameters: schema, strict: false };
  assert.deepEqual(first("openai-chat"), { type: "function", function: openAi });
  assert.deepEqual(first("openai-responses"), { type: "function", ...openAi });
  assert.deepEqual(first("anthropic"), { ...head, input_schema: schema });
  assert.deepEqual(first("gemini").functionDeclarations[0], {
    ...head,
    parametersJsonSchema: schema,
  });
  assert.equal(gate.declarations("gemini").length, 1);
});

test("a reference leads where the gate follows it, whatever identifiers lie around it", async () => {
  const town = { type: "string", minLength: 2 };
  const described = object(
    { user: { $ref: "#/$defs/User" } },
    { $defs: { User: { id: "User", ...object({ town: { $ref: "#/$defs/Town" } }) }, Town: town } },
  );
  const { $defs } = (await copyOf("anthropic", described)).schema;
  assert.deepEqual($defs.User.properties.town, { $ref: "#/$defs/Town" });
  assert.deepEqual($defs.Town, town);

  const twins = object(
    { town: { $ref: "part" } },
    {
      $id: "https://example.com/b/top",
      $defs: {
        other: { $id: "https://example.com/a/part", type: "null" },
        meant: { $id: "https://example.com/b/part", ...town },
      },
    },
  );
  assert.deepEqual((await copyOf("anthropic", twins)).schema.$defs, { schema: town });
});

test("a large definition is not copied without bound for a strict mode", async () => {
  const uses = Array.from({ length: 200 }, (_, at) => [`p${at}`, { $ref: "#/$defs/long" }]);
  const $defs = { long: { type: "string", description: "x".repeat(100_000) } };
  const required = uses.map(([name]) => name);
  const source = object(Object.fromEntries(uses), { required, $defs });
  const { schema, strict } = await copyOf("anthropic", source, STRICT);
  assert.equal(strict, false);
  assert.deepEqual(schema, source);
});

test("a property that the visitor types is absent from every mention", async () => {
  const base = object(
    { at: string, phone: { $ref: "#/$defs/phone" } },
    { required: ["at", "phone"] },
  );
  const schemas = [
    { ...base, examples: [{ at: "a", phone: "1" }], dependentRequired: { at: ["phone"] } },
    { $ref: "#/$defs/base" },
    { type: "object", allOf: [{ $ref: "#/$defs/base" }, { required: ["phone"] }] },
    { ...base, anyOf: [{ required: ["phone", "at"] }, { required: ["at"] }] },
    JSON.parse(`{"$ref":"#/$defs/base","if":{"required":["at"]},"then":{"required":["phone"]}}`),
  ];
  for (const schema of schemas) {
    for (const format of FORMATS) {
      for (const options of [{}, STRICT]) {
        const source = { ...schema, $defs: { base, phone: string } };
        const copy = await copyOf(format, source, options, {
          effect: "write",
          askVisitor: ["phone"],
        });
        assert.doesNotMatch(JSON.stringify(copy.schema), /phone/);
        assert.deepEqual(copy.schema.properties, { at: string });
      }
    }
  }
});

test("a union at the top is sent flat, and still enforced", async () => {
  const union = z.toJSONSchema(
    z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("order"), id: z.string() }),
      z.object({ kind: z.literal("person"), email: z.string() }),
    ]),
  );
  for (const format of FORMATS) {
    const { schema, own, warnings } = await copyOf(format, union);
    const kind = { anyOf: ["order", "person"].map((value) => ({ ...string, const: value })) };
    assert.deepEqual(schema, {
      ...object(
        { kind, id: string, email: string },
        { required: ["kind"], additionalProperties: false },
      ),
      description: 'Give these properties: (kind = "order", id) or (kind = "person", email).',
    });
    assert.deepEqual(warnings, ["unseen_keyword /oneOf"]);
    assert.equal(
      own.check({ name: "t", arguments: { kind: "order", email: "a" } }).decision,
      "deny",
    );
  }
});

test("older dialects are sent as 2020-12", async () => {
  const { schema } = await copyOf("anthropic", {
    $schema: "http://json-schema.org/draft-04/schema#",
    definitions: { price: { minimum: 0, exclusiveMinimum: true }, unused: string },
    ...object({
      price: { $ref: "#/definitions/price" },
      pair: { items: [string], additionalItems: false },
    }),
  });
  assert.deepEqual(schema, {
    ...object({ price: { $ref: "#/$defs/price" }, pair: { prefixItems: [string], items: false } }),
    $defs: { price: { exclusiveMinimum: 0 } },
  });
});

test("a copy leaves out what the original does not enforce", async () => {
  const { schema } = await copyOf("anthropic", {
    $schema: "http://json-schema.org/draft-07/schema#",
    ...object({ a: { $ref: "#/definitions/a", type: "number" } }),
    definitions: { a: string },
    links: [{ $ref: "#/definitions/a" }],
  });
  assert.deepEqual(schema, object({ a: { $ref: "#/$defs/a" } }, { $defs: { a: string } }));
});

test("a union whose branch takes properties by pattern is not sent closed", async () => {
  const branch = { patternProperties: { "^x": string }, additionalProperties: false };
  const { schema } = await copyOf("anthropic", { oneOf: [branch] });
  assert.deepEqual(schema, object({}));
});

test("OpenAI gets no lookaround, which moves to the description and is still enforced", async () => {
  const source = object({
    a: { ...string, pattern: "^(?!test).+$" },
    b: { ...string, pattern: "^\\(?=(?:a)$" },
  });
  const { schema, own, warnings } = await copyOf("openai-responses", source);
  assert.deepEqual(schema.properties.a, { ...string, description: '{"pattern":"^(?!test).+$"}' });
  assert.deepEqual(schema.properties.b, source.properties.b);
  assert.deepEqual(warnings, ["unseen_keyword /properties/a/pattern"]);
  assert.equal(own.check({ name: "t", arguments: { a: "test" } }).decision, "deny");
});

test("a property name that Anthropic refuses is warned of", async () => {
  const { warnings } = await copyOf("anthropic", object({ prénom: string }));
  assert.deepEqual(warnings, ["refused_name /properties/prénom"]);
});

describe("strict", () => {
  const tree = object({ children: { type: "array", items: { $ref: "#" } } });

  test("OpenAI gets optional properties as nullable, and their nulls are removed again", async () => {
    const properties = { a: string, b: { enum: ["x"] }, c: { $ref: "#/$defs/c" } };
    const source = object(properties, { required: ["a"], $defs: { c: string } });
    const { schema, strict, own } = await copyOf("openai-chat", source, STRICT);
    assert.equal(strict, true);
    assert.deepEqual(schema.required, ["a", "b", "c"]);
    assert.deepEqual(schema.properties.b, { type: ["string", "null"], enum: ["x", null] });
    assert.deepEqual(schema.properties.c, { anyOf: [properties.c, { type: "null" }] });
    const verdict = own.check({ name: "t", arguments: { a: "1", b: null, c: null } }, STRICT);
    assert.deepEqual([verdict.decision, verdict.args], ["allow", { a: "1" }]);
  });

  test("Anthropic keeps optional properties, and reads bounds in the description", async () => {
    const source = object({ n: { type: "integer", minimum: 1, description: "Bicycles." } });
    const { schema, strict } = await copyOf("anthropic", source, STRICT);
    const n = { type: "integer", description: 'Bicycles.\n{"minimum":1}' };
    assert.deepEqual([strict, schema], [true, object({ n }, { additionalProperties: false })]);
  });

  test("a schema that strict mode would narrow is sent loose, with a warning", async () => {
    for (const a of [
      {},
      { type: "object" },
      { type: "array" },
      { type: "array", prefixItems: [string] },
    ]) {
      for (const format of ["openai-responses", "anthropic"]) {
        const { strict, warnings } = await copyOf(format, object({ a }), STRICT);
        assert.equal(strict, false);
        assert.match(warnings[0], /^not_strict \/properties\/a/);
      }
    }
  });

  test("recursion is strict for OpenAI and not for Anthropic", async () => {
    assert.equal((await copyOf("openai-chat", tree, STRICT)).strict, true);
    assert.equal((await copyOf("anthropic", tree, STRICT)).strict, false);
  });

  test("Anthropic's allowance is shared by the tools of a request", async () => {
    const strictOf = async (schemas) => {
      const own = await createGate({ tools: schemas.map((schema, at) => tool(`t${at}`, schema)) });
      return own.declarations("anthropic", STRICT).map((declared) => declared.strict);
    };
    const fields = (length, schema) =>
      Object.fromEntries(Array.from({ length }, (_, at) => [`p${at}`, schema]));
    assert.equal((await strictOf(Array(21).fill(object({})))).indexOf(false), 20);
    const optional = [20, 5, 4].map((length) => object(fields(length, string)));
    assert.deepEqual(await strictOf(optional), [true, false, true]);
    const unions = [16, 1].map((length) => object(fields(length, { type: ["string", "null"] })));
    assert.deepEqual(await strictOf(unions), [true, false]);
  });

  test("OpenAI's limits on levels and enum values hold for each tool", async () => {
    const nested = (levels) => (levels === 0 ? string : object({ a: nested(levels - 1) }));
    const values = object({ a: { enum: Array.from({ length: 1001 }, (_, at) => at) } });
    assert.equal((await copyOf("openai-chat", nested(10), STRICT)).strict, true);
    assert.equal((await copyOf("openai-chat", nested(11), STRICT)).strict, false);
    assert.equal((await copyOf("openai-chat", values, STRICT)).strict, false);
  });
});

/** A strict copy less what strict mode adds on purpose: every property, and no other. */
const reopened = (schema) =>
  JSON.stringify(schema, (_, value) =>
    value?.additionalProperties === false
      ? { ...value, additionalProperties: undefined, required: undefined }
      : value,
  );

test(
  "copies of real schemas are valid, strict as OpenAI means it, and refuse no good call",
  needsCorpora,
  async () => {
    const ajv = new Ajv2020();
    let strictCount = 0;
    for (const line of corpusLines("tools.jsonl").filter((_, at) => at % 4 === 0)) {
      const { id, schema: source, tests } = JSON.parse(line);
      const own = await createGate({ tools: [tool("t", source)] }).catch(() => undefined);
      if (own === undefined) {
        continue; // Not an object, so not a tool's schema.
      }
      const loose = unwrap(own.declarations("anthropic")[0]).schema;
      assert.ok(ajv.validateSchema(loose), id);
      const { schema, strict } = unwrap(own.declarations("openai-chat", STRICT)[0]);
      if (strict) {
        strictCount++;
        assert.deepEqual(toStrictJsonSchema(schema), schema, id);
      }
      const others = [schema, unwrap(own.declarations("anthropic", STRICT)[0]).schema];
      for (const sent of [loose, ...others.map(reopened)]) {
        const copy = await compileSchema(sent);
        for (const { text } of tests.filter(({ valid, text }) => valid && text.startsWith("{"))) {
          assert.deepEqual(copy.validate(text).problems, [], id);
        }
      }
    }
    assert.ok(strictCount > 100);
  },
);
