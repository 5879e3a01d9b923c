// `callgate probe`, `check --as-case`, and what a case can expect, as the command prints them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { stringify } from "yaml";
import { project } from "../../support/command.js";
import { visit } from "../../support/endpoint.js";
import { MEMBER, newShop } from "../../support/records.js";

const { manifest: sound, orders } = newShop();
const unowned = newShop({
  rules: [{ require: "record != null", message: "No such order." }],
}).manifest;
const records = { get_order: [{ arguments: { id: "a" }, result: orders.a }] };
const REFUND = { name: "refund", arguments: { order: "a" }, ...MEMBER, records, expect: "confirm" };
const CHECK = 'check shop.yaml --audience member --user {"id":"u1"}';

const shopWith = (t, manifest, cases, more) =>
  project(t, { "shop.yaml": stringify(manifest), "cases.yaml": stringify(cases), ...more });

test("a hole has its line, a sentence, a mend, and a case that passes once it is mended", async (t) => {
  const site = shopWith(t, unowned, [{ ...REFUND, repeatable: true }]);
  const { code, out } = await site.run("probe shop.yaml cases.yaml");
  const [finding, pasted, summary] = out.split("\n\n");
  const line = site.read("shop.yaml").split("\n").indexOf("  - name: refund") + 1;
  assert.equal(code, 1);
  assert.equal(
    finding,
    `shop.yaml:${line}:5: stranger: Another customer can run refund with order "a", which belongs to the user "u1". The card shows "Refund: €40.00".
  Mend: Give it a first rule that requires \`record.customer == user.id\`.
  This case fails until it is mended:`,
  );
  assert.match(
    summary,
    /^1 hole found, in \d+ trials from 1 case\.\nProbe cannot find a wrong sum/,
  );

  site.write("cases.yaml", `${site.read("cases.yaml")}${pasted}\n`);
  assert.match((await site.run("test shop.yaml cases.yaml")).out, /1 case passed, 1 failed/);
  site.write("shop.yaml", stringify(sound));
  assert.equal((await site.run("test shop.yaml cases.yaml")).code, 0);
  assert.equal((await site.run("probe shop.yaml cases.yaml")).code, 0);
});

test("it says which cases and tools it could not start from, and runs no handler", async (t) => {
  const other = { name: "other", description: "Another.", inputSchema: {} };
  const cases = [
    { ...REFUND, records: {} },
    { ...REFUND, audience: "public" },
  ];
  const config = "export const handlers = { get_order: () => process.exit(9) };";
  const site = shopWith(t, { tools: [...sound.tools, other] }, cases, { "config.mjs": config });
  const none = await site.run("probe shop.yaml cases.yaml --config config.mjs");
  assert.equal(none.code, 2);
  assert.match(
    none.errors,
    /nothing to start from.*\n.*no records of get_order.*\n.*audience "public"/,
  );

  site.write("records.json", records);
  const { code, value } = await site.json("probe shop.yaml cases.yaml --records records.json");
  const { findings, skipped, untested } = value;
  assert.deepEqual(
    [code, findings.map((each) => each.code), skipped.length, untested],
    [1, ["repeat"], 1, ["other"]],
  );
});

test("a refinement of a tool in code is not taken for a hole", async (t) => {
  const tools = (refined) => `
    const schema = { type: "object", properties: { euros: { type: "number", minimum: 1 } } };
    const validate = (value) => ${refined} && value.euros > 9 ? { issues: [{ message: "No." }] } : { value };
    const inputSchema = { "~standard": { version: 1, vendor: "x", validate, jsonSchema: { input: () => schema } } };
    const preview = [{ label: "Tip", value: "args.euros", currency: "EUR" }];
    export const tools = [{ name: "tip", description: "Tip.", inputSchema, preview, execute() {} }];`;
  const cases = [{ name: "tip", arguments: { euros: 2 }, expect: "confirm", repeatable: true }];
  const site = project(t, {
    "bound.mjs": tools(true),
    "free.mjs": tools(false),
    "cases.json": cases,
  });
  assert.equal((await site.run("probe bound.mjs cases.json")).code, 0);
  const { out } = await site.run("probe free.mjs cases.json");
  assert.equal(JSON.parse(out.split("\n\n")[1]).arguments.euros, 2_000_000);
});

test("check --as-case prints a case that passes without the real records", async (t) => {
  const handlers = `export const get_order = ({ id }) =>
    ({ customer: id === "a" ? "u1" : "u2", total: 12.5, note: "no\\n\\u202e#: 007", code: "007", big: 2n ** 60n });`;
  const site = shopWith(t, sound, [], { "handlers.mjs": handlers });
  const print = (order) =>
    site.run(`${CHECK} --handlers handlers.mjs --as-case refund {"order":"${order}"}`);
  const [mine, theirs] = [await print("a"), await print("b")];
  assert.match(
    mine.out,
    /big: 1152921504606846976.*expect: confirm\n {2}preview: { Refund: 12.5 }\n$/s,
  );
  assert.match(theirs.out, /expect: deny\n {2}rule: 1\n$/);

  site.write("cases.yaml", mine.out + theirs.out);
  const { value } = await site.json("test shop.yaml cases.yaml");
  const { note, code } = value.cases[0].verdict.lookups[0].result;
  assert.deepEqual([value.passed, note, code], [2, "no\n\u202e#: 007", "007"]);
  assert.equal((await site.run(`${CHECK} --as-case refund {"order":"a"}`)).code, 2);
});

test("a case can expect a preview and a rule, and is told when its audience lacks the tool", async (t) => {
  const stranger = { ...REFUND, user: { id: "u2" }, expect: "deny" };
  const site = shopWith(t, sound, [
    { ...REFUND, preview: { Refund: 40, Fee: null } },
    { ...stranger, rule: 1 },
    { ...stranger, rule: "no such order" },
    { ...REFUND, preview: { Refund: 41 } },
    { ...REFUND, preview: { Refund: null } },
    { ...stranger, rule: 2 },
    { ...REFUND, audience: "public" },
  ]);
  const { out } = await site.run("test shop.yaml cases.yaml");
  assert.match(out, /expected confirm showing {"Refund":41}, got confirm.*preview Refund: €40/s);
  assert.match(out, /expected deny from rule 2, got deny from rule 1/);
  assert.match(out, /refund is not offered to the audience "public"\. It is for "member"/);
  assert.match(out, /3 cases passed, 4 failed/);
});

test("a case that expects the visitor to confirm fails if the call goes on to staff", async (t) => {
  const [owned] = sound.tools[1].rules;
  const rules = [owned, { require: "amount < 10", message: "Large.", otherwise: "staff" }];
  const cases = ["visitor", "staff"].map((confirmBy) => ({ ...REFUND, confirmBy }));
  const { out } = await shopWith(t, newShop({ rules }).manifest, cases).run(
    "test shop.yaml cases.yaml",
  );
  assert.match(out, /expected confirm by visitor, got confirm by visitor and then by staff/);
  assert.match(out, /1 case passed, 1 failed/);
});

test("init leads to a probe that runs", async (t) => {
  const site = project(t);
  const [command] = (await site.run("init")).out.match(/(?<=npx callgate )probe.*/);
  assert.match((await site.run(command)).out, /^0 holes found/);
});

test("serve logs each call's tool, decision, rule and duration, and none of its arguments", async (t) => {
  const rules = [
    { require: "true", message: "Never." },
    { require: "args.question != 'sesame'", message: "Not that." },
  ];
  const site = project(t, { "callgate.json": { tools: [{ builtin: "unanswered", rules }] } });
  const { send, logged, logs } = await site.serve();
  await (await visit(send)).call("unanswered", { question: "sesame" });
  const { tool, decision, rule, durationMs } = await logged("call");
  assert.deepEqual([tool, decision, rule, typeof durationMs], ["unanswered", "deny", 1, "number"]);
  assert.doesNotMatch(JSON.stringify(logs), /sesame/);
});

test("coverage gives the place of each rule and condition that was not both true and false", async (t) => {
  const manifest = `tools:
  - name: book
    description: Book a table.
    inputSchema: { properties: { guests: { type: integer }, dog: { type: boolean } } }
    rules:
      - &size { require: args.guests > 0 && args.guests < 9, message: Up to eight. }
      - { require: "!args.dog", message: No dogs. }
      - { once: args.guests, message: Taken. }
  - { name: move, description: Move it., inputSchema: {}, rules: [*size] }
  - { name: grow, description: Grow it., inputSchema: {}, rules: [*size] }
  - builtin: contact
`;
  const book = (guests, expect, more) => ({
    name: "book",
    arguments: { guests, dog: false },
    expect,
    ...more,
  });
  const cases = [book(2, "confirm"), book(9, "deny"), book(3, "deny", { once: { book: [3] } })];
  const site = project(t, { "shop.yaml": manifest, "cases.json": cases });
  assert.deepEqual((await site.run("test shop.yaml cases.json --coverage")).out.split("\n"), [
    "shop.yaml:6:26: rule never reached: args.guests > 0 && args.guests < 9 (in move, grow)",
    "shop.yaml:6:26: condition never false: args.guests > 0 (in book)",
    "shop.yaml:7:21: rule never false: !args.dog (in book)",
    "The cases made 2 of 5 rules and 1 of 6 conditions both true and false.",
    "3 cases passed, 0 failed.",
    "",
  ]);
});

test("a fault fails a case that expects a refusal, and is a finding at its place", async (t) => {
  const rules = [{ require: "record != null && record.costumer == user.id", message: "No." }];
  const site = shopWith(t, newShop({ rules }).manifest, [{ ...REFUND, expect: "deny" }]);
  assert.match(
    (await site.run("test shop.yaml cases.yaml")).out,
    /expected deny, got a fault in a rule/,
  );
  const { code, value } = await site.json("probe shop.yaml cases.yaml");
  const [{ line, column, message, code: kind }] = value.findings;
  assert.deepEqual([code, kind], [1, "rule_error"]);
  assert.match(
    site
      .read("shop.yaml")
      .split("\n")
      [line - 1].slice(column - 1),
    /^(record\.)?costumer/,
  );
  assert.match(message, /costumer.*customer/);
});
