// check, test and lint on manifests that read records, and on tools declared in code.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../../support/command.js";
import { startEndpoint } from "../../support/endpoint.js";
import { startProvider } from "../../support/providers.js";
import { MEMBER, newShop } from "../../support/records.js";
import { startService } from "../../support/services.js";

const { manifest, orders } = newShop();
const records = {
  get_order: Object.entries(orders).map(([id, result]) => ({ arguments: { id }, result })),
};
const HANDLERS = `
  export const get_order = ({ id }, { user }) => {
    if (id === "down") throw new Error("The database is down.");
    return { customer: user.id, total: 12 };
  };
  export const refund = () => process.exit(9);`;
const files = { "shop.json": manifest, "records.json": records, "handlers.mjs": HANDLERS };
const CHECK = 'check shop.json --audience member --user {"id":"u1"}';
const refund = (order, more) => ({ name: "refund", arguments: { order }, ...MEMBER, ...more });

test("check shows each look-up and value behind a verdict, and the rule that decided", async (t) => {
  const site = project(t, files);
  const history = '--history {"refund":[{"values":{"amount":170}}]}';
  assert.deepEqual(
    await site.run(`${CHECK} --records records.json ${history} refund {"order":"a"}`),
    {
      code: 0,
      errors: "",
      out: `confirm refund (once confirmed by visitor and then by staff, runs on the server)
  staff: A refund of 40 needs our agreement.
    rule 2 requires history.refund.map(c, c.values.amount).sum() + amount <= 200
  lookup get_order {"id":"a"} = {"customer":"u1","total":40,"margin":"internal"}
  let record = {"customer":"u1","total":40,"margin":"internal"}
  let amount = 40
  preview Refund: €40.00
`,
    },
  );

  const { code, value } = await site.json(`${CHECK} --records records.json refund {"order":"x"}`);
  assert.deepEqual([code, value.problems[0].rule], [1, 0]);
  assert.deepEqual(value.lookups, [
    { tool: "get_order", arguments: { id: "x" }, found: false, result: null },
  ]);
});

test("check looks records up with the real handlers, and says why one could not be had", async (t) => {
  const site = project(t, files);
  const real = `${CHECK} --handlers handlers.mjs refund`;
  assert.match((await site.run(`${real} {"order":"a"}`)).out, /preview Refund: €12\.00/);
  assert.match((await site.run(`${real} {"order":"down"}`)).out, /failed: The database is down/);

  const { code, out } = await site.run(`${CHECK} refund {"order":"a"}`);
  assert.equal(code, 1);
  assert.match(out, /lookup_failed.*\n.*get_order.*failed: Give its records with --records/);
});

test("an http look-up is really made, and no other tool's secret is asked for", async (t) => {
  const service = await startService(t);
  service.respond = (response) => response.end(JSON.stringify(orders.b));
  const [read, write] = manifest.tools;
  const secret = { http: { url: service.origin, headers: { key: { secret: "UNSET" } } } };
  const tools = [
    { ...read, run: { http: { url: `${service.origin}/orders/{id}` } } },
    { ...read, name: "other", run: secret },
    write,
  ];
  const site = project(t, { "shop.json": { tools, egress: { privateOrigins: [service.origin] } } });
  const { out, errors } = await site.run(`${CHECK} refund {"order":"b"}`);
  assert.match(out + errors, /let amount = 60/);
});

test("cases take records from a file or their own, and one without any never passes", async (t) => {
  const own = { get_order: [{ result: { customer: "u1", total: 7 } }] };
  const old = { refund: [{ at: "2020-01-01T00:00:00Z", values: { amount: 999 } }] };
  const site = project(t, {
    ...files,
    "good.json": [
      refund("a", { expect: "confirm", values: { amount: 40 } }),
      refund("theirs", { expect: "deny", problems: ["rule"] }),
      refund("large", { expect: "confirm", confirmBy: "staff" }),
      refund("theirs", { expect: "confirm", records: own, values: { amount: 7 } }),
    ],
    "bad.json": [
      refund("a", { expect: "confirm", values: { amount: 41 } }),
      refund("a", { expect: "confirm", confirmBy: "staff", history: old }),
    ],
    "deny.json": [refund("theirs", { expect: "deny" })],
    "typo.json": [refund("a", { expect: "deny", records: { get_ordre: [] } })],
  });
  const run = (file) => site.run(`test shop.json ${file} --records records.json`);
  assert.equal((await run("good.json")).out, "4 cases passed, 0 failed.\n");
  assert.match((await run("bad.json")).out, /let amount = 40\n.*0 cases passed, 2 failed/s);
  assert.match((await run("typo.json")).errors, /typo\.json:1:2: .*no tool named "get_ordre"/);

  const { code, out } = await site.run("test shop.json deny.json");
  assert.equal(code, 1);
  assert.match(out, /expected deny, got no records/);
});

test("try, and a case that says a message, decide the model's calls on records", async (t) => {
  const calls = [{ name: "get_order", arguments: { id: "b" } }, refund("a")];
  const provider = await startProvider("openai-chat", [{ calls }, { text: "Asked." }, { calls }]);
  t.after(provider.close);
  const [read, write] = manifest.tools;
  const say = { ...refund("a"), say: "Refund it", expect: "deny", records: { get_order: [] } };
  const site = project(t, {
    ...files,
    "shop.json": { tools: [{ ...read, audiences: ["member"] }, write] },
    "cases.json": [say],
    ".env": `CALLGATE_MODEL_NAME=test\nCALLGATE_MODEL_KEY=k\nCALLGATE_MODEL_URL=${provider.origin}`,
  });
  const flags = "--env .env --records records.json";
  const tried = await site.run(
    `try shop.json Refund ${flags} --audience member --user {"id":"u1"}`,
  );
  assert.match(tried.out, /done: .*"total":60.*preview Refund: €40\.00\n {2}not run: it writes/s);
  assert.match((await site.run(`test shop.json cases.json ${flags}`)).out, /1 case passed/);
});

test("a replay names the calls that it cannot decide without records", async (t) => {
  const site = project(t, files);
  const shop = newShop();
  const database = site.path("callgate.db");
  const { endpoint } = await startEndpoint(t, { manifest, handlers: shop.handlers, database });
  const session = await endpoint.openSession(MEMBER);
  const card = await session.submit({ name: "refund", arguments: { order: "a" } });
  await session.confirm(card.key, { preview: card.preview.id });
  await session.submit({ name: "refund", arguments: { order: "b", half: true } });
  await session.submit({ name: "refund", arguments: { order: 7 } });

  const same = await site.run("test shop.json --journal");
  assert.equal(same.code, 1);
  assert.match(same.out, /^(#\d .* refund: was confirm, not decided without get_order\n){2}1 dec/);
  assert.match(same.out, /0 would differ\.\n2 could not be decided/);

  shop.manifest.tools[1].rules.push({ require: "!has(args.half)", message: "No halves." });
  site.write("shop.json", shop.manifest);
  const { code, value } = await site.json("test shop.json --journal");
  assert.deepEqual([code, value.undecided.length], [1, 1]);
  assert.equal(value.differences[0].problems[0].message, "No halves.");
});

test("lint warns of a record that anyone can see, and of history that a guest can reset", async (t) => {
  const [owner, total] = manifest.tools[1].rules;
  const exists = { require: "record != null", message: "No." };
  const typed = { require: "record.email == args.note", message: "No." };
  const policies = [
    [{}, []],
    [{ rules: [exists] }, ["unguarded_record"]],
    [{ rules: [exists], preview: undefined }, []],
    [
      { rules: [{ require: "user.active && record != null", message: "No." }] },
      ["unguarded_record"],
    ],
    [{ rules: [{ require: "args.note == user.id", message: "No." }] }, ["unguarded_record"]],
    [{ rules: [{ ...owner, otherwise: "log" }] }, ["unguarded_record"]],
    [{ rules: [{ require: "user.orders.exists(o, o.id == args.order)", message: "No." }] }, []],
    [{ rules: [{ ...owner, otherwise: "staff" }] }, ["user_only_escalates"]],
    [{ rules: [{ ...exists, message: "It is {amount}." }, owner] }, ["unguarded_record"]],
    [{ rules: [typed], askVisitor: ["note"] }, []],
    [{ rules: [owner, total], audiences: undefined }, ["anonymous_history"]],
  ];
  const site = project(t);
  for (const [policy, expected] of policies) {
    site.write("callgate.json", newShop(policy).manifest);
    const codes = (await site.json("lint")).value.problems.map(({ code }) => code);
    const found = codes.filter((code) => /record|user|history|^rule/.test(code));
    assert.deepEqual(found, expected, JSON.stringify(policy));
  }

  // A preview gives nothing away of a read that the same callers can make themselves.
  const open = newShop({ rules: [exists] }).manifest;
  open.tools[0].audiences = ["member"];
  site.write("callgate.json", open);
  assert.doesNotMatch((await site.run("lint")).out, /unguarded_record/);
});

test("a rule on the caller's own record does not guard another record", async (t) => {
  const [owner] = manifest.tools[1].rules;
  const active = { require: "me.active", message: "No." };
  const site = project(t);
  for (const [rules, isWarned] of [
    [[active], true],
    [[active, owner], false],
    [[{ require: "record.customer == me.id", message: "No." }], false],
  ]) {
    const { tools } = newShop({ rules }).manifest;
    tools[1].let.me = "lookup('get_account', {'id': user.id})";
    site.write("callgate.json", { tools: [...tools, { ...tools[0], name: "get_account" }] });
    const { errors, problems } = (await site.json("lint")).value;
    const isUnguarded = problems.some(({ code }) => code === "unguarded_record");
    assert.deepEqual([errors, isUnguarded], [0, isWarned], JSON.stringify(rules));
  }
});

test("lint, test and serve see tools declared in code, which a file's rules can look up", async (t) => {
  const code = `
    import { z } from ${JSON.stringify(import.meta.resolve("zod"))};
    export const tools = [
      { name: "get_order", description: "One order.", effect: "read", audiences: [],
        inputSchema: z.object({ id: z.string() }), execute: () => ({ customer: "u1", total: 5 }) },
      { name: "book", description: "Book.", execute: () => process.exit(9),
        inputSchema: z.object({ n: z.number().refine((n) => n % 2 === 0) }) },
    ];`;
  const book = (n, expect, problems) => ({ name: "book", arguments: { n }, expect, problems });
  const site = project(t, {
    "shop.json": { tools: [manifest.tools[1]] },
    "code.mjs": code,
    "handlers.mjs": "export const refund = () => {};",
    "broken.mjs": code.replace('"Book.",', '"Book.", rules: [{ require: "nope", message: "m" }],'),
    "books.json": [book(2, "confirm"), book(3, "deny", ["refinement"])],
    "refunds.json": [refund("a", { expect: "confirm", values: { amount: 5 } })],
  });
  const lint = await site.run("lint shop.json --config code.mjs");
  assert.match(lint.out, /code\.mjs:1:1: warning: In "book", at \/description: .*\n0 errors/s);
  assert.match((await site.run("lint broken.mjs")).out, /error: In "book", at \/rules\/0\/require/);

  const both = await site.run("test shop.json books.json refunds.json --config code.mjs");
  assert.equal(both.out, "3 cases passed, 0 failed.\n");
  assert.equal((await site.run("test code.mjs books.json")).out, "2 cases passed, 0 failed.\n");
  await site.serve("shop.json --config code.mjs --handlers handlers.mjs");
});
