import assert from "node:assert/strict";
import { ToolError } from "callgate/server";
import { eventually, latch } from "../../support/endpoint.js";
import {
  codes,
  objectOf,
  order,
  read,
  statuses,
  testOnBoth,
  times,
  tool,
} from "../../support/server.js";

testOnBoth("a call runs after its intent is journaled, and its outcome follows", async (start) => {
  let seenByHandler;
  const lookUp = read({
    async execute({ sku }) {
      seenByHandler = statuses(await shop.entries());
      return { sku, units: 3 };
    },
  });
  const shop = await start({ tools: [lookUp] });
  const visitor = await shop.visit({ audience: "member", user: { id: 7 } });

  const outcome = await visitor.call("look_up", { sku: "A" }, "k1");
  const result = { sku: "A", units: 3 };
  assert.deepEqual(outcome, { key: "k1", tool: "look_up", status: "done", result });
  assert.deepEqual(seenByHandler, ["running"]);

  const [{ callId, user, audience }] = lookUp.runs;
  assert.deepEqual([user, audience], [{ id: 7 }, "member"]);
  const { at, hash, session, durationMs, revision, ...entry } = (await shop.entries())[1];
  assert.deepEqual(entry, {
    seq: 2,
    event: "call",
    source: "server",
    callId,
    key: "k1",
    user: "7",
    audience: "member",
    tool: "look_up",
    decision: "allow",
    status: "done",
    arguments: '{"sku":"A"}',
    result,
  });
  assert.ok(Date.parse(at) > 0 && hash && session && durationMs >= 0);
});

testOnBoth("the server refuses what the page should have, and journals it", async (start) => {
  const tools = [order(), tool("refund", { effect: "destructive", audiences: ["staff"] })];
  const page = { name: "scroll", description: "Scroll.", inputSchema: { type: "object" } };
  const shop = await start({ manifest: { tools: [{ ...page, run: "page" }] }, tools });
  const visitor = await shop.visit();

  const cases = [
    ["invented", "{}", "unknown_tool"],
    ["constructor", "{}", "unknown_tool"],
    ["refund", "{}", "unknown_tool"],
    ["scroll", "{}", "page_tool"],
    ["order", '{"count":10}', "maximum"],
    ["order", '{"count":1,"count":9}', "malformed_json"],
  ];
  for (const [name, text, code] of cases) {
    assert.deepEqual(codes(await visitor.call(name, text)), [code], `${name} ${text}`);
  }
  const entries = await shop.entries({ status: "denied" });
  assert.deepEqual(
    entries.map((entry) => [entry.tool, entry.arguments, entry.problems[0].code]),
    cases,
  );
  assert.deepEqual([...tools[0].runs, ...tools[1].runs], []);
});

testOnBoth("a body cannot claim an audience, a history or an approval", async (start) => {
  const rules = [{ require: "calls.look_up > 0", message: "Look it up first." }];
  const shop = await start({ tools: [read(), order({ rules })] });
  const visitor = await shop.visit();
  const claims = { audience: "staff", calls: { look_up: 1 }, stage: "confirmed", approved: true };
  const post = async (key) => {
    const body = { key, name: "order", arguments: '{"count":1}', ...claims };
    return (await visitor.request("POST", "/calls", body)).json();
  };

  assert.deepEqual(codes(await post("a")), ["rule"]);
  await visitor.call("look_up");
  assert.equal((await post("b")).status, "needs_confirmation");
});

testOnBoth("rules count only this session's completed calls, not reports", async (start) => {
  const lookUp = read({ execute: ({ fail }) => (fail ? Promise.reject(new ToolError("No.")) : 1) });
  const rules = [{ require: "calls.look_up > 0", message: "Look it up first." }];
  const shop = await start({ tools: [lookUp, order({ rules })] });
  const [visitor, other] = await times(2, () => shop.visit());

  await other.call("look_up");
  await visitor.call("look_up", { fail: true });
  await visitor.request("POST", "/reports", { key: "r", name: "look_up", status: "done" });
  assert.equal((await visitor.call("order", { count: 1 })).status, "denied");
  assert.equal((await other.call("order", { count: 1 })).status, "needs_confirmation");
});

testOnBoth("repairs are made again on the server, and journaled", async (start) => {
  const ordering = order({ confirm: "none", coerce: true });
  const shop = await start({ tools: [ordering] });
  const outcome = await (await shop.visit()).call("functions.order", { count: "3" });

  assert.deepEqual([outcome.status, outcome.tool], ["done", "order"]);
  assert.deepEqual(ordering.runs[0].args, { count: 3 });
  const [{ repairs }] = await shop.entries();
  assert.deepEqual(repairs.map((repair) => repair.code).sort(), ["coerced", "tool_name"]);
});

testOnBoth("big integers, NUL and __proto__ survive handler, store and journal", async (start) => {
  const lookUp = read({ execute: (args) => args });
  const shop = await start({ tools: [lookUp] });
  const user = { id: "a\0b\ud800\ufdd00000" };
  const visitor = await shop.visit({ user });
  const text = '{"id":9007199254740993,"note":"a\\u0000b","__proto__":{"vip":true}}';

  await visitor.call("look_up", text, "k");
  await visitor.call("no\0such", "{\0");
  const [{ args }] = lookUp.runs;
  assert.deepEqual([args.id, args.note, args.vip], [9007199254740993n, "a\0b", undefined]);
  assert.deepEqual((await visitor.get("k")).result, args);

  const [, done, denied] = await shop.entries({ user: user.id });
  assert.deepEqual([done.arguments, done.result, done.user], [text, args, user.id]);
  assert.equal(denied.arguments, "{\0");
  assert.deepEqual(await shop.entries({ user: "a" }), []);
  assert.equal((await shop.endpoint.journal.verify()).valid, true);
});

testOnBoth("a ToolError reaches the model, any other error only the journal", async (start) => {
  const throwing = (error) => ({ effect: "read", execute: () => Promise.reject(error) });
  const crash = new Error("password rejected", { cause: new Error("socket closed") });
  const shop = await start({
    tools: [
      tool("polite", throwing(new ToolError("No such product."))),
      tool("crash", throwing(Object.assign(crash, { request: { key: "sk-secret" } }))),
      tool("odd", throwing(undefined)),
      tool("mcp", { effect: "read", execute: () => ({ isError: true, content: [] }) }),
    ],
  });
  const visitor = await shop.visit();

  const polite = await visitor.call("polite");
  assert.deepEqual(polite.problems, [
    { code: "tool_error", path: "", message: "No such product." },
  ]);
  const crashed = await visitor.call("crash");
  assert.deepEqual([crashed.status, codes(crashed)], ["failed", ["failed"]]);
  assert.doesNotMatch(JSON.stringify(crashed), /password/);
  assert.deepEqual(statuses([await visitor.call("odd"), await visitor.call("mcp")]), [
    "failed",
    "failed",
  ]);

  const [{ error, callId }] = await shop.entries({ tool: "crash", status: "failed" });
  assert.match(error, /password rejected.*Caused by.*socket closed/s);
  assert.doesNotMatch(error, /sk-secret/);
  assert.deepEqual(shop.errors[0], {
    error: crash,
    during: "tool",
    tool: "crash",
    callId,
    masked: error,
  });
});

testOnBoth("a write whose result cannot be serialised is still done", async (start) => {
  const circular = {};
  circular.self = circular;
  const execute = () => circular;
  const shop = await start({ tools: [read({ execute }), tool("save", { execute })] });
  const visitor = await shop.visit();

  assert.equal((await visitor.run("look_up")).status, "failed");
  const { status, result } = await visitor.run("save");
  assert.deepEqual([status, result], ["done", null]);
  assert.equal(shop.errors.length, 2);
});

testOnBoth("unlisted fields reach neither model, page nor journal", async (start) => {
  const execute = () => ({ units: 3, photo: "a.png", cost: "wholesale" });
  const result = { model: ["/units"], page: ["/photo"] };
  const large = tool("list", {
    effect: "read",
    result: { maxBytes: 200 },
    execute: () => Array(500).fill("item"),
  });
  const shop = await start({ tools: [read({ execute, result }), large] });
  const visitor = await shop.visit();

  const outcome = await visitor.call("look_up");
  assert.deepEqual([outcome.result, outcome.display], [{ units: 3 }, { photo: "a.png" }]);
  assert.deepEqual(await visitor.get(outcome.key), outcome);
  assert.doesNotMatch(JSON.stringify(await shop.entries()), /wholesale/);
  assert.ok(JSON.stringify((await visitor.call("list")).result).length <= 200);
});

testOnBoth("a key gives its stored outcome, and refuses another call", async (start) => {
  const ordering = order({ confirm: "none" });
  const shop = await start({ tools: [ordering] });
  const [visitor, other] = await times(2, () => shop.visit());

  const copies = await times(20, () => visitor.call("order", { count: 1 }, "k"));
  assert.deepEqual(statuses(copies), Array(20).fill("done"));
  assert.deepEqual(await visitor.call("order", { count: 1 }, "k"), copies[0]);
  assert.equal(ordering.runs.length, 1);
  await assert.rejects(visitor.call("order", { count: 2 }, "k"), { status: 422 });

  await assert.rejects(other.get("k"), { status: 404 });
  await other.call("order", { count: 2 }, "k");
  assert.notEqual(ordering.runs[1].callId, ordering.runs[0].callId);
});

testOnBoth("a write identical to an open one is that call, even once it ends", async (start) => {
  const release = latch();
  const saving = tool("save", {
    confirm: "none",
    backgroundAfterMs: 1,
    limit: { perSession: 1 },
    execute: () => release.promise,
  });
  const visitor = await (await start({ tools: [saving] })).visit();

  await visitor.call("save", '{"a":1,"b":2}', "first");
  const repeat = await visitor.call("save", '{ "b": 2.0, "a": 1 }', "second");
  assert.deepEqual([repeat.key, repeat.status], ["first", "running"]);

  release.resolve("saved");
  await eventually(async () => (await visitor.get("second")).status === "done");
  const retry = await visitor.call("save", '{ "b": 2.0, "a": 1 }', "second");
  assert.deepEqual([retry.key, retry.result, saving.runs.length], ["first", "saved", 1]);
});

testOnBoth("repeats are per user, else per session, and never of reads", async (start) => {
  const release = latch();
  const [ordering, lookUp] = [order(), read({ execute: () => release.promise })];
  const shop = await start({ tools: [ordering, lookUp] });
  const [phone, laptop] = await times(2, () => shop.visit({ user: { id: "ann" } }));
  const strangers = await times(2, () => shop.visit());

  for (const [index, visitor] of [phone, laptop, ...strangers].entries()) {
    assert.equal((await visitor.call("order", { count: 1 }, `k${index}`)).key, `k${index}`);
  }
  assert.equal((await shop.entries({ tool: "order" })).length, 3);
  assert.deepEqual(statuses([await laptop.confirm("k1"), await phone.confirm("k0")]), [
    "done",
    "done",
  ]);
  assert.equal(ordering.runs.length, 1);
  assert.equal((await phone.call("order", { count: 1 })).status, "needs_confirmation");

  const reads = times(2, () => phone.call("look_up"));
  await eventually(() => lookUp.runs.length === 2);
  release.resolve();
  await reads;
});

testOnBoth("a reported problem keeps what was expected, unless that is long", async (start) => {
  const shop = await start({ tools: [order()] });
  const problem = { code: "maximum", path: "/count", message: "Too many." };
  const problems = [
    { ...problem, expected: 5 },
    { ...problem, expected: "x".repeat(9999) },
    problem,
  ];
  const refusal = { key: "a", name: "order", arguments: "{}", status: "denied", problems };
  await (await shop.visit()).request("POST", "/reports", refusal);

  const [entry] = await shop.entries();
  assert.deepEqual(entry.problems, [problems[0], problem, problem]);
});

testOnBoth("a browser's report is journaled as the client's word, and bounded", async (start) => {
  const secretive = order({ personal: ["/phone"], inputSchema: objectOf({ phone: {} }) });
  const shop = await start({ tools: [secretive], limits: { refusalBytes: 100 } });
  const visitor = await shop.visit();
  const post = async (body) => (await visitor.request("POST", "/reports", body)).status;

  const problems = [{ code: "type", path: "/phone", message: "Not 0612345678." }];
  const refusal = { key: "a", name: "functions.order", arguments: '{"phone":"0612345678"}' };
  assert.equal(await post({ ...refusal, status: "denied", problems, source: "server" }), 204);
  assert.equal(await post({ key: "b", name: "x", status: "done", result: "é".repeat(999) }), 204);
  for (const wrong of [{ status: "running" }, { problems: [1] }, { durationMs: -1 }, { key: "" }]) {
    assert.equal(await post({ ...refusal, status: "denied", ...wrong }), 400);
  }

  const [run, denied] = await shop.endpoint.journal.search();
  assert.deepEqual([denied.source, denied.tool, denied.decision], ["client", "order", "deny"]);
  assert.doesNotMatch(JSON.stringify(denied), /0612345678/);
  assert.deepEqual([run.source, run.truncated, run.result], ["client", true, `"${"é".repeat(49)}`]);
  await assert.rejects(visitor.get("a"), { status: 404 });
});
