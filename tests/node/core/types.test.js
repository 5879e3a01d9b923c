// What the checker refuses at load, and where it points.
import assert from "node:assert/strict";
import { test } from "node:test";
import { checkOn, gateOver, object, ruleOf } from "../../support/expressions.js";

const text = { type: "string" };
const number = { type: "number" };
const outputSchema = {
  ...object({
    id: text,
    total: number,
    status: { anyOf: [{ enum: ["paid", "sent"] }, { type: "null" }] },
    at: { type: "string", format: "date-time" },
    lines: { type: "array", items: object({ sku: text, price: number }) },
    cards: { type: "object", additionalProperties: object({ kind: { $ref: "#/$defs/kind" } }) },
    meta: { type: "object" },
    parent: { $ref: "#" },
  }),
  $defs: { kind: { enum: ["gift", "credit"] } },
};
const top = { outputSchema, userSchema: object({ id: text }) };
const lets = {
  pairs: "r.lines.transformList(i, l, {'line': l, 'at': i})",
  open: "['paid', 'snet']",
};

/** The part of `source` that the first problem points at, and its message. */
async function mistakeIn(keys, source) {
  const error = await gateOver({ let: lets, ...keys }, top).catch((thrown) => thrown);
  const [problem] = error.problems ?? [];
  return problem && `${source.slice(problem.start, problem.end)} | ${problem.message}`;
}

test("a mistake in a rule is refused at its place, with the name that was meant", async () => {
  const mistakes = {
    "r.parent.parent.totl > 0": /^totl \| .*"total"/,
    "!has(r.refunded)": /^refunded \|/,
    "r.?totl.orValue(0) > 0": /^totl \|/,
    "'totl' in r": /^'totl' \|/,
    "user.di == r.id": /^di \|/,
    "r.cards[args.card].kind != 'gfit'": /^'gfit' \| .*"gift"/,
    "r.cards.all(id, card, card.knd == 'gift')": /^knd \|/,
    "!(r.status in ['paid', 'snet'])": /^'snet' \| .*"sent"/,
    "r.status in open": /^open \| .*"snet"/,
    "pairs.all(p, p.line.prize > 0)": /^prize \| .*"price"/,
    "pairs.sortBy(p, p.at).first().lien != null": /^lien \| .*"line"/,
    "[r.lines, []].flatten().exists(l, l.skew == '')": /^skew \|/,
    "r.lines.sum() > 0": /^sum \| .*each item/,
    "r.lines.map(l, l.price).join() != ''": /^join \|/,
    "r.id != r": /^!= \| .*text, and a map/,
    "r.id in r.lines": /^in \|/,
    "r.total == 'free'": /^== \|/,
    "r.status > 1": /^> \|/,
    "r.at < now": /^< \| .*timestamp\(/,
    "'€' + r.total != ''": /^\+ \| .*string\(\)/,
    "r.total.startsWith('1')": /^r\.total \| .*expected text/,
    "r.total && true": /^r\.total \|/,
    "r.status": /^r\.status \| .*true or false/,
    "r.lines.length > 0": /^length \| .*size\(\)/,
  };
  for (const [source, expected] of Object.entries(mistakes)) {
    assert.match(String(await mistakeIn({ rules: [ruleOf(source)] }, source)), expected, source);
  }
});

test("what data could make right loads", async () => {
  for (const source of [
    "r.meta.any.thing > 0 && r.status != null && r.status.orValue('none') != 'none'",
    "r.id == 42 && r.id < 100 && r.total == user.id && r.total == '1.50'",
    "(r.total > 0 ? r.lines[0] : null).price > 0 && dyn(r).other",
    "timestamp(r.at) < now && r.cards.all(id, r.cards[id].kind in ['gift', 'credit'])",
  ]) {
    assert.equal(await mistakeIn({ rules: [ruleOf(source)] }, source), undefined, source);
  }
});

test("every other expression is checked too", async () => {
  const line = (value, more) => [{ label: "L", value, ...more }];
  const cases = [
    ["r.totl", (source) => ({ let: { due: source } })],
    ["r.totl", (source) => ({ preview: line(source) })],
    ["r.status", (source) => ({ preview: line(source, { currency: "EUR" }) })],
    ["r.total", (source) => ({ choices: { "/a": source } })],
    ["r.cards", (source) => ({ rules: [{ once: source, message: "No." }] })],
    ["result.totl", (source) => ({ outputSchema, view: line(source) })],
  ];
  for (const [source, keysOf] of cases) {
    assert.match(String(await mistakeIn(keysOf(source), source)), /\| At column/, source);
  }
});

test("an earlier call's result has no field that its schema lacks", async () => {
  const keysOf = (source) => ({ outputSchema, rules: [ruleOf(`history.act.all(c, ${source})`)] });
  for (const source of ["c.result.totl > 0", "c.result.lines.all(l, l.prise > 0)"]) {
    const mistake = await mistakeIn(keysOf(source), "");
    assert.match(String(mistake), /no field "(totl|prise)".*Did you mean "(total|price)"/, source);
  }
  const sound = "c.result.total > 0 && c.result.cards.all(id, card, card.kind == 'gift')";
  const gate = await gateOver(keysOf(sound), top);
  const codeAfter = (result) =>
    checkOn(gate, {}, { history: { act: [{ at: Date.now(), result }] } }).problems[0]?.code;
  assert.equal(codeAfter({ total: "1.50", cards: { a: { kind: "gift" } } }), undefined);
  assert.equal(codeAfter({ cards: {} }), "rule_error", "the model was not given the total");
});

test("an item that a line builds has only an item's keys", async () => {
  for (const value of [
    "{'text': r.id, 'amont': 1}",
    "r.lines.map(l, {'text': l.sku, 'amont': 1})",
  ]) {
    const mistake = await mistakeIn({ preview: [{ label: "Items", value }] }, value);
    assert.match(String(mistake), /no key "amont".*Did you mean "amount"/, value);
  }
});

test("a placeholder must name a value that a message can show", async () => {
  const said = (message) => mistakeIn({ rules: [{ require: "true", message }] }, message);
  assert.match(await said("It is {r.status}."), /^\{r\.status\} \| .*"let"/);
  assert.match(await said("Only {opn}."), /^\{opn\} \| .*"open"/);
  assert.match(await said("Only {dew}."), /^\{dew\} \| .*"let"/);
  assert.match(await said("Only {open}."), /which is a list/);
  assert.equal(await said('Send {"id": 1}, {} or {1}.'), undefined);
});

test("a page is given the schemas of only what it runs or reads", async () => {
  const shown = (
    await gateOver({ rules: [ruleOf("r.id == user.id")], outputSchema }, top)
  ).publicManifest();
  assert.doesNotMatch(JSON.stringify(shown), /outputSchema|userSchema/);
  const inPage = await gateOver(
    { run: "page", rules: [ruleOf("user.id != ''")], outputSchema },
    top,
  );
  assert.deepEqual(inPage.publicManifest().tools[0].outputSchema, outputSchema);
  assert.deepEqual(inPage.publicManifest().userSchema, top.userSchema);
});
