import assert from "node:assert/strict";
import { test } from "node:test";
import { Webhook } from "standardwebhooks";
import { dump, query } from "../../support/databases.js";
import { eventually, startEndpoint } from "../../support/endpoint.js";
import { DAY, objectOf, stopClock, testOnBoth } from "../../support/server.js";
import { HOOK_SECRET, reaching, startService, webhookTo } from "../../support/services.js";

/** Whatever is personal has "Quill" in it. */
const CALLS = {
  contact: { name: "Ada Quill", email: "quill@shop.test" },
  sales_request: { kind: "quote", summary: "Ten bicycles for Quill" },
  handover: { summary: "Quill wants a refund" },
  unanswered: { question: "Do you rent tandems?" },
  remember: { fact: "Rides with Quill" },
};
const manifest = { tools: Object.keys(CALLS).map((builtin) => ({ builtin })) };
const ADA = { user: { id: "ada" } };

async function callEach(visitor) {
  for (const [name, args] of Object.entries(CALLS)) {
    assert.equal((await visitor.run(name, args)).result.recorded, true, name);
  }
}

async function memoryOf(visitor) {
  return (await (await visitor.request("GET", "/sessions/current")).json()).memory;
}

testOnBoth("each built-in is stored and can notify a webhook", async (start, t) => {
  const service = await startService(t);
  const tools = manifest.tools.map((tool) => ({ ...tool, run: webhookTo(service) }));
  const { visit, database } = await start(reaching(service, tools));
  await callEach(await visit());

  const { remember, ...filed } = CALLS;
  const rows = await query(database, "select * from callgate_inbox");
  assert.deepEqual(
    Object.fromEntries(rows.map((row) => [row.kind, JSON.parse(row.arguments)])),
    filed,
  );
  assert.deepEqual(await query(database, "select fact from callgate_facts"), [remember]);

  await eventually(() => service.requests.length === tools.length);
  const hooks = service.requests.map(({ body, headers }) =>
    new Webhook(HOOK_SECRET).verify(body, headers),
  );
  assert.deepEqual(Object.fromEntries(hooks.map(({ type, data }) => [type, data])), CALLS);
});

test("only handover and unanswered are stored without a confirmation", async (t) => {
  const { visit, database } = await startEndpoint(t, { manifest });
  const visitor = await visit();
  for (const [name, args] of Object.entries(CALLS)) {
    await visitor.call(name, args);
  }
  const rows = await query(database, "select kind from callgate_inbox order by kind");
  assert.deepEqual(rows, [{ kind: "handover" }, { kind: "unanswered" }]);
  assert.deepEqual(await query(database, "select * from callgate_facts"), []);
});

test("questions share a topic when only case, accents, punctuation or spacing differ", async (t) => {
  const { visit, database } = await startEndpoint(t, { manifest });
  const visitor = await visit();
  const groups = [
    ["Livrez-vous à l’étranger ?", "livrez vous a l'etranger", " LIVREZ-VOUS À L'ÉTRANGER\u00a0?!"],
    ["Is it 1.5 kg?", "is it 1,5 kg"],
    ["Is it 15 kg?"],
    ["Do you teach C#?"],
    ["Do you teach C++?"],
    ["Do you teach C?"],
    ["かき"],
    ["かぎ"],
  ];
  for (const question of groups.flat()) {
    await visitor.call("unanswered", { question });
  }
  const rows = await query(database, "select topic, arguments from callgate_inbox order by rowid");
  const found = new Map(rows.map(({ topic }) => [topic, []]));
  for (const row of rows) {
    found.get(row.topic).push(JSON.parse(row.arguments).question);
  }
  assert.deepEqual([...found.values()], groups);
});

testOnBoth("facts return to their user, once each, and to nobody else", async (start, t) => {
  const advance = stopClock(t);
  const { visit } = await start({ manifest });
  const visitor = await visit(ADA);
  for (const fact of ["Rides a tandem", "Lives in Lyon", "Rides a tandem"]) {
    await visitor.run("remember", { fact });
    advance(1);
  }

  assert.deepEqual((await visit(ADA)).memory, ["Lives in Lyon", "Rides a tandem"]);
  for (const other of [
    {},
    { user: { id: "Ada" } },
    { user: { id: "%" } },
    { user: { name: "ada" } },
  ]) {
    assert.equal((await visit(other)).memory, undefined);
  }
});

testOnBoth("an anonymous visitor's facts last the session", async (start, t) => {
  const advance = stopClock(t);
  const { visit, database } = await start({ manifest });
  const [visitor, neighbour] = [await visit(), await visit()];
  await visitor.run("remember", { fact: "Wants a red one" });
  await (await visit(ADA)).run("remember", { fact: "Lives in Lyon" });
  assert.deepEqual(await memoryOf(visitor), ["Wants a red one"]);
  assert.equal(await memoryOf(neighbour), undefined);

  advance(2 * DAY);
  await (await visit()).run("remember", { fact: "Is still here" });
  await start({ manifest, database });
  const facts = () => query(database, "select fact from callgate_facts order by fact");
  await eventually(async () => (await facts()).length < 3);
  assert.deepEqual(await facts(), [{ fact: "Is still here" }, { fact: "Lives in Lyon" }]);
});

test("the latest fifty facts return", async (t) => {
  const advance = stopClock(t);
  const { visit } = await startEndpoint(t, { manifest });
  const visitor = await visit(ADA);
  const facts = Array.from({ length: 52 }, (_, index) => `Fact ${index}`);
  for (const fact of facts) {
    await visitor.run("remember", { fact });
    advance(1);
  }
  assert.deepEqual((await visit(ADA)).memory, facts.slice(2));
});

test("a built-in works under another name and schema", async (t) => {
  const inputSchema = objectOf({ size: { type: "integer" } });
  const tools = [{ builtin: "remember", name: "keep_size", inputSchema, personal: [] }];
  const { visit } = await startEndpoint(t, { manifest: { tools } });
  await (await visit(ADA)).run("keep_size", { size: 54 });
  assert.deepEqual((await visit(ADA)).memory, ['{"size":54}']);
});

testOnBoth("masking, erasure and retention cover every built-in", async (start, t) => {
  const advance = stopClock(t);
  const { endpoint, visit, database, entries } = await start({ manifest });
  await callEach(await visit(ADA));
  assert.match(JSON.stringify(await entries()), /Quill/);
  assert.doesNotMatch(JSON.stringify(await entries({ personal: false })), /\bquill\b/i);

  await endpoint.journal.erase({ user: "ada" });
  assert.doesNotMatch(await dump(database), /\bquill\b|tandems/i);

  await callEach(await visit(ADA));
  await query(database, `update callgate_inbox set handled_at = ${Date.now()}`);
  advance(2 * DAY);
  await endpoint.journal.prune({ retentionDays: 1 });
  assert.doesNotMatch(await dump(database), /\bquill\b|tandems/i);
});

testOnBoth("a built-in's handler runs once it is stored, and cannot lose it", async (start) => {
  const seen = [];
  const shop = await start({
    manifest: { tools: [{ builtin: "unanswered" }] },
    handlers: { unanswered: () => Promise.reject(new Error("The pager is down.")) },
    tools: [
      {
        builtin: "handover",
        async execute(args) {
          seen.push(args, await query(shop.database, "select kind from callgate_inbox"));
        },
      },
    ],
  });
  const visitor = await shop.visit();

  const { result } = await visitor.call("handover", CALLS.handover);
  assert.deepEqual([result.recorded, result.reachable], [true, false]);
  assert.deepEqual(seen, [CALLS.handover, [{ kind: "handover" }]]);
  assert.notEqual((await visitor.call("unanswered", CALLS.unanswered)).status, "done");
  assert.equal((await query(shop.database, "select * from callgate_inbox")).length, 2);
  assert.match(shop.errors[0].error.message, /pager/);
});
