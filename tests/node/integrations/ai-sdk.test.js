// The tool set under the AI SDK's own loop. ai-sdk-7.test.js runs these again, on version 7.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createToolSet, lateOutcomes } from "callgate/ai-sdk";
import { answered, call, chat, codeOf, HELLO, sdk } from "../../support/ai-sdk.js";
import { query } from "../../support/databases.js";
import { eventually, latch, startEndpoint } from "../../support/endpoint.js";
import { DAY, objectOf, order, read, statuses, stopClock, tool } from "../../support/server.js";

const { convertToModelMessages, generateText, readUIMessageStream, streamText } = sdk;

for (const run of [streamText, generateText]) {
  test(`${run.name}: calls are checked, trimmed and journaled`, async (t) => {
    const lookUp = read({
      inputSchema: objectOf({ sku: { type: "string" } }),
      result: { model: ["/id"], page: ["/photo"] },
      execute: () => ({ id: 9007199254740993n, photo: "a.png", cost: 1 }),
    });
    const tools = [lookUp, tool("refund", { audiences: ["staff"] })];
    const shop = await startEndpoint(t, { tools });
    const displays = [];
    const { told, offered } = await chat(
      shop,
      [[call("look_up", { sku: 1 })], [call("look_up", { sku: "A" })]],
      { run, user: { id: "ann" }, onOutcome: ({ display }) => displays.push(display) },
    );

    assert.deepEqual(
      offered.map(({ name, inputSchema }) => [name, inputSchema]),
      [["look_up", lookUp.inputSchema]],
    );
    assert.equal(codeOf(told[0]), "type");
    assert.deepEqual(told[1], { type: "json", value: { id: "9007199254740993" } });
    assert.deepEqual(displays, [undefined, { photo: "a.png" }]);
    assert.deepEqual(statuses(await shop.entries({ user: "ann" })), ["denied", "running", "done"]);
  });

  test(`${run.name}: an approval runs its write once, however often it is sent`, async (t) => {
    const ordering = order();
    const shop = await startEndpoint(t, { tools: [ordering] });
    const { history } = await chat(shop, [[call("order", { count: 2 })]], { run });
    assert.deepEqual(ordering.runs, []);

    const messages = answered(history, true);
    const approve = () => chat(shop, [], { run, messages });
    for (const { told } of [...(await Promise.all([approve(), approve()])), await approve()]) {
      assert.deepEqual(told, [{ type: "text", value: "ok" }]);
    }
    assert.deepEqual(statuses(await shop.entries()), ["needs_confirmation", "running", "done"]);
    assert.equal(ordering.runs.length, 1);
  });
}

test("an approval survives the round trip through useChat's messages", async (t) => {
  const ordering = order({ coerce: true });
  const shop = await startEndpoint(t, { tools: [read(), ordering] });
  const { result } = await chat(shop, [[call("look_up")], [call("order", { count: "2" })]]);
  let reply;
  for await (const message of readUIMessageStream({ stream: result.toUIMessageStream() })) {
    reply = message;
  }
  const part = reply.parts.find(({ state }) => state === "approval-requested");
  Object.assign(part, {
    state: "approval-responded",
    approval: { ...part.approval, approved: true },
  });

  const sent = JSON.parse(JSON.stringify([reply]));
  await chat(shop, [], { messages: [...HELLO, ...(await convertToModelMessages(sent))] });
  assert.deepEqual(
    ordering.runs.map((run) => run.args),
    [{ count: 2 }],
  );
});

test("an approval holds only for the call, caller and chat that it was asked of", async (t) => {
  const ordering = order();
  const shop = await startEndpoint(t, { tools: [ordering] });
  const { history } = await chat(shop, [[call("order", { count: 2 })]]);
  const messages = answered(history, true);
  const raised = JSON.parse(JSON.stringify(messages).replaceAll('"count":2', '"count":9'));

  for (const options of [
    { messages: raised },
    { messages: raised },
    { messages, user: { id: "bob" } },
    { messages, conversation: "another" },
  ]) {
    assert.equal(codeOf((await chat(shop, [], options)).told[0]), "confirmation");
  }
  assert.deepEqual([ordering.runs, (await shop.entries({ status: "denied" })).length], [[], 4]);
});

test("a refused approval is journaled, and cannot be turned into a yes", async (t) => {
  const ordering = order();
  const shop = await startEndpoint(t, { tools: [ordering] });
  const { history } = await chat(shop, [[call("order", { count: 2 })]]);

  await chat(shop, [], { messages: answered(history, false) });
  const { told } = await chat(shop, [], { messages: answered(history, true) });
  assert.equal(JSON.parse(told[0].value).error.status, "declined");
  assert.deepEqual(statuses(await shop.entries()), ["needs_confirmation", "declined"]);
});

test("the visitor is not asked about a call that is refused anyway", async (t) => {
  const shop = await startEndpoint(t, { tools: [order()] });
  const { told } = await chat(shop, [[call("order", { count: 99 })]]);
  assert.deepEqual([told.map(codeOf), statuses(await shop.entries())], [["maximum"], ["denied"]]);
});

test("a request sent again repeats no write, but an id used again does not block one", async (t) => {
  const tick = stopClock(t);
  const ordering = order({ confirm: "none" });
  const shop = await startEndpoint(t, { tools: [ordering] });
  const [one, two] = [call("order", { count: 1 }), call("order", { count: 2 })];

  await chat(shop, [[one, two, one], [one]]);
  tick(2 * DAY);
  await chat(shop, [[one, two, one], [one]]);
  assert.deepEqual(
    ordering.runs.map((run) => run.args.count),
    [1, 2, 1],
  );
});

test("writes run in order, and limits and rules last across requests", async (t) => {
  const rules = [{ require: "calls.first > 0", message: "The other one first." }];
  const shop = await startEndpoint(t, {
    tools: [
      tool("first", { confirm: "none", execute: () => sleep(20, "ok") }),
      tool("second", { confirm: "none", rules, limit: { perSession: 1 } }),
    ],
  });
  const { told } = await chat(shop, [[call("first", {}, "a"), call("second", {}, "b")]]);
  assert.deepEqual(
    told.map(({ value }) => value),
    ["ok", "ok"],
  );
  assert.equal(codeOf((await chat(shop, [[call("second", {}, "c")]])).told[0]), "limit");
});

test("what the SDK refuses by itself is journaled, and rounded digits never run", async (t) => {
  const lookUp = read();
  const shop = await startEndpoint(t, {
    tools: [lookUp, tool("refund", { audiences: ["staff"] })],
  });
  const calls = [
    call("refund"),
    call("constructor"),
    call("look_up", '{"sku":'),
    call("look_up", '{"ids":[9007199254740993]}'),
    call("functions.look_up", { sku: "A" }),
  ];
  await chat(
    shop,
    calls.map((each) => [each]),
  );

  const refusals = await shop.entries({ status: "denied" });
  assert.deepEqual(
    refusals.map((entry) => entry.tool),
    ["refund", "constructor", "look_up", "look_up"],
  );
  assert.deepEqual(
    lookUp.runs.map((run) => run.args),
    [{ sku: "A" }],
  );
});

test("visitorInput fills askVisitor properties alone, and stays out of the history", async (t) => {
  const inputSchema = objectOf({ day: { type: "string" }, phone: { type: "string" } });
  const booking = tool("book", { inputSchema, askVisitor: ["phone"], execute: (args) => args });
  const shop = await startEndpoint(t, { tools: [booking] });
  const first = await chat(shop, [[call("book", { day: "Monday" })]]);

  const visitorInput = { c1: { day: "Sunday", phone: "0612345678" } };
  const { history } = await chat(shop, [], {
    messages: answered(first.history, true),
    visitorInput,
  });
  assert.deepEqual(booking.runs[0].args, { day: "Monday", phone: "0612345678" });
  assert.doesNotMatch(JSON.stringify([first.offered, history]), /061234|"phone":{/);
});

test("a background or staff call is pending, and its outcome is added once", async (t) => {
  const release = latch();
  const slow = read({ backgroundAfterMs: 1, execute: () => release.promise });
  const shop = await startEndpoint(t, { tools: [slow, order({ confirm: "staff" })] });
  const first = await chat(shop, [[call("look_up", {}, "a"), call("order", { count: 1 }, "b")]]);
  assert.deepEqual(
    first.told.map(({ value }) => value.status),
    ["pending", "pending"],
  );
  const history = [...first.history, ...HELLO];
  assert.deepEqual(await lateOutcomes(first.tools, history), []);

  release.resolve({ units: 3 });
  const [{ callId }] = await shop.endpoint.staff.pending();
  await shop.endpoint.staff.reject(callId, { by: "Desk" });
  await eventually(async () => (await shop.entries({ status: "done" })).length > 0);
  const late = await lateOutcomes(first.tools, history);
  assert.deepEqual(
    late.map(({ content }) => JSON.parse(content.split("\n")[1]).data),
    [
      { tool: "look_up", status: "done", result: { units: 3 } },
      { tool: "order", status: "declined" },
    ],
  );
  assert.deepEqual(await lateOutcomes(first.tools, [...history, ...late]), []);
});

test("neither a database's failure nor a callback's reaches the model", async (t) => {
  const shop = await startEndpoint(t, { tools: [read()] });
  const heard = await chat(shop, [[call("look_up")]], { onOutcome: () => assert.fail("secret") });
  assert.deepEqual(heard.told, [{ type: "text", value: "ok" }]);

  await query(shop.database, "alter table callgate_calls rename to secret");
  const { told } = await chat(shop, [[call("look_up", {}, "c2")]]);
  assert.match(told[0].value, /^The database is not available/);
  assert.deepEqual(
    shop.errors.map(({ during }) => during).filter((during) => during !== "maintenance"),
    ["onOutcome", "request"],
  );
});

test("a mistake in the options is named", async (t) => {
  const { endpoint } = await startEndpoint(t, { tools: [read()] });
  await assert.rejects(createToolSet(endpoint), /`conversation`/);
  await assert.rejects(createToolSet(endpoint, { conversation: "a", role: "staff" }), /"role"/);
  await assert.rejects(createToolSet(Promise.resolve(endpoint), {}), /`await` missing/);
});
