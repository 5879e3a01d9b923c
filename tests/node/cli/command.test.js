import assert from "node:assert/strict";
import { test } from "node:test";
import { project, stockTool } from "../../support/command.js";
import { FORMATS, providerReply } from "../../support/provider-streams.js";

const rules = [{ require: "user.plan == 'pro' && calls.check_stock > 0", message: "Upgrade." }];
const manifest = {
  tools: [
    stockTool,
    { ...stockTool, name: "order", effect: "write", audiences: ["member"], rules },
  ],
};

test("every command that the overview lists has its help", async (t) => {
  const site = project(t);
  const { code, out } = await site.run("--help");
  const names = Array.from(out.matchAll(/^ {2}([a-z]+(?: [a-z]+)?) {2}/gm), (match) => match[1]);
  assert.equal(code, 0);
  assert.equal(names.length, 11);
  for (const name of names) {
    assert.match((await site.run(`${name} -h`)).out, new RegExp(`callgate ${name}.*--json`, "s"));
  }
  assert.match((await site.run("--version")).out, /^\d+\.\d+\.\d+\n$/);
});

test("a command that cannot run says why, and exits with 2", async (t) => {
  const site = project(t, { "m.json": manifest, "bad.yaml": "tools: 3" });
  const cases = [
    ["", /Name a command/],
    ["lnit", /No command "lnit"/],
    ["journal", /journal verify/],
    ["lint", /callgate init/],
    ["lint m.json --fast", /--fast/],
    ["check m.json", /--response/],
    ["check m.json order {} extra", /"extra"/],
    ["check m.json order --user me", /--user to be a JSON object/],
    ["check bad.yaml order", /bad\.yaml:1:1: Expected an array/],
    ["test m.json", /file of cases/],
    ["test m.json m.json --since 2030-01-01", /only for use with --journal/],
    ["journal verify", /no database at callgate\.db/],
  ];
  for (const [line, expected] of cases) {
    const { code, out, errors } = await site.run(line);
    assert.deepEqual([code, out], [2, ""], line);
    assert.match(errors, expected);
  }
  const { value } = await site.json("check bad.yaml order");
  assert.deepEqual([value.problems[0].file, value.problems[0].line], ["bad.yaml", 1]);
});

test("check gives a call's verdict in its context, and exits with 1 on a denial", async (t) => {
  const site = project(t, { "m.json": manifest });
  assert.deepEqual(await site.pipe('\ufeff{"sku":"A"}\r\n', "check m.json check_stock -"), {
    code: 0,
    out: "allow check_stock (runs on the server)\n",
    errors: "",
  });

  const order = 'check m.json order {"sku":"A"} --audience member --user {"plan":"pro"}';
  assert.deepEqual(await site.run(order), {
    code: 1,
    out: "deny order\n  rule: Upgrade.\n",
    errors: "",
  });
  const planless = order.replace(/--user.*/, '--user {} --calls {"check_stock":1}');
  assert.match(
    (await site.run(planless)).out,
    /rule_error: .* \[Rule error: user\.plan: .*no such field/,
  );
  const { code, value } = await site.json(`${order} --calls {"check_stock":1}`);
  assert.deepEqual([code, value.decision, value.confirmBy], [0, "confirm", "visitor"]);
});

test("a terminal is not sent the control characters that a model wrote", async (t) => {
  const { out } = await project(t, { "m.json": manifest }).run("check m.json", "a\u001b[2J\nb");
  assert.match(out, /^deny a\\u001b\[2J\\u000ab\n/);
});

test("check tells whose saved response it is, streamed or not", async (t) => {
  const site = project(t, { "m.json": manifest });
  const calls = [
    { name: "check_stock", arguments: { sku: "A" } },
    { name: "order", arguments: { sku: "A" } },
  ];
  for (const format of FORMATS) {
    const { stream, whole } = providerReply(format, { calls });
    for (const body of [stream, whole]) {
      site.write("saved", body);
      const { code, value } = await site.json("check m.json --response saved");
      const decisions = value.calls.map(({ verdict }) => verdict.decision);
      assert.deepEqual([code, value.format, decisions], [1, format, ["allow", "deny"]]);
    }
  }

  const { stream } = providerReply("anthropic", { calls: calls.slice(0, 1) });
  assert.equal((await site.pipe(stream, "check m.json --response -")).code, 0);
  const cut = await site.pipe(stream.slice(0, -200), "check m.json --response -");
  assert.deepEqual([cut.code, cut.out.split(",")[1]], [1, " truncated"]);
  assert.match((await site.run("check m.json --response m.json")).errors, /--format/);
});

test("test names the line of each case that fails", async (t) => {
  const site = project(t, {
    "m.json": manifest,
    "good.json": [{ name: "check_stock", arguments: '{"sku":', expect: "deny" }],
    "cases.yaml": `
- { name: check_stock, arguments: { sku: A }, expect: allow }
- title: Members order
  name: order
  arguments: { sku: A }
  audience: member
  expect: confirm
- { name: order, arguments: { sku: A }, expect: deny, problems: [rule] }
- name: order
  arguments: { sku: A }
  audience: member
  user: { plan: pro }
  calls: { check_stock: 1 }
  expect: confirm
  confirmBy: staff`,
  });
  assert.equal((await site.run("test m.json good.json")).code, 0);
  const { code, out } = await site.run("test m.json good.json cases.yaml");
  assert.equal(code, 1);
  assert.deepEqual(out.match(/^\S.*/gm), [
    "cases.yaml:3:3: Members order: expected confirm, got deny",
    "cases.yaml:8:3: order: expected deny (rule), got deny",
    "cases.yaml:9:3: order: expected confirm by staff, got confirm by visitor",
    "2 cases passed, 3 failed.",
  ]);
});

test("a case's time may have a space for its T, but needs its offset", async (t) => {
  const rules = [{ require: "now == timestamp('2030-01-31T09:00:00Z')", message: "Not now." }];
  const caseAt = (now) =>
    `- name: check_stock\n  arguments: { sku: A }\n  expect: allow\n  now: ${now}\n`;
  const times = ["2030-01-31T09:00:00Z", "2030-01-31 09:00:00Z", "2030-01-31 10:00:00.0+01:00"];
  const site = project(t, {
    "m.json": { tools: [{ ...stockTool, rules }] },
    "good.yaml": times.map(caseAt).join(""),
    "local.yaml": caseAt("2030-01-31 09:00:00"),
  });
  assert.match((await site.run("test m.json good.yaml")).out, /^3 cases passed/);
  assert.match((await site.run("test m.json local.yaml")).errors, /local\.yaml:4:3: .*date-time/);
});

test("a file of cases that is empty or misspelt cannot pass", async (t) => {
  const site = project(t, {
    "m.json": manifest,
    "none.yaml": "[]",
    "typo.yaml": "- name: order\n  expect: deny\n  audiance: member",
  });
  assert.equal((await site.run("test m.json none.yaml")).code, 2);
  assert.match((await site.run("test m.json typo.yaml")).errors, /typo\.yaml:3:3: .*"audience"/);
});
