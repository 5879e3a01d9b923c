import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createGate, ManifestError } from "callgate";
import { seeded } from "../../support/random.js";

/** A gate whose tool `order` has these rules, each with its own text as its message. */
function gateWith(requirements, inputSchema = { type: "object" }) {
  const rules = requirements.map((require) => ({ require, message: require }));
  return createGate({
    tools: [
      { name: "order", description: "Orders.", inputSchema, rules },
      { name: "contact", description: "Takes details.", inputSchema: { type: "object" } },
    ],
  });
}

function broken(gate, args, context) {
  const { problems } = gate.check({ name: "order", arguments: args }, context);
  return problems.map(({ code, message }) => (code === "rule" ? message : code));
}

const now = "2026-03-13T09:30:00Z";
const lines = (quantity, price) => ({ lines: [{ quantity, price }] });

/** For each example of the manual: arguments and a context that it allows, then that it denies. */
const EXAMPLES = {
  "a capped total": [[lines(25, 20)], [lines(25, 20.01)]],
  "whole cases of six": [[lines(12, 1)], [lines(13, 1)]],
  "contact details first": [[{}, { calls: { contact: 1 } }], [{}]],
  "the user's own order": [[{ order: "A" }, { user: { orders: ["A"] } }], [{ order: "A" }]],
  "two hours' notice": [
    [{ at: "2026-03-13T12:30:01+01:00" }, { now }],
    [{ at: "2026-03-13T12:30:00+01:00" }, { now }],
  ],
  "Monday to Friday": [[{ at: "2026-03-13T22:59:59Z" }], [{ at: "2026-03-13T23:00:00Z" }]],
  "a stay of at most 14 nights": [
    [{ from: "2028-02-20", to: "2028-03-05" }],
    [{ from: "2028-02-20", to: "2028-03-06" }],
  ],
  "a company address": [[{ email: "A@Example.COM " }], [{ email: "a@example.com.test" }]],
  "a postcode in Paris": [[{ postcode: "75 011" }], [{ postcode: "750110" }]],
  "a cap for each audience": [[{ amount: 51 }, { audience: "staff" }], [{ amount: 51 }]],
};

test("each example in the manual allows and denies what it says", async () => {
  const manual = readFileSync(new URL("../../../docs/reference/rules.md", import.meta.url), "utf8");
  const table = manual.split("## Examples")[1].split("## Language")[0];
  const rows = [...table.matchAll(/^\| (.+) \| `(.+)` \|$/gm)];
  assert.deepEqual(
    rows.map(([, purpose]) => purpose),
    Object.keys(EXAMPLES),
  );
  for (const [, purpose, require] of rows) {
    const gate = await gateWith([require]);
    const [allowed, denied] = EXAMPLES[purpose];
    assert.deepEqual(broken(gate, ...allowed), [], purpose);
    assert.deepEqual(broken(gate, ...denied), [require], purpose);
  }
});

test("every rule that is false or meets an absent value is listed", async () => {
  const failing = ["args.n > 2", "args.absent != 1", "user.limit > 0"];
  const gate = await gateWith(["args.n == 2", ...failing, "calls.order == 0"]);
  assert.deepEqual(broken(gate, '{"n": 2.0}'), failing);
});

test("a big integer keeps its digits in the arguments and in the user", async () => {
  const gate = await gateWith(["args.id == user.id"]);
  const context = { user: { id: 9007199254740993n } };
  assert.deepEqual(broken(gate, '{"id": 9007199254740993}', context), []);
  assert.deepEqual(broken(gate, '{"id": 9007199254740992}', context), ["args.id == user.id"]);
});

test("each faulty rule is a load problem with its place and column", async () => {
  const inputSchema = { type: "object", properties: { amount: { type: "number" } } };
  const error = await gateWith(["true", "args.amont > 0", "nope(1)", "1 +"], inputSchema).catch(
    (thrown) => thrown,
  );
  assert.ok(error instanceof ManifestError);
  assert.deepEqual(
    error.problems.map(({ path, message }) => [path, message.match(/column \d+/)[0]]),
    [
      ["/tools/0/rules/1/require", "column 6"],
      ["/tools/0/rules/2/require", "column 1"],
      ["/tools/0/rules/3/require", "column 4"],
    ],
  );
});

test("an argument compared with a type that its schema rules out is a load problem", async () => {
  const properties = {
    quantity: { type: "integer" },
    at: { type: "string" },
    id: { type: ["string", "number"] },
    note: { anyOf: [{ type: "string" }, { type: "null" }] },
    lines: { type: "array", items: { properties: { gift: { type: "boolean" } } } },
    free: {},
  };
  const schema = { type: "object", properties };
  const mistaken = [
    "args.quantity != '3'",
    "!(args.quantity in ['3', '4'])",
    "0 < args.note",
    "args.at > now",
    "args.at > now + duration('2h')",
    "args.at != timestamp('2026-03-14')",
    "args.at != args.quantity",
    "args.lines != 0",
    "args.lines.all(line, line.gift != 'true')",
  ];
  const error = await gateWith(mistaken, schema).catch((thrown) => thrown);
  assert.deepEqual(
    error.problems.map(({ path, message }) => [path, /never of the same type/.test(message)]),
    mistaken.map((_, index) => [`/tools/0/rules/${index}/require`, true]),
  );

  const sound = await gateWith(
    [
      "args.quantity != 2.5 && args.quantity in ['3', 3] && !(args.quantity in [])",
      "args.quantity != null && args.note == null",
      "args.id != 1 && args.id == 'a' && args.free != args.id",
      "timestamp(args.at) > now && args.at > '2026-01' && string(args.quantity) == '3'",
      "args.quantity > now.getMonth() && args.quantity in user.sizes && 'at' in args",
    ],
    schema,
  );
  const args = { quantity: 3, at: "2026-03-14", id: "a", note: null, free: true };
  assert.deepEqual(broken(sound, args, { now, user: { sizes: [3] } }), []);
});

test("a page is not given a rule that names a hidden tool in a string", async () => {
  const indirect = "['contact', 'refund'].all(name, calls[name] == 0)";
  const shown = ["['contact'].all(name, calls[name] == 0)", "args.topic != 'refund'"];
  const rules = [indirect, ...shown].map((require) => ({ require, message: "No." }));
  const refund = { name: "refund", description: "Refunds.", inputSchema: {}, audiences: ["staff"] };
  const order = { name: "order", description: "Orders.", inputSchema: {}, rules };
  const gate = await createGate({ tools: [order, refund, { builtin: "contact" }] });
  const given = (audience) => gate.publicManifest(audience).tools[0].rules.map((r) => r.require);
  assert.deepEqual(given("public"), shown);
  assert.deepEqual(given("staff"), [indirect, ...shown]);
});

test("a long list is checked, a cubic rule on it is refused, and the gate goes on", async () => {
  const args = { list: Array.from({ length: 50_000 }, (_, index) => index + 0.5) };
  const linear = await gateWith(["args.list.all(n, n * 2 > 0) && args.list.sum() == 1250000000"]);
  assert.deepEqual(broken(linear, args), []);

  const cubic = await gateWith(["args.list.all(a, args.list.all(b, a in args.list)) || true"]);
  assert.deepEqual(broken(cubic, args), ["too_large"]);
  assert.deepEqual(broken(cubic, { list: [1] }), []);
});

test("arithmetic agrees with BigInt on generated decimals", async () => {
  const gate = await gateWith([
    "args.a + args.b == args.sum && args.sum - args.b == args.a",
    "args.a * args.b == args.product",
    "args.a % args.b == args.remainder",
    "(args.a - args.remainder) / args.b == args.quotient",
    "(args.a / args.b < 1) == args.isBelowOne",
    "(args.a / args.b + args.b / 7) * args.b * 7 == args.a * 7 + args.b * args.b",
    "double(string(args.a)) == args.a",
  ]);
  const random = seeded(3);
  const units = () =>
    BigInt(`0${random.some(24, () => random.pick([..."00123456789999"])).join("")}`) *
    random.pick([1n, -1n]);
  for (let round = 0; round < 1000; round += 1) {
    const [a, b, places] = [units(), units() || 1n, random.below(30)];
    const args = `{
      "a": ${a}e-${places}, "b": ${b}e-${places}, "sum": ${a + b}e-${places},
      "product": ${a * b}e-${2 * places}, "remainder": ${a % b}e-${places}, "quotient": ${a / b},
      "isBelowOne": ${b > 0n ? a < b : a > b}}`;
    assert.deepEqual(broken(gate, args), [], args);
  }
});

test("timestamps agree with Date on generated instants and offsets", async () => {
  const parts = "FullYear Month Date DayOfWeek Hours Minutes Seconds Milliseconds".split(" ");
  const gate = await gateWith([
    ...parts.map((part) => `now.get${part}(args.zone) == args.${part}`),
    "now == timestamp(args.text) && timestamp(string(now)) == now",
    "int(now) == args.seconds",
  ]);
  const random = seeded(4);
  const twoDigits = (number) => String(number).padStart(2, "0");
  for (let round = 0; round < 1000; round += 1) {
    const time = (random.below(3_600_000) - 719_000) * 86_400_000 + random.below(86_400_000);
    const [sign, hours, minutes] = [random.pick([1, -1]), random.below(15), random.below(60)];
    const zone = `${sign > 0 ? "+" : "-"}${twoDigits(hours)}:${twoDigits(minutes)}`;
    const local = new Date(time + sign * (hours * 60 + minutes) * 60_000);
    const args = {
      zone,
      text: local.toISOString().replace("Z", zone),
      seconds: Math.floor(time / 1000),
    };
    for (const part of parts) {
      args[part] = local[`getUTC${part.replace("OfWeek", "")}`]();
    }
    assert.deepEqual(broken(gate, args, { now: time }), [], args.text);
  }
});
