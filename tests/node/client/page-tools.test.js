// Tools that run in the page, with an endpoint and without one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createClient, ToolError } from "callgate";
import { ASKS_PHONE, call, never, newStorage, startSite, tool } from "../../support/client.js";
import { eventually, latch } from "../../support/endpoint.js";

const serverless = (tools, options) => createClient({ manifest: { tools }, ...options });

test("a page tool's result is trimmed, and its run is reported", async (t) => {
  const result = { model: ["/name"], page: ["/photo"] };
  const site = await startSite(t, {
    tools: [tool("show", { run: "page", effect: "read", result })],
  });
  const handlers = { show: () => ({ name: "City", photo: "city.jpg", cost: 455 }) };
  const outcome = await (await site.connect({ handlers })).run(call("show"));
  assert.deepEqual([outcome.result, outcome.display], [{ name: "City" }, { photo: "city.jpg" }]);

  const entry = await eventually(async () => (await site.entries())[0]);
  assert.deepEqual(
    [entry.source, entry.status, entry.result],
    ["client", "done", { name: "City" }],
  );
  assert.ok(!site.paths.includes("/calls"));
});

test("a ToolError is told, and any other exception only journaled", async (t) => {
  const logged = t.mock.method(console, "error", () => {});
  const site = await startSite(t, { tools: [tool("show", { run: "page", effect: "read" })] });
  function show({ n }) {
    throw n ? new ToolError("No such product.") : new Error("secret detail");
  }
  const client = await site.connect({ handlers: { show } });
  assert.equal((await client.run(call("show", { n: 1 }))).problems[0].message, "No such product.");
  assert.equal((await client.run(call("show"))).problems[0].message, "The tool failed.");
  assert.match((await eventually(async () => (await site.entries())[1])).error, /secret detail/);
  assert.equal(logged.mock.callCount(), 1);
});

test("a limit holds under a burst, and across a reload", async () => {
  let runs = 0;
  const tools = [tool("look", { effect: "read", limit: { perSession: 3 } })];
  const options = { handlers: { look: () => ++runs }, storage: newStorage() };
  const client = await serverless(tools, options);
  const burst = await Promise.all(Array.from({ length: 10 }, () => client.run(call("look"))));
  assert.equal(burst.filter(({ status }) => status === "done").length, 3);

  const reloaded = await serverless(tools, options);
  assert.equal((await reloaded.check(call("functions.look"))).problems[0].code, "limit");
  assert.equal(runs, 3);
});

test("a minute's limit lifts after a minute", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: 1e12 });
  const tools = [tool("look", { effect: "read", limit: { perMinute: 1 } })];
  const client = await serverless(tools, { handlers: { look() {} } });
  await client.run(call("look"));
  assert.equal((await client.run(call("look"))).status, "denied");
  t.mock.timers.tick(60_001);
  assert.equal((await client.run(call("look"))).status, "done");
});

test("past its deadline a read has failed, and a write is unknown until it ends", async () => {
  const signals = [];
  const saved = latch();
  const tools = [
    tool("look", { effect: "read", timeoutMs: 20 }),
    tool("save", { confirm: "none", timeoutMs: 20 }),
  ];
  const noting =
    (promise) =>
    (_, { signal }) =>
      signals.push(signal) && promise;
  const handlers = { look: noting(never()), save: noting(saved.promise) };
  const client = await serverless(tools, { handlers });

  assert.equal((await client.run(call("look"))).status, "failed");
  const first = await client.run(call("save"));
  const repeat = await client.run(call("save"));
  assert.deepEqual([first.status, repeat.status, repeat.key], ["unknown", "unknown", first.key]);
  assert.deepEqual(
    signals.map(({ aborted }) => aborted),
    [true, true],
  );

  saved.resolve();
  await eventually(async () => (await client.run(call("save"))).status === "done");
});

test("identical writes at once run once, and count once", async () => {
  let runs = 0;
  const held = latch();
  const tools = [
    tool("save", { confirm: "none" }),
    tool("look", { effect: "read", rules: [{ require: "calls.save == 1", message: "Once." }] }),
  ];
  const client = await serverless(tools, { handlers: { save: () => ++runs && held.promise } });
  const outcomes = Promise.all([client.run(call("save")), client.run(call("save"))]);
  await eventually(() => runs > 0);
  held.resolve("saved");
  assert.deepEqual(
    (await outcomes).map(({ result }) => result),
    ["saved", "saved"],
  );
  assert.equal(runs, 1);
  assert.equal((await client.check(call("look"))).decision, "allow");
});

test("rules get the user, the audience and the completed calls from the page", async () => {
  const rules = [{ require: "calls.constructor > 0 && user.isMember", message: "Not yet." }];
  const tools = [
    tool("constructor", { effect: "read" }),
    tool("enter", { effect: "read", audiences: ["club"], rules }),
  ];
  const handlers = { constructor: () => null, enter: (_, { user }) => user.id };
  const user = () => ({ id: "u1", isMember: true });
  const client = await serverless(tools, { handlers, user, audience: "club" });
  assert.equal((await client.run(call("enter"))).status, "denied");
  await client.run(call("constructor"));
  assert.equal((await client.run(call("enter"))).result, "u1");

  const outsider = await serverless(tools, { handlers, user });
  assert.equal((await outsider.run(call("enter"))).problems[0].code, "unknown_tool");
  assert.equal((await outsider.manifest()).tools.length, 1);
});

test("edits are checked again, and what the visitor typed is in no outcome", async () => {
  const answers = ["0612x45678", "0612345678"];
  const refusals = [];
  const given = [];
  const client = await serverless([tool("ring", ASKS_PHONE)], {
    handlers: { ring: ({ phone }) => given.push(phone) && { said: `Ringing ${phone}` } },
    confirm({ problems }) {
      refusals.push(...problems);
      return { arguments: { phone: answers.shift() } };
    },
  });
  const outcome = await client.run(call("ring"));
  assert.deepEqual([outcome.status, given], ["done", ["0612345678"]]);
  assert.deepEqual(
    refusals.map(({ code }) => code),
    ["pattern"],
  );
  assert.doesNotMatch(JSON.stringify([outcome.result, refusals]), /0612/);
});

test("with no server, a staff call is denied and a tool with no handler fails", async (t) => {
  const logged = t.mock.method(console, "error", () => {});
  const tools = [tool("lend", { confirm: "staff" }), tool("toString", { effect: "read" })];
  const client = await serverless(tools, { handlers: { lend: assert.fail }, confirm: () => true });
  assert.equal((await client.run(call("lend"))).status, "denied");
  assert.equal((await client.run(call("toString"))).status, "failed");
  assert.match(logged.mock.calls[0].arguments[1].message, /no handler for "toString"/);
});
