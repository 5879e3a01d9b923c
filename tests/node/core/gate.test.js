import assert from "node:assert/strict";
import { test } from "node:test";
import { compileSchema, createGate, ManifestError, SchemaError } from "callgate";
import { seeded } from "../../support/random.js";
import { randomValue } from "../../support/schemas.js";

const inputSchema = {
  type: "object",
  properties: { id: { type: "integer" }, note: { type: "string" } },
};
const tool = (name, keys) => ({ name, description: "A tool.", inputSchema, ...keys });

// `find` takes the shortcut into the core and `ruled` the full way, with the same verdicts.
const manifest = {
  egress: { origins: ["https://orders.test"] },
  tools: [
    tool("find", { effect: "read" }),
    tool("ruled", { effect: "read", rules: [{ require: "true", message: "Never." }] }),
    tool("__proto__", { audiences: ["staff"], confirm: "staff", limit: { perSession: 1 } }),
    tool("book", {
      askVisitor: ["note"],
      rules: [{ require: "now > timestamp('2020-01-01T00:00:00Z')", message: "Too early." }],
      result: { model: ["/id", "/text"], page: ["/photo"] },
      run: { http: { url: "https://orders.test/{id}", query: { for: "{user.id}" } } },
    }),
  ],
};
const gate = await createGate(manifest);
const codes = ({ problems }) => problems.map(({ code }) => code);

test("a verdict holds the checked text, and parses it on demand", () => {
  const verdict = gate.check({ name: "find", arguments: '{"id": 9007199254740993}' });
  assert.deepEqual(
    { ...verdict },
    {
      decision: "allow",
      tool: "find",
      run: "server",
      effect: "read",
      arguments: '{"id": 9007199254740993}',
      problems: [],
      repairs: [],
    },
  );
  assert.deepEqual(verdict.args, { id: 9007199254740993n });
  assert.equal(verdict.args, verdict.args);
  assert.equal(gate.check({ name: "find", arguments: "{" }).args, undefined);
});

test("no input from a model throws, and both ways into the core agree on it", () => {
  const cycle = { id: 1 };
  cycle.self = cycle;
  let doubling = ["a".repeat(100)];
  for (let level = 0; level < 50; level++) {
    doubling = [doubling, doubling];
  }
  const throwing = {
    get id() {
      throw new Error("No.");
    },
  };
  const cases = [
    [{ id: 2n ** 64n }, []],
    [undefined, []],
    ['"{\\"id\\":1}"', []],
    [`{"note":"${"é🚲".repeat(100_000)}"}`, []],
    [null, ["type"]],
    [7, ["type"]],
    [{ id: Number.NaN }, ["malformed_json"]],
    ['{"note":"\ud83d"}', ["malformed_json"]],
    ['{"note":"\\\ud83d"}', ["malformed_json"]],
    [{ note: "\udeb2" }, ["malformed_json"]],
    ['\ufeff{"id":1}', ["malformed_json"]],
    ['{"id":1}\0', ["malformed_json"]],
    [cycle, ["too_large"]],
    [{ doubling }, ["too_large"]],
    [{ sparse: new Array(2 ** 32 - 1) }, ["too_large"]],
    [`{"id":1}${" ".repeat(2 ** 20)}`, ["too_large"]],
    [`{"a":${"[".repeat(100_000)}`, ["too_large"]],
    [throwing, ["check_failed"]],
  ];
  for (const [index, [args, expected]] of cases.entries()) {
    const short = gate.check({ name: "find", arguments: args });
    const full = gate.check({ name: "ruled", arguments: args });
    assert.deepEqual(codes(short), expected, `case ${index}`);
    assert.deepEqual({ ...short }, { ...full, tool: "find" }, `case ${index}`);
  }
});

test("any name that is not a declared one is an unknown tool", () => {
  for (const name of [undefined, 3, {}, "constructor", "__proto__", "\ud800", "x".repeat(1e6)]) {
    const verdict = gate.check({ name, arguments: "{}" });
    assert.deepEqual(codes(verdict), ["unknown_tool"]);
    assert.ok(verdict.tool.length <= 128);
  }
  assert.deepEqual(codes(gate.check(null)), ["unknown_tool"]);
});

test("each check has its own audience and usage", () => {
  const call = { name: "__proto__", arguments: {} };
  for (let round = 0; round < 100; round++) {
    assert.equal(gate.check(call, { audience: "staff" }).confirmBy, "staff");
    assert.equal(gate.check(call, { audience: `guest ${round}` }).decision, "deny");
  }
  const { problems } = gate.check(call, { audience: "staff", usage: { session: 1 } });
  assert.deepEqual([problems[0].code, problems[0].expected], ["limit", { perSession: 1 }]);
});

test("now is a date, epoch milliseconds or text, and defaults to the clock", () => {
  const checkAt = (now) =>
    codes(gate.check({ name: "book", arguments: { id: 1 } }, { now, user: { id: 1n } }));
  for (const now of [new Date(0), 0, "2020-01-01", "2020-01-01T00:30:00+01:00"]) {
    assert.deepEqual(checkAt(now), ["rule"]);
  }
  assert.deepEqual(checkAt(undefined), []);
});

test("a mistake in the context throws", () => {
  const contexts = [
    { audiance: "staff" },
    { audience: 1 },
    { stage: "confirm" },
    { now: "2030-01-01T10:00:00" },
    { calls: { find: "1" } },
    { usage: { sessions: 1 } },
  ];
  for (const context of contexts) {
    assert.throws(() => gate.check({ name: "ruled", arguments: "{}" }, context), TypeError);
  }
});

test("a refused manifest lists its problems", async () => {
  await assert.rejects(createGate('{"tools": [{"builtin": "contcat"}], "limit": {}}'), (error) => {
    assert.ok(error instanceof ManifestError);
    assert.deepEqual(
      error.problems.map(({ path }) => path),
      ["/limit", "/tools/0/builtin"],
    );
    assert.match(error.message, /\/tools\/0\/builtin: .*Did you mean "contact"/);
    return true;
  });
  await assert.rejects(createGate(undefined), ManifestError);
  await assert.rejects(createGate(manifest, { wsam: "" }), /Unknown key "wsam"/);
});

test("the resolved manifest is frozen, and both it and the public one load again", async () => {
  assert.equal(gate.tool("book").run.http.method, "GET");
  assert.equal(gate.tool("constructor"), undefined);
  assert.throws(() => gate.tool("find").rules.push({}), TypeError);
  assert.deepEqual((await createGate(gate.manifest)).manifest, gate.manifest);

  const page = await createGate(gate.publicManifest("staff"));
  assert.equal(page.check({ name: "__proto__" }).decision, "confirm");
  assert.equal(gate.publicManifest().tools.length, 3);
});

test("results, messages and requests go through the tool's policy", () => {
  const args = { id: 2n ** 60n, note: "ring twice" };
  const value = { id: args.id, text: "Noted: Ring twice.", photo: "a.jpg", cost: 3 };
  assert.deepEqual(gate.trim("book", value, { arguments: args }), {
    result: { id: args.id, text: "Noted: [hidden]." },
    display: { photo: "a.jpg" },
  });
  assert.deepEqual(gate.trim("find", undefined), { result: null });
  assert.equal(gate.conceal("book", "Cannot ring twice", args), "Cannot [hidden]");
  assert.deepEqual(gate.httpRequest("book", args, { id: "a&b" }), {
    request: { method: "GET", url: `https://orders.test/${args.id}?for=a%26b`, headers: {} },
  });
  assert.deepEqual(codes(gate.httpRequest("book", args)), ["rule"]);
  assert.throws(() => gate.trim("fnid", {}), /no tool named "fnid"/);
});

test("a schema validates text under its options", async () => {
  const options = { formats: false, resources: { "urn:day": { format: "date", maxLength: 3 } } };
  const schema = await compileSchema({ $ref: "urn:day" }, options);
  assert.deepEqual(schema.validate('"abc"'), { valid: true, problems: [] });
  assert.deepEqual(codes(schema.validate('"abcd"')), ["maxLength"]);
  const shallow = await compileSchema("true", { limits: { depth: 1 } });
  assert.deepEqual(codes(shallow.validate("[[]]")), ["too_large"]);
  await assert.rejects(compileSchema({ $ref: "urn:day" }), SchemaError);
  await assert.rejects(compileSchema({}, { dialect: "draft-99" }), SchemaError);
  await assert.rejects(compileSchema({}, { formats: "yes" }), TypeError);
});

test("what was disposed says so, and can be disposed again", async () => {
  const disposed = await createGate(manifest);
  const schema = await compileSchema({});
  for (const owner of [disposed, schema, disposed, schema]) {
    owner.dispose();
  }
  assert.throws(() => disposed.check({ name: "find" }), /gate was disposed/);
  assert.throws(() => disposed.publicManifest(), /gate was disposed/);
  assert.throws(() => schema.validate("1"), /schema was disposed/);
});

test("a rule reads the user as JSON has it, however the user reaches the core", async () => {
  const reader = await createGate({ tools: [tool("who", { let: { seen: "user" } })] });
  const seen = (user) => reader.check({ name: "who", arguments: "{}" }, { user }).values.seen;
  const random = seeded(11);
  const users = [
    {},
    { name: 'Zoé "\\\n\0" 😀', "clé\t": [[], {}, null, -1.5e-7, true], gone: undefined },
    { since: new Date(0), holes: [undefined], nan: Number.NaN, method() {} },
    { toJSON: () => ({ id: 1 }) },
    { long: "é".repeat(20_000) },
    ...Array.from({ length: 300 }, () => ({ value: randomValue(random) })),
  ];
  for (const user of users) {
    assert.deepEqual(seen(user), JSON.parse(JSON.stringify(user)));
  }
});

test("a getter of the user that makes a check of its own changes no verdict", () => {
  const user = {
    get id() {
      return gate.check({ name: "ruled", arguments: '{"id":123}' }).decision;
    },
  };
  assert.deepEqual(codes(gate.check({ name: "ruled", arguments: '{"id":"a"}' }, { user })), [
    "type",
  ]);
});
