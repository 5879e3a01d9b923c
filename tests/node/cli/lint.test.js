import assert from "node:assert/strict";
import { test } from "node:test";
import { project, stockTool } from "../../support/command.js";

const egress = { origins: ["https://shop.test"] };

/** Each warning for these changes to a faultless tool, as "code path". */
async function warningsOf(t, changes, flags = "--format openai-chat") {
  const tools = changes.map((change, index) => ({ ...stockTool, name: `t${index}`, ...change }));
  const site = project(t, { "callgate.json": { egress, tools } });
  const { code, value } = await site.json(`lint ${flags}`);
  assert.deepEqual([code, value.errors], [0, 0], JSON.stringify(value));
  return value.problems.map((problem) => `${problem.code} ${problem.path}`);
}

const withProperties = (properties) => ({
  inputSchema: { type: "object", properties, additionalProperties: false },
});

test("errors and warnings have their file, line and column, and only errors fail", async (t) => {
  const site = project(t, {
    "good.json": { tools: [stockTool] },
    "weak.yaml": "tools:\n  - builtin: contact\n",
    "bad.yaml":
      "tools:\n  - builtin: contact\n    rules:\n      - { require: args.nom, message: m }",
  });
  assert.deepEqual(await site.run("lint good.json"), {
    code: 0,
    out: "0 errors, 0 warnings.\n",
    errors: "",
  });
  const { code, out } = await site.run("lint weak.yaml bad.yaml");
  assert.equal(code, 1);
  assert.match(
    out,
    /^weak\.yaml:2:5: warning: .* \[unlimited_write\]\nbad\.yaml:4:25: error: .*nom/,
  );

  assert.equal((await site.run("lint weak.yaml")).code, 0);
  assert.equal((await site.run("lint weak.yaml --max-warnings 0")).code, 1);
  assert.equal(
    (await site.run("lint weak.yaml --max-warnings 0 --ignore unlimited_write")).code,
    0,
  );
  assert.equal((await site.run("lint bad.yaml --ignore rule")).code, 1);
});

test("an origin that the guard would refuse is warned of, unless it is listed as private", async (t) => {
  const origins = [
    "https://shop.test",
    "http://localhost:8080",
    "http://127.0.0.1:8080",
    "http://[::1]:8080",
    "http://127.0.0.1:9090",
  ];
  const privateOrigins = ["http://127.0.0.1:9090"];
  const site = project(t, {
    "callgate.json": { egress: { origins, privateOrigins }, tools: [stockTool] },
  });
  const { value } = await site.json("lint");
  assert.deepEqual(
    value.problems.map(({ code, path }) => `${code} ${path}`),
    [1, 2, 3].map((index) => `private_origin /egress/origins/${index}`),
  );
});

test("a weak policy is warned of, and its remedy is not", async (t) => {
  const http = (url) => ({
    audiences: ["member"],
    run: { http: { url } },
    result: { model: [""] },
  });
  const rule = (require) => ({ rules: [{ require, message: "No." }] });
  const found = await warningsOf(t, [
    { description: "Stock." },
    { effect: "write" },
    { effect: "write", limit: { perDay: 5 } },
    { effect: "write", audiences: ["staff"] },
    { ...http("https://shop.test/{sku}"), ...rule("args.sku != 'user'") },
    http("https://shop.test/{user.id}/{sku}"),
    { ...http("https://shop.test/{sku}"), ...rule("args.sku in user.skus") },
    rule("args.count < 5"),
    rule("!has(args.count) || args.count < 5"),
    { let: { twice: "args.count * 2" }, ...rule("twice < 5") },
    { let: { count: "args.?count.orValue(1)" }, ...rule("count < 5") },
  ]);
  assert.deepEqual(found, [
    "thin_description /tools/0/description",
    "unlimited_write /tools/1",
    "user_unused /tools/4/run/http",
    "unguarded_optional /tools/7/rules/0/require",
    "unguarded_optional /tools/9/rules/0/require",
  ]);
});

test("open objects, unbounded strings and misspelt keywords are found at any depth", async (t) => {
  const string = { type: "string" };
  const found = await warningsOf(t, [
    { inputSchema: {} },
    withProperties({
      "a/b": { type: "array", items: { properties: { c: string, d: { type: "object" } } } },
    }),
    withProperties({ a: { anyOf: [{ ...string, pattern: "^[a-z]+$" }, { type: "null" }] } }),
    withProperties({ a: { type: "integer", minimun: 1 } }),
    withProperties({
      pattern: { ...string, pattern: "^\\+[*0-9]{2,8}$" },
      format: { ...string, format: "uuid" },
      listed: { ...string, enum: ["a"] },
      outside: { anyOf: [string, { type: "null" }], maxLength: 9 },
      inside: { ...string, oneOf: [{ const: "a" }, { maxLength: 0 }] },
      map: { type: "object", additionalProperties: { type: "integer" } },
    }),
  ]);
  assert.deepEqual(found, [
    "open_object /tools/0/inputSchema",
    "unbounded_string /tools/1/inputSchema/properties/a~1b/items/properties/c",
    "open_object /tools/1/inputSchema/properties/a~1b/items/properties/d",
    "unbounded_string /tools/2/inputSchema/properties/a/anyOf/0",
    "unknown_keyword /tools/3/inputSchema/properties/a/minimun",
  ]);
});

test("a reference is judged where it is used, and a tool with no arguments is not open", async (t) => {
  const text = { $ref: "#/$defs/text" };
  const schema = (properties) => ({
    inputSchema: { properties, $defs: { text: { type: "string" } } },
  });
  const found = await warningsOf(t, [
    schema({ a: { ...text, maxLength: 9 } }),
    schema({ a: text, b: text }),
    schema({}),
  ]);
  assert.deepEqual(found, ["unbounded_string /tools/1/inputSchema/$defs/text"]);
});

test("a keyword that a provider will not see is named once, for any audience", async (t) => {
  const oneOf = [{ required: ["sku"] }, { required: ["count"] }];
  const tool = { audiences: ["a", "b"], inputSchema: { ...stockTool.inputSchema, oneOf } };
  assert.deepEqual(await warningsOf(t, [tool], ""), ["unseen_keyword /tools/0/inputSchema/oneOf"]);
  assert.deepEqual(await warningsOf(t, [{}], "--format anthropic --strict"), [
    "unseen_keyword /tools/0/inputSchema/properties/sku/maxLength",
  ]);
});
