// client.check and client.run, for tools that the endpoint runs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createClient } from "callgate";
import {
  ASKS_PHONE,
  call,
  never,
  nextOutcome,
  startSite,
  tool,
  unreachable,
} from "../../support/client.js";
import { eventually, latch, listen } from "../../support/endpoint.js";

const tools = [
  tool("look", { effect: "read" }),
  tool("save", { confirm: "none" }),
  tool("book", { rules: [{ require: "args.n != 7", message: "Not seven.", private: true }] }),
  tool("ring", ASKS_PHONE),
  tool("lend", { confirm: "staff" }),
  tool("refund", { audiences: ["staff"], confirm: "none" }),
];

test("a check needs no request, and a good call runs once over real HTTP", async (t) => {
  const site = await startSite(t, { tools });
  const records = [];
  const endpoint = `${await listen(t, site.endpoint)}/`;
  const client = await createClient({ endpoint, onRecord: (record) => records.push(record) });
  t.after(() => client.close());

  assert.deepEqual((await client.check(call("look", { n: 1 }))).args, { n: 1 });
  assert.deepEqual(await site.entries(), []);
  assert.deepEqual((await client.run(call("look", '{"n":2}'))).result, { n: 2 });
  assert.deepEqual(site.runs, [{ name: "look", n: 2 }]);
  const [{ tool: name, status, decision, run, arguments: text }, ...others] = records;
  assert.deepEqual(
    [name, status, decision, run, text],
    ["look", "done", "allow", "server", '{"n":2}'],
  );
  assert.deepEqual(others, []);
});

test("a refusal is not forwarded, and is journaled as the client's word", async (t) => {
  const site = await startSite(t, { tools });
  const client = await site.connect();
  const codes = [];
  for (const refused of [call("look", { n: 10 }), call("refund"), call("look", "{"), null]) {
    codes.push((await client.run(refused)).problems[0].code);
  }
  assert.deepEqual(codes, ["maximum", "unknown_tool", "truncated", "unknown_tool"]);
  assert.ok(!site.paths.includes("/calls"));
  await eventually(async () => (await site.entries({ source: "client" })).length === 4);
});

test("a refusal made offline is reported once the endpoint is back", async (t) => {
  const site = await startSite(t, { tools });
  const client = await site.connect();
  site.network = unreachable;
  assert.equal((await client.run(call("look", { n: 10 }))).status, "denied");
  site.network = (_, pass) => pass();
  await client.run(call("look"));
  await eventually(async () => (await site.entries({ source: "client" })).length === 1);
});

test("only true or edited arguments confirm", async (t) => {
  const site = await startSite(t, { tools });
  t.mock.method(console, "error", () => {});
  const broken = () => Promise.reject(new Error("No card."));
  const refusals = [undefined, () => false, () => "yes", () => ({ confirmed: false }), broken];
  refusals.push(() => ({ approved: false, arguments: { n: 3 } }));
  for (const confirm of refusals) {
    const client = await site.connect({ confirm });
    assert.equal((await client.run(call("book", { n: 1 }))).status, "declined");
  }
  for (const answer of [true, { arguments: { n: 2 } }]) {
    await (await site.connect({ confirm: () => answer })).run(call("book", { n: 1 }));
  }
  assert.deepEqual(
    site.runs.map(({ n }) => n),
    [1, 2],
  );
});

test("an edit that the server refuses brings the card back with the reason", async (t) => {
  const site = await startSite(t, { tools });
  const asked = [];
  async function confirm({ args, problems, check }) {
    asked.push([args.n, problems[0]?.message, (await check({ n: 10 })).decision]);
    return { arguments: { n: asked.length === 1 ? 7 : 3 } };
  }
  const outcome = await (await site.connect({ confirm })).run(call("book", { n: 1 }));
  assert.deepEqual(outcome.result, { n: 3 });
  assert.deepEqual(asked, [
    [1, undefined, "deny"],
    [7, "Not seven.", "deny"],
  ]);
});

test("the same refused answer, given again, ends the call", async (t) => {
  const site = await startSite(t, { tools });
  const outcome = await (await site.connect({ confirm: () => true })).run(call("ring"));
  assert.deepEqual([outcome.status, outcome.problems[0].code], ["denied", "required"]);
  assert.equal((await site.entries()).at(-1).status, "declined");
  assert.deepEqual(site.runs, []);
});

test("stopping withdraws the card and declines the call", async (t) => {
  const site = await startSite(t, { tools });
  const stop = new AbortController();
  let request;
  function confirm(given) {
    request = given;
    stop.abort();
    return never();
  }
  const client = await site.connect({ confirm });
  assert.equal(
    (await client.run(call("book", { n: 1 }), { signal: stop.signal })).status,
    "declined",
  );
  assert.ok(request.signal.aborted);
});

test("a write whose answer was lost is fetched again, never run again", async (t) => {
  const site = await startSite(t, { tools });
  const client = await site.connect();
  site.network = (_, pass) => pass().then(unreachable);
  await assert.rejects(client.run(call("save", { n: 1 })), {
    name: "ClientError",
    code: "offline",
  });
  site.network = (_, pass) => pass();
  assert.equal((await client.run(call("save", { n: 1 }))).status, "done");
  assert.equal(site.runs.length, 1);

  await client.run(call("save", { n: 1 }));
  assert.equal(site.runs.length, 2);
});

test("a background result and a staff decision reach subscribers", async (t) => {
  const slow = latch();
  const site = await startSite(t, {
    tools: [...tools, tool("slow", { effect: "read", backgroundAfterMs: 1, timeoutMs: 60_000 })],
    handlers: { slow: () => slow.promise },
  });
  const client = await site.connect();
  let late = nextOutcome(client);
  assert.equal((await client.run(call("slow"))).status, "running");
  slow.resolve("ready");
  assert.equal((await late).result, "ready");

  late = nextOutcome(client);
  assert.equal((await client.run(call("lend"))).confirmBy, "staff");
  const [{ callId }] = await site.endpoint.staff.pending();
  await site.endpoint.staff.reject(callId, { by: "clerk" });
  assert.equal((await late).status, "declined");
});

test("after a sign-in, calls go on in a new session with its own tools", async (t) => {
  const site = await startSite(t, { tools });
  const client = await site.connect();
  site.identity = { user: { id: "u1" } };
  assert.equal((await client.run(call("save"))).status, "done");
  assert.equal((await site.entries()).at(-1).user, "u1");

  site.identity = { audience: "staff", user: { id: "u2" } };
  await client.refresh();
  assert.equal((await client.run(call("refund"))).status, "done");
  assert.equal(site.runs.length, 2);
});

test("a card cannot be confirmed as the person who signed in meanwhile", async (t) => {
  const site = await startSite(t, { tools });
  function confirm() {
    site.identity = { user: { id: "other" } };
    return true;
  }
  const client = await site.connect({ confirm });
  assert.equal((await client.run(call("book", { n: 1 }))).status, "expired");
  assert.deepEqual(site.runs, []);
});

test("a rule that reads the user is left to the server", async (t) => {
  const rules = [{ require: "args.n <= user.allowance", message: "Too much." }];
  const site = await startSite(t, { tools: [tool("spend", { confirm: "none", rules })] });
  site.identity = { user: { id: "u1", allowance: 5 } };
  const client = await site.connect();
  assert.equal((await client.run(call("spend", { n: 5 }))).status, "done");
  assert.equal((await client.run(call("spend", { n: 6 }))).problems[0].message, "Too much.");
});

test("a large integer keeps its digits there and back", async (t) => {
  const properties = { id: { type: "integer" } };
  const site = await startSite(t, { tools: [tool("look", { effect: "read", properties })] });
  const outcome = await (await site.connect()).run(call("look", '{"id":9007199254740993}'));
  assert.equal(outcome.result.id, 9007199254740993n);
});

test("tools() leaves out what the visitor types, and what they may not call", async (t) => {
  const declared = await (await (await startSite(t, { tools })).connect()).tools();
  assert.deepEqual(
    declared.map(({ name }) => name),
    ["look", "save", "book", "ring", "lend"],
  );
  assert.deepEqual(Object.keys(declared[3].inputSchema.properties), ["n"]);
});

test("mistakes in the options are named", async () => {
  const endpoint = "http://shop.test";
  const mistakes = [
    [undefined, /either "endpoint" or "manifest"/],
    [{ endpoint, manifest: { tools } }, /either "endpoint" or "manifest"/],
    [{ endpoint, onrecord() {} }, /Unknown key "onrecord"/],
    [{ endpoint, audience: "staff" }, /Unknown key "audience"/],
    [{ endpoint: "/api" }, /absolute outside a page/],
    [{ endpoint, handlers: { show: 1 } }, /"show" to be a function/],
    [{ endpoint, headers: { Authorization: "Bearer mine" } }, /another header/],
    [{ manifest: { tools }, format: "openai" }, /one of the formats/],
    [{ manifest: { tools: [{}] } }, /manifest cannot be loaded/],
    [{ endpoint, fetch: () => new Response("<html>") }, /Is http:\/\/shop.test an endpoint/],
    [
      { manifest: { tools }, wasm: new Uint8Array(8) },
      { name: "LoadError", code: "invalid" },
    ],
  ];
  for (const [options, expected] of mistakes) {
    await assert.rejects(createClient(options), expected);
  }
});

test("a closed client runs nothing", async (t) => {
  const client = await (await startSite(t, { tools })).connect();
  await client.close();
  await assert.rejects(client.run(call("look")), { code: "closed" });
});
