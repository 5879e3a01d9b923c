import assert from "node:assert/strict";
import { ToolError } from "callgate/server";
import { eventually, latch } from "../../support/endpoint.js";
import {
  codes,
  countOf,
  DAY,
  HOUR,
  objectOf,
  order,
  statuses,
  stopClock,
  testOnBoth,
  times,
  tool,
} from "../../support/server.js";

testOnBoth("a write waits for its confirmation, and three at once run it once", async (start) => {
  const ordering = order();
  const shop = await start({ tools: [ordering] });
  const visitor = await shop.visit();

  const card = await visitor.call("order", { count: 2 });
  assert.deepEqual(
    [card.status, card.confirmBy, card.arguments],
    ["needs_confirmation", "visitor", '{"count":2}'],
  );
  assert.ok(Date.parse(card.expiresAt) > Date.now());
  assert.equal(ordering.runs.length, 0);

  const outcomes = await times(3, () => visitor.confirm(card.key));
  assert.deepEqual(statuses(outcomes), ["done", "done", "done"]);
  assert.equal((await visitor.confirm(card.key, { count: 9 })).status, "done");
  assert.deepEqual(
    ordering.runs.map((run) => run.args),
    [{ count: 2 }],
  );
  assert.deepEqual(statuses(await shop.entries()), ["needs_confirmation", "running", "done"]);
});

testOnBoth("no other session can confirm, and a declined call stays declined", async (start) => {
  const ordering = order();
  const shop = await start({ tools: [ordering] });
  const [visitor, other] = await times(2, () => shop.visit({ user: { id: "ann" } }));
  const { key } = await visitor.call("order", { count: 2 });

  await assert.rejects(other.confirm(key), { status: 404 });
  await assert.rejects(other.decline(key), { status: 404 });
  assert.equal((await visitor.decline(key)).status, "declined");
  assert.equal((await visitor.confirm(key)).status, "declined");
  const denied = await visitor.call("order", { count: 0 });
  assert.equal((await visitor.confirm(denied.key, { count: 1 })).status, "denied");
  assert.equal(ordering.runs.length, 0);
});

testOnBoth("edited arguments are checked again, and can be corrected", async (start) => {
  const ordering = order();
  const shop = await start({ tools: [ordering] });
  const visitor = await shop.visit();
  const { key } = await visitor.call("order", { count: 2 });

  assert.deepEqual(codes(await visitor.confirm(key, { count: 500 })), ["maximum"]);
  const misspelt = await visitor.request("POST", `/calls/${key}/confirm`, { args: "{}" });
  assert.equal(misspelt.status, 400);
  assert.equal((await visitor.get(key)).arguments, '{"count":2}');
  assert.equal((await visitor.confirm(key, { count: 5 })).status, "done");
  assert.deepEqual(ordering.runs[0].args, { count: 5 });
  assert.deepEqual(
    (await shop.entries()).map((entry) => `${entry.status} ${JSON.parse(entry.arguments).count}`),
    ["needs_confirmation 2", "denied 500", "running 5", "done 5"],
  );
});

testOnBoth("an edit that repeats a running write does not run it again", async (start) => {
  const release = latch();
  const ordering = order({ backgroundAfterMs: 1, execute: () => release.promise });
  const visitor = await (await start({ tools: [ordering] })).visit();
  await visitor.call("order", { count: 1 }, "a");
  await visitor.call("order", { count: 2 }, "b");

  await visitor.confirm("a", { count: 3 });
  assert.equal((await visitor.confirm("b", { count: 3 })).status, "running");
  assert.equal((await visitor.call("order", { count: 1 })).key, "a");
  release.resolve();
  await eventually(async () => (await visitor.get("b")).status === "done");
  assert.equal(ordering.runs.length, 1);
});

testOnBoth("rules and limits are checked again at confirmation", async (start, t) => {
  const tick = stopClock(t);
  const closesAt = new Date(Date.now() + 60_000).toISOString();
  const rules = [{ require: `now < timestamp('${closesAt}')`, message: "The sale is over." }];
  const tools = [order({ limit: { perSession: 2 } }), tool("bid", { rules })];
  const visitor = await (await start({ tools })).visit();

  const cards = await times(5, (index) => visitor.call("order", { count: index + 1 }));
  const outcomes = await times(5, (index) => visitor.confirm(cards[index].key));
  assert.deepEqual([countOf(outcomes, "done"), countOf(outcomes, "denied")], [2, 3]);

  const { key } = await visitor.call("bid");
  tick(60_000);
  assert.deepEqual(codes(await visitor.confirm(key)), ["rule"]);
  assert.equal((await visitor.get(key)).status, "denied");
});

testOnBoth("a confirmation expires, and the same call may then be made anew", async (start, t) => {
  const tick = stopClock(t);
  const ordering = order();
  const visitor = await (await start({ tools: [ordering] })).visit();
  await visitor.call("order", { count: 1 }, "a");
  await visitor.call("order", { count: 2 }, "b");

  tick(HOUR);
  assert.equal((await visitor.confirm("a")).status, "expired");
  assert.equal((await visitor.call("order", { count: 2 }, "c")).key, "c");
  assert.equal((await visitor.get("b")).status, "expired");
  assert.equal(ordering.runs.length, 0);
});

testOnBoth("what the visitor types never reaches the model", async (start) => {
  const booking = tool("book", {
    inputSchema: objectOf({ day: { type: "string" }, phone: { pattern: "^[0-9]{10}$" } }),
    askVisitor: ["phone"],
    execute: ({ day, phone }) =>
      day === "Sunday" ? Promise.reject(new ToolError(`Cannot call ${phone}.`)) : { phone },
  });
  const shop = await start({ tools: [booking] });
  const visitor = await shop.visit();
  const phone = "0612345678";

  assert.equal((await visitor.call("book", { day: "Monday", phone })).status, "denied");
  const { key } = await visitor.call("book", { day: "Monday" });
  const outcomes = [
    await visitor.confirm(key),
    await visitor.confirm(key, { day: "Monday", phone: `${phone}x` }),
    await visitor.confirm(key, { day: "Monday", phone }),
    await visitor.run("book", { day: "Sunday" }, { day: "Sunday", phone }),
  ];
  assert.deepEqual(statuses(outcomes), ["denied", "denied", "done", "failed"]);
  assert.equal(booking.runs[0].args.phone, phone);
  assert.doesNotMatch(JSON.stringify([outcomes, await shop.endpoint.journal.search()]), /\b061234/);
});

testOnBoth("a changed definition expires a card, and an unchanged one keeps it", async (start) => {
  const before = await start({
    tools: [order(), tool("save"), tool("gone", { confirm: "staff" })],
  });
  const visitor = await before.visit();
  await visitor.call("order", { count: 1 }, "changed");
  await visitor.call("save", {}, "same");
  await visitor.call("gone");
  await before.endpoint.close();

  const tools = [order({ description: "Order, and pay at once." }), tool("save")];
  const after = await start({ database: before.database, tools });
  visitor.send = after.send;
  assert.equal((await visitor.confirm("changed")).status, "expired");
  assert.equal((await visitor.confirm("same")).status, "done");
  const [{ callId }] = await after.endpoint.staff.pending();
  const approved = await after.endpoint.staff.approve(callId, { by: "Desk", arguments: "{}" });
  assert.equal(approved.status, "expired");

  const current = await visitor.request("GET", "/sessions/current");
  const { revision } = await current.json();
  assert.notEqual(revision, visitor.revision);
  assert.equal(current.headers.get("callgate-revision"), revision);
});

testOnBoth("staff approve what they were shown, and are journaled", async (start) => {
  const ordering = order({ confirm: "staff" });
  const { visit, endpoint, entries } = await start({ tools: [ordering, tool("save")] });
  const visitor = await visit({ audience: "member", user: { id: "ann" } });
  const { key, confirmBy } = await visitor.call("order", { count: 2 });
  await visitor.call("save");
  assert.equal(confirmBy, "staff");
  await assert.rejects(visitor.confirm(key), { status: 403 });

  const [waiting, ...others] = await endpoint.staff.pending();
  assert.deepEqual([waiting.user, waiting.arguments, others], ["ann", '{"count":2}', []]);
  const approve = (callId, text) => endpoint.staff.approve(callId, { by: "Desk", arguments: text });
  await assert.rejects(approve(waiting.callId, '{"count":1}'), { status: 409 });
  await assert.rejects(approve(waiting.callId, undefined), { status: 409 });
  await assert.rejects(approve((await entries({ tool: "save" }))[0].callId, "{}"), { status: 403 });

  await times(3, () => approve(waiting.callId, waiting.arguments));
  assert.equal((await visitor.get(key)).status, "done");
  assert.deepEqual(
    ordering.runs.map((run) => [run.user, run.audience]),
    [[{ id: "ann" }, "member"]],
  );
  assert.equal((await entries({ status: "running" }))[0].by, "Desk");
  assert.deepEqual(await endpoint.staff.pending(), []);
});

testOnBoth("an approval is checked as its requester, and can lapse", async (start, t) => {
  const tick = stopClock(t);
  const ordering = order({ confirm: "staff", limit: { perSession: 1 } });
  const { visit, endpoint, entries } = await start({ tools: [ordering] });
  const visitor = await visit();
  for (const count of [1, 2, 3, 4]) {
    await visitor.call("order", { count });
    tick(1);
  }
  const [first, second, third] = await endpoint.staff.pending();
  const approve = (call) =>
    endpoint.staff.approve(call.callId, { by: "Desk", arguments: call.arguments });

  assert.equal((await approve(first)).status, "done");
  tick(3 * DAY);
  assert.deepEqual(codes(await approve(second)), ["limit"]);
  await endpoint.staff.reject(third.callId, { by: "Desk", reason: "Out of stock." });
  assert.equal((await approve(third)).status, "declined");
  assert.equal((await entries({ status: "declined" }))[0].reason, "Out of stock.");

  tick(5 * DAY);
  assert.deepEqual(await endpoint.staff.pending(), []);
  assert.equal((await entries({ status: "expired" })).length, 1);
  assert.equal(ordering.runs.length, 1);
});

testOnBoth("a changed user or audience ends the session and its cards", async (start) => {
  const ordering = order();
  const shop = await start({ tools: [ordering] });
  const changes = [
    [{ user: { id: "ann" } }, { user: { id: "bob" } }],
    [{ user: { id: "ann" } }, {}],
    [{}, { audience: "member" }],
    [{ audience: "staff" }, { audience: "member" }],
    [{ user: { email: "a@example.com" } }, { user: { email: "b@example.com" } }],
  ];
  for (const [before, after] of changes) {
    const visitor = await shop.visit(before);
    const { key } = await visitor.call("order", { count: 1 });
    for (visitor.identity of [after, before]) {
      await assert.rejects(visitor.confirm(key), { status: 401, code: "session_ended" });
    }
  }
  assert.equal((await shop.entries({ status: "expired" })).length, changes.length);
  assert.equal(ordering.runs.length, 0);
});

testOnBoth("rules see the user as identify gives it now, and sessions expire", async (start, t) => {
  const tick = stopClock(t);
  const rules = [{ require: "args.count <= user.allowance", message: "Too many." }];
  const shop = await start({ tools: [order({ rules })] });
  const visitor = await shop.visit({ user: { id: "ann", allowance: 5 } });
  const { key } = await visitor.call("order", { count: 5 });

  visitor.identity.user.allowance = 4;
  assert.deepEqual(codes(await visitor.confirm(key)), ["rule"]);
  tick(DAY);
  await assert.rejects(visitor.get(key), { status: 401 });
});
