// What expressions make of real data: numbers as text, what is absent, and what is a fault.
import assert from "node:assert/strict";
import { test } from "node:test";
import { answerOf, checkOn, gateOver, object, ruleOf } from "../../support/expressions.js";

/** Each row is a rule, a record, and true, false or a pattern of the fault. */
async function expectAnswers(rows, context) {
  for (const [require, record, expected] of rows) {
    const answer = await answerOf(require, record, context);
    if (expected instanceof RegExp) {
      assert.match(String(answer), expected, require);
    } else {
      assert.equal(answer, expected, require);
    }
  }
}

const allHold = (rules, record) => expectAnswers(rules.map((rule) => [rule, record, true]));

async function linesOf(preview, record) {
  const verdict = checkOn(await gateOver({ preview }), record);
  return verdict.preview?.lines ?? verdict.faults;
}

class Decimal {
  #digits;
  constructor(digits) {
    this.#digits = digits;
  }
  toJSON() {
    return this.#digits;
  }
}

test("decimal text counts as its number, in an ordering, in arithmetic and beside a number", async () => {
  await expectAnswers([
    ["r.price <= r.balance", { price: "1000.00", balance: "200.00" }, false],
    ["r.price <= r.balance", { price: new Decimal("1000"), balance: new Decimal("200") }, false],
    ["r.price <= r.balance", { price: "9.5", balance: "10" }, true],
    ["r.total <= 200", { total: "164.78" }, true],
    ["r.seats != 0", { seats: "0" }, false],
    ["r.a == r.b", { a: "1.0", b: "1" }, false],
  ]);
  await allHold(
    [
      "r.id == 42 && 42 in [r.id] && r.id in [41, 42] && [r.id] == [42]",
      "r.id + 1 == 43 && r.id - r.id == 0 && r.id * r.id == 1764 && -r.id == -42",
      "r.prices.sum() == 19.5 && r.prices.max() == 10 && round(r.prices[0]) == 10",
      "r.prices.sortBy(p, p) == ['9.5', '10'] && r.byId[42] && 42 in r.byId && {42: true}[r.id]",
      "int(r.cents) / 100 == 49.9 && r.id + 'x' == '42x' && [r.id, 42].distinct() == [42]",
    ],
    { id: "42", prices: ["9.5", "10"], cents: "4990", byId: { 42: true } },
  );
  assert.equal(
    await answerOf("r.customer == user.id", { customer: 42 }, { user: { id: "42" } }),
    true,
  );
  assert.equal(
    await answerOf("r.customer != user.id", { customer: 42 }, { user: { id: "42" } }),
    false,
  );
});

test("what could be read two ways, or could never hold, is a fault", async () => {
  await expectAnswers([
    ["r.a + r.b == 3", { a: "1", b: "2" }, /\+ is ambiguous.*Got "1" and "2"/],
    ["r.a < r.b", { a: "1", b: "x" }, /order is ambiguous/],
    ["r.a != true", { a: 1 }, /never be equal\. Got 1 and true/],
    ["!(r.id in r.blocked)", { id: "a", blocked: [{ id: "a" }] }, /never be equal/],
    ["r.a != null && r.b != 1", { a: 1, b: null }, true],
    ["r.a", { a: "yes" }, /neither true nor false\. Got "yes"/],
    ...["007", "1e3", " 1", "1,000", "+1", "1.", ""].flatMap((a) => [
      ["r.a != 0", { a }, /never be equal/],
      ["r.a > 0", { a }, /not a number/],
    ]),
  ]);
  const outputSchema = object({ a: { type: ["number", "boolean"] } });
  assert.equal(await answerOf("r.a != true", { a: 1 }, { outputSchema }), true);
});

test("a list that PHP wrote as a map never passes for a map", async () => {
  const record = { refunded: { 0: "H-1", 2: "W-2" }, stock: { 1: 5, 2: 0 } };
  await expectAnswers([
    ["!('W-2' in r.refunded)", record, /array_values/],
    ["r.refunded.all(sku, sku != 'W-2')", record, /array_values/],
    ["r.refunded.all(i, sku, sku != 'W-2')", record, false],
    ["'2' in r.stock && r.stock.exists(id, r.stock[id] > 0)", record, true],
  ]);
});

test("what JSON would lose is a fault where it is read, and only there", async () => {
  class Order {
    status = "paid";
    get refundedAt() {
      throw new Error("A getter may run a query, so it must not be called.");
    }
  }
  await expectAnswers([
    ["!has(r.refundedAt)", new Order(), /"refundedAt" is a getter/],
    ["r.status == 'paid'", new Order(), true],
    ["size(r.refunds) == 0", { refunds: Promise.resolve([1]) }, /"refunds" is a promise/],
    ["r.lines.all(l, l != 1)", { lines: [Promise.resolve(1)] }, /is a promise/],
    ["r.total != 0", { total: Number.NaN }, /"total" is NaN/],
    ["!has(r.at)", { at: new Date("never") }, /Invalid Date/],
    ["timestamp(r.at) < now", { at: new Date(0) }, true],
  ]);
  assert.match(await answerOf("!has(user.refundedAt)", {}, { user: new Order() }), /getter/);
});

test("absence makes a rule false, and any other error is a fault", async () => {
  await expectAnswers([
    ["r.total > 0", null, false],
    ["r.total > 0", { total: null }, false],
    ["args.coupon == 'A'", {}, false],
    ["user.id == 'a'", {}, false],
    ["r.lines[3] > 0 || r.prices['x'] > 0", { lines: [], prices: {} }, false],
    ["r.staus == 'paid'", { status: "paid" }, /no such field\. Did you mean "status"\?/],
    ["r.lines[3] > 0 || r.staus == 'paid'", { lines: [], status: "paid" }, /no such field/],
    ["r.staus == 'paid' || true", { status: "paid" }, true],
    ["r.total / 0 > 0", { total: 1 }, /Division by zero/],
    ["timestamp(r.at) < now", { at: "2026-12-30 10:00:00" }, /its zone.*"2026-12-30 10:00:00"/],
  ]);
  const coupon = "!has(args.coupon) || size(args.coupon) == 8";
  assert.equal(await answerOf(coupon, {}, { args: { coupon: null } }), true);
  const outputSchema = object({ note: { type: "string" } });
  assert.equal(await answerOf("r.note == 'a'", {}, { outputSchema }), false);
});

test("a fault tells the visitor nothing, and its owner where it arose", async () => {
  const gate = await gateOver({
    let: { due: "'é🐱' != '' ? r.totl : 0" },
    rules: [ruleOf("due < 5")],
  });
  const { decision, problems, faults } = checkOn(gate, { total: 77 });
  assert.deepEqual([decision, problems.map(({ code }) => code)], ["deny", ["rule_error"]]);
  assert.doesNotMatch(JSON.stringify(problems), /tot|77|No\./);
  const { message, ...place } = faults[0];
  assert.deepEqual(place, { path: "/tools/0/let/due", start: 14, end: 20, text: "r.totl" });
  assert.match(message, /"total"/);

  const unread = checkOn(await gateOver({ let: { due: "r.totl" } }), { total: 77 });
  assert.equal(unread.problems[0].code, "rule_error", "the handler would lack its value");
});

test("an error sends a staff rule's call to staff, unless it is in a let", async () => {
  const decide = async (require, record) => {
    const rules = [ruleOf(require, { otherwise: "staff" })];
    const verdict = checkOn(await gateOver({ let: { due: "r.due" }, rules }), record);
    return [
      verdict.confirmBy ?? verdict.decision,
      (verdict.escalation ?? verdict.problems)[0].code,
    ];
  };
  assert.deepEqual(await decide("r.totl < 5", { due: 1 }), ["staff", "rule_error"]);
  assert.deepEqual(await decide("args.count < 5", { due: 1 }), ["staff", "rule"]);
  assert.deepEqual(await decide("due < 5", {}), ["deny", "rule_error"]);
  assert.deepEqual(await decide("due < 5", null), ["deny", "rule"]);
});

test("a rule that only logs changes nothing, whatever goes wrong in it", async () => {
  const tried = ["r.total < 5", "r.totl < 5", "late", "r.total > 5"];
  const rules = tried.map((require) => ruleOf(require, { otherwise: "log" }));
  const gate = await gateOver({ let: { late: "r.lateness > 0" }, rules });
  const noted = ({ decision, logged }) => [decision, logged.map(({ rule, code }) => [rule, code])];
  assert.deepEqual(noted(checkOn(gate, { total: 9 })), [
    "allow",
    [
      [0, "rule"],
      [1, "rule_error"],
      [2, "rule_error"],
    ],
  ]);
  assert.deepEqual(noted(checkOn(gate, new Error("It is down."))), [
    "allow",
    tried.map((_, index) => [index, "rule_error"]),
  ]);

  const own = await gateOver({ rules: [ruleOf("args.n < 5", { otherwise: "log" })] });
  assert.deepEqual(own.publicManifest().tools[0].rules, []);
  await assert.rejects(gateOver({ run: "page", rules: own.tool("act").rules }), /only logs/);
});

test("a page leaves a fault in a server's tool to the server, which can tell the owner", async () => {
  const gate = await gateOver({ rules: [ruleOf("1 / args.n > 0")] });
  assert.equal(checkOn(gate, {}, { args: { n: 0 }, defer: true }).decision, "allow");
  assert.equal(checkOn(gate, {}, { args: { n: 0 } }).problems[0].code, "rule_error");
});

test("a time with no offset is read in its zone, as JavaScript would", async () => {
  const inParis = (local, utc) => `timestamp('${local}', 'Europe/Paris') == timestamp('${utc}')`;
  await allHold([
    inParis("2026-12-30 10:00:00", "2026-12-30T09:00:00Z"),
    inParis("2026-07-01T10:00", "2026-07-01T08:00:00Z"),
    inParis("2026-07-01", "2026-06-30T22:00:00Z"),
    inParis("2026-07-01T10:00:00.5-04:00", "2026-07-01T14:00:00.5Z"),
    // The clocks skip the first of these, and repeat the third.
    inParis("2026-03-29T02:30:00", "2026-03-29T01:30:00Z"),
    inParis("2026-03-29T03:30:00", "2026-03-29T01:30:00Z"),
    inParis("2026-10-25T02:30:00", "2026-10-25T00:30:00Z"),
    "timestamp('2026-07-01 10:00:00+02') == timestamp('2026-07-01 03:00:00', '-05:00')",
  ]);
  await assert.rejects(answerOf("timestamp(r.at, 'Europe/Pariss') < now"), /no time zone/);
});

test("a preview takes decimal text as an amount, and shows a date alone as a date", async () => {
  const amount = [{ label: "Total", value: "r.total", currency: "EUR" }];
  assert.equal((await linesOf(amount, { total: "164.78" }))[0].value, 164.78);
  const [fault] = await linesOf(amount, { total: 14.309999999999999 });
  assert.deepEqual([fault.path, fault.text], ["/tools/0/preview/0/value", "r.total"]);
  assert.match(fault.message, /14\.309999999999999 .* round/);

  const times = [
    "timestamp('2027-03-14')",
    "timestamp('2027-03-14', 'Pacific/Kiritimati')",
    "timestamp('2027-03-12') + duration('48h')",
    "timestamp('2027-03-14') + duration('1h')",
  ];
  const lines = await linesOf(times.map((value) => ({ label: "On", value })));
  assert.deepEqual(
    lines.map(({ value }) => value),
    ["2027-03-14", "2027-03-14", "2027-03-14", "2027-03-14T01:00:00Z"],
  );
});

test("a message writes a value as money, in each language", async () => {
  const message = { en: "{due:EUR}, {big:code} or {big:JPY}", fr: "{due:EUR} ou {big:USD}" };
  const lets = { due: "r.due", big: 1234, code: "'chf'" };
  const gate = await gateOver({ let: lets, rules: [{ require: "false", message }] });
  assert.deepEqual(checkOn(gate, { due: "49.9" }).problems[0].messages, {
    en: "€49.90, CHF\u00a01,234.00 or JPY\u00a01,234",
    fr: "49,90\u00a0€ ou 1\u00a0234,00\u00a0$",
  });
});

test("optional fields, two variables and the functions of lists work as in CEL", async () => {
  await allHold(
    [
      "r.?note.orValue('none') == 'none' && r.?gone.orValue(1) == 1 && r.?a.b.c.orValue(2) == 2",
      "user.?tier.orValue('none') == 'none' && r.?list.orValue([]) == r.list",
      "r.list.first() == 3 && r.list.last() == 3 && [].first().orValue(7) == 7",
      "r.list.distinct() == [3, 1] && [[1], [1], null].distinct() == [[1], null]",
      "r.list.indexOf(1) == 1 && r.list.indexOf(9) == -1",
      "[[1], [2, [3]], 4].flatten() == [1, 2, [3], 4] && [[[1]], [2]].flatten(2) == [1, 2]",
      "['bb', 'c', 'aa', 'd'].sortBy(s, size(s)) == ['c', 'd', 'bb', 'aa']",
      "r.list.transformList(i, n, i * n) == [0, 1, 6] && r.map.exists(k, v, k == 'a' && v == 1)",
    ],
    { gone: null, list: [3, 1, 3], map: { a: 1 } },
  );
  const list = Array.from({ length: 20_000 }, (_, index) => (index * 7919) % 10_000);
  const rule = "r.list.distinct().sortBy(n, n).all(i, n, i == n)";
  assert.equal(await answerOf(rule, { list }), true);
});

test("coverage says which rules were skipped, and which conditions were true or false", async () => {
  const rules = ["args.a || r.list.exists(n, n > 1)", "args.b", "r != null"].map((r) => ruleOf(r));
  const gate = await gateOver({ rules });
  const { coverage } = checkOn(gate, { list: [1, 2] }, { args: { a: false }, coverage: true });
  const texts = (numbers) => numbers.map((number) => gate.conditions()[number].text);
  assert.deepEqual(coverage.rules, ["true", "false", "skipped"]);
  assert.deepEqual(texts(coverage.true), [rules[0].require, "r.list.exists(n, n > 1)", "n > 1"]);
  assert.deepEqual(texts(coverage.false), ["args.a", "n > 1", "args.b"]);
});
