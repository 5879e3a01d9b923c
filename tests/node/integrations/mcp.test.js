// The endpoint as the official MCP client sees it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, latch, startEndpoint } from "../../support/endpoint.js";
import { connect, errorOf, post } from "../../support/mcp.js";
import { objectOf, order, read, statuses, testOnBoth, tool } from "../../support/server.js";
import { SAM, turnsShop } from "../../support/turns.js";

const ONE = { name: "order", arguments: { count: 1 } };

test("the list is the caller's server tools, with annotations from their effect", async (t) => {
  const page = { name: "scroll", description: "Scroll.", inputSchema: { type: "object" } };
  const inputSchema = objectOf({ day: true, phone: { type: "string" } });
  const { endpoint } = await startEndpoint(t, {
    mcp: true,
    manifest: { tools: [{ ...page, run: "page" }] },
    tools: [
      read({ inputSchema: { oneOf: [objectOf({ id: {} }), objectOf({ email: {} })] } }),
      tool("book", { inputSchema, askVisitor: ["phone"] }),
      tool("refund", { effect: "destructive", audiences: ["staff"] }),
    ],
  });
  const list = async (identity) =>
    (await (await connect(t, endpoint, { identity })).listTools()).tools;

  const tools = await list({ audience: "staff" });
  assert.deepEqual(
    tools.map(({ name, annotations }) => [
      name,
      annotations.readOnlyHint,
      annotations.destructiveHint,
    ]),
    [
      ["look_up", true, false],
      ["book", false, false],
      ["refund", false, true],
    ],
  );
  assert.deepEqual(Object.keys(tools[1].inputSchema.properties), ["day"]);
  assert.deepEqual(await list({}), tools.slice(0, 2));
});

test("a call is checked, trimmed and journaled as whoever identify says", async (t) => {
  const lookUp = read({
    inputSchema: objectOf({ sku: { type: "string" } }),
    result: { model: ["/units"], page: ["/photo"] },
    execute: () => ({ units: 3, photo: "a.png", cost: 1 }),
  });
  const tools = [lookUp, tool("refund", { audiences: ["staff"], confirm: "none" })];
  const shop = await startEndpoint(t, { mcp: true, tools });
  const client = await connect(t, shop.endpoint, { identity: { user: { id: "ann" } } });

  assert.deepEqual(await client.callTool({ name: "look_up", arguments: { sku: "A" } }), {
    content: [{ type: "text", text: '{"units":3}' }],
    structuredContent: { units: 3 },
    isError: false,
  });
  const codeOf = async (call) => errorOf(await client.callTool(call)).problems[0].code;
  assert.equal(await codeOf({ name: "look_up", arguments: { sku: 1 } }), "type");
  await assert.rejects(client.callTool({ name: "refund" }), { code: -32602 });
  assert.deepEqual(statuses(await shop.entries({ user: "ann" })), [
    "running",
    "done",
    "denied",
    "denied",
  ]);
});

test("a client that cannot ask its user runs nothing that needs confirmation", async (t) => {
  const ordering = order();
  const shop = await startEndpoint(t, { mcp: true, tools: [ordering] });
  const client = await connect(t, shop.endpoint);

  for (const name of ["order", "functions.order"]) {
    assert.equal(errorOf(await client.callTool({ ...ONE, name })).problems[0].code, "confirmation");
  }
  const [{ key }] = await shop.entries();
  await client.transport.send({ jsonrpc: "2.0", id: key, result: { action: "accept" } });
  assert.deepEqual([statuses(await shop.entries()), ordering.runs], [["denied", "denied"], []]);
});

testOnBoth("only an acceptance confirms, whichever instance hears it", async (start, t) => {
  const ordering = order({ title: { fr: "Commander ?", en: "Order?" } });
  const first = await start({ mcp: true, tools: [ordering] });
  const second = await start({ mcp: true, tools: [ordering], database: first.database });
  const balancer = {
    fetch: async (request) =>
      ((await request.clone().text()).includes('"method"') ? first : second).endpoint.fetch(
        request,
      ),
  };
  let answer;
  const asked = [];
  const client = await connect(t, balancer, {
    ask: ({ message }) => asked.push(message) && answer(),
  });

  const refusals = [() => ({ action: "decline" }), () => ({ action: "cancel" }), assert.fail];
  for (answer of refusals) {
    assert.equal(errorOf(await client.callTool(ONE)).status, "declined");
  }
  assert.deepEqual(ordering.runs, []);

  answer = () => ({ action: "accept", content: { count: 9 } });
  assert.deepEqual((await client.callTool(ONE)).content, [{ type: "text", text: "ok" }]);
  assert.deepEqual(
    ordering.runs.map((run) => run.args),
    [{ count: 1 }],
  );
  assert.deepEqual(asked, Array(4).fill("Order?\ncount: 1"));
});

test("the form asks for askVisitor values, which are checked and kept from the model", async (t) => {
  const phone = { type: "string", title: "Phone", pattern: "^[0-9]{10}$" };
  const inputSchema = objectOf({ day: { type: "string" }, phone });
  const booking = tool("book", { inputSchema, askVisitor: ["phone"], execute: (args) => args });
  const shop = await startEndpoint(t, { mcp: true, tools: [booking] });
  const typed = ["0612345678x", "0612345678"];
  const forms = [];
  const client = await connect(t, shop.endpoint, {
    ask: ({ requestedSchema }) =>
      forms.push(requestedSchema) && { action: "accept", content: { phone: typed.shift() } },
  });

  const call = { name: "book", arguments: { day: "Monday" } };
  const results = [await client.callTool(call), await client.callTool(call)];
  assert.deepEqual(forms[0], {
    type: "object",
    properties: { phone: { type: "string", title: "Phone" } },
    required: ["phone"],
  });
  assert.equal(errorOf(results[0]).problems[0].code, "pattern");
  assert.deepEqual(
    booking.runs.map((run) => run.args),
    [{ day: "Monday", phone: "0612345678" }],
  );
  assert.doesNotMatch(JSON.stringify(results), /061234/);
});

test("a form's fields follow references and unions, with their formats and bounds", async (t) => {
  const properties = {
    seats: { $ref: "#/$defs/seats" },
    email: { anyOf: [{ type: "string", format: "email", maxLength: 80 }, { type: "null" }] },
    agrees: { title: "I agree", allOf: [{ type: "boolean" }] },
    floor: { oneOf: [{ const: 1, title: "First" }, { const: 2 }] },
    code: {
      anyOf: [
        { type: "integer", maximum: 9 },
        { type: "string", format: "uuid" },
      ],
    },
  };
  const inputSchema = {
    $defs: { seats: { type: "integer", exclusiveMinimum: 0, maximum: 8 } },
    allOf: [{ properties, required: ["seats", "floor"] }],
  };
  const booking = tool("book", { inputSchema, askVisitor: Object.keys(properties) });
  const shop = await startEndpoint(t, { mcp: true, tools: [booking] });
  const content = { seats: 2, email: "", agrees: true, floor: "2" };
  const forms = [];
  const client = await connect(t, shop.endpoint, {
    ask: ({ requestedSchema }) => forms.push(requestedSchema) && { action: "accept", content },
  });

  await client.callTool({ name: "book" });
  assert.deepEqual(forms[0], {
    type: "object",
    properties: {
      seats: { type: "integer", minimum: 1, maximum: 8 },
      email: { type: "string", format: "email", maxLength: 80 },
      agrees: { type: "boolean", title: "I agree" },
      floor: { type: "string", enum: ["1", "2"], enumNames: ["First", "2"] },
      code: { type: "string" },
    },
    required: ["seats", "floor"],
  });
  assert.deepEqual(booking.runs[0].args, { seats: 2, agrees: true, floor: 2 });
});

test("a staff call is pending until staff approve, and its client cannot", async (t) => {
  const ordering = order({ confirm: "staff" });
  const { endpoint, entries } = await startEndpoint(t, { mcp: true, tools: [ordering] });
  const client = await connect(t, endpoint, { ask: () => ({ action: "accept" }) });

  for (const { content } of [await client.callTool(ONE), await client.callTool(ONE)]) {
    assert.equal(JSON.parse(content[0].text).status, "pending");
  }
  const [{ key, callId }, ...others] = await entries();
  const approval = { jsonrpc: "2.0", id: key, result: { action: "accept" } };
  await assert.rejects(client.transport.send(approval), { code: 403 });
  assert.deepEqual([ordering.runs, others], [[], []]);
  await endpoint.staff.approve(callId, { by: "Desk", arguments: '{"count":1}' });
  assert.equal(ordering.runs.length, 1);
});

test("a background call is waited for, since no later turn could tell of it", async (t) => {
  const [release, streaming] = [latch(), latch()];
  const tools = [read({ backgroundAfterMs: 1, execute: () => release.promise })];
  const { endpoint } = await startEndpoint(t, { mcp: true, tools });
  const client = await connect(t, {
    async fetch(request) {
      const response = await endpoint.fetch(request);
      if (response.headers.get("content-type") === "text/event-stream") {
        streaming.resolve();
      }
      return response;
    },
  });

  const result = client.callTool({ name: "look_up" });
  await streaming.promise;
  release.resolve({ units: 3 });
  assert.deepEqual((await result).structuredContent, { units: 3 });
});

test("closing the endpoint ends a call that waits for its user", async (t) => {
  const { endpoint, entries, errors } = await startEndpoint(t, { mcp: true, tools: [order()] });
  const client = await connect(t, endpoint, { ask: () => latch().promise });
  const ended = assert.rejects(client.callTool(ONE), /Do not repeat/);
  await eventually(async () => (await entries()).length > 0);
  await Promise.all([endpoint.close(), ended]);
  assert.deepEqual(errors, []);
});

test("a changed caller ends the MCP session", async (t) => {
  const { endpoint } = await startEndpoint(t, { mcp: true, tools: [read()] });
  const identity = { audience: "staff" };
  const client = await connect(t, endpoint, { identity });
  await client.ping();
  identity.audience = "public";
  await assert.rejects(client.listTools(), { code: 404 });
});

test("digits are kept, and a message that is not one JSON-RPC call runs nothing", async (t) => {
  const lookUp = read({ execute: (args) => args });
  const shop = await startEndpoint(t, { mcp: true, tools: [lookUp] });
  const call = (text) =>
    `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"look_up","arguments":${text}}}`;

  const cases = [
    [400, -32700, "{"],
    [400, -32700, call('{"amount":5,"amount":5000}')],
    [400, -32600, `[${call("{}")}]`],
    [400, -32600, { id: null, method: "ping" }],
    [400, -32600, {}],
    [200, -32601, { method: "resources/list" }],
    [200, -32602, { method: "tools/call" }],
    [200, -32602, call('"{}"')],
  ];
  for (const [status, code, body] of cases) {
    const response = await post(shop, body);
    assert.deepEqual([response.status, (await response.json()).error.code], [status, code]);
  }
  assert.equal((await post(shop, call("{}"), { "mcp-protocol-version": "1999" })).status, 400);
  assert.equal((await post(shop, call("{}"), { origin: "https://other.example" })).status, 403);
  assert.equal((await post(shop, call("{}").replace('"id":1,', ""))).status, 202);
  assert.deepEqual(lookUp.runs, []);

  const response = await post(shop, call('{"id":9007199254740993}'));
  assert.match(await response.text(), /"structuredContent":{"id":9007199254740993}/);
});

test("without the option there is no MCP route", async (t) => {
  const response = await post(await startEndpoint(t, { tools: [read()] }), { method: "ping" });
  assert.equal(response.status, 404);
  assert.match((await response.json()).detail, /`mcp` option/);
});

testOnBoth("a cancellation declines an unconfirmed call, on any instance", async (start, t) => {
  const ordering = order();
  const first = await start({ mcp: true, tools: [ordering] });
  const second = await start({ mcp: true, tools: [ordering], database: first.database });
  const balancer = {
    fetch: async (request) =>
      ((await request.clone().text()).includes("cancelled") ? second : first).endpoint.fetch(
        request,
      ),
  };
  const giveUp = new AbortController();
  let ask = () => giveUp.abort() ?? latch().promise;
  const client = await connect(t, balancer, { ask: () => ask() });

  await assert.rejects(client.callTool(ONE, undefined, { signal: giveUp.signal }));
  const [{ key }] = await eventually(async () => {
    const entries = await first.entries();
    return statuses(entries).includes("declined") && entries;
  });
  await client.transport.send({ jsonrpc: "2.0", id: key, result: { action: "accept" } });
  assert.deepEqual(ordering.runs, []);

  ask = () => ({ action: "accept" });
  await client.callTool(ONE);
  assert.equal(ordering.runs.length, 1);
});

test("a cancellation that overtakes its call declines it, and no other", async (t) => {
  const shop = await startEndpoint(t, { mcp: true, tools: [order()] });
  const params = { capabilities: { elicitation: {} } };
  const opened = await post(shop, { method: "initialize", params });
  const session = { "mcp-session-id": opened.headers.get("mcp-session-id") };
  const call = (id) => ({ id, method: "tools/call", params: { ...ONE, arguments: { count: id } } });
  const cancel = { id: undefined, method: "notifications/cancelled", params: { requestId: 3 } };

  const sent = [call(2), call(3), cancel].map((message) => post(shop, message, session));
  const [kept, cancelled] = await Promise.all(sent);
  assert.match(await cancelled.text(), /notifications\/cancelled.*declined/s);
  await kept.body.cancel();
  assert.equal((await shop.entries({ status: "declined" })).length, 1);
});

test("a page that reaches the endpoint under a name of its own is refused", async (t) => {
  const allowedOrigins = ["http://desk.test"];
  const { endpoint } = await startEndpoint(t, { mcp: true, tools: [read()], allowedOrigins });
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" });
  for (const [status, origin, url = origin] of [
    [403, "http://rebound.test:3000"],
    [403, "https://rebound.test", "http://rebound.test"],
    [200, "http://localhost:3000"],
    [200, "https://shop.test"],
    [200, "http://desk.test"],
  ]) {
    const headers = { origin, "sec-fetch-site": "same-origin" };
    const request = new Request(`${url}/mcp`, { method: "POST", body, headers });
    assert.equal((await endpoint.fetch(request, { address: "127.0.0.1" })).status, status, origin);
  }
});

test("a write that is sent again after it ended meets its rules again", async (t) => {
  const voucher = tool("voucher", {
    confirm: "none",
    inputSchema: objectOf({ order: { type: "string" } }),
    rules: [{ once: "args.order", message: "It has had its voucher." }],
  });
  const { endpoint } = await startEndpoint(t, { mcp: true, tools: [voucher] });
  const client = await connect(t, endpoint);
  const send = () => client.callTool({ name: "voucher", arguments: { order: "7" } });
  await send();
  assert.equal(errorOf(await send()).problems[0].message, "It has had its voucher.");
  assert.equal(voucher.runs.length, 1);
});

test("a write that is sent again meets its changed record, and the hold of an unknown one", async (t) => {
  const shop = turnsShop();
  const { manifest, handlers } = shop;
  const { endpoint } = await startEndpoint(t, { mcp: true, manifest, handlers });
  const client = await connect(t, endpoint, { identity: SAM, ask: () => ({ action: "accept" }) });
  const cancel = (order_id) => client.callTool({ name: "cancel_order", arguments: { order_id } });
  assert.equal((await cancel("1")).isError, false);
  assert.equal(errorOf(await cancel("1")).problems[0].code, "rule");

  shop.before = () => Promise.reject(new Error("The line dropped."));
  await cancel("2");
  shop.before = undefined;
  await cancel("2");
  await client.callTool({ name: "return_items", arguments: { order_id: "2", skus: ["A"] } });
  const [[unknown], waiting] = [await endpoint.staff.unknown(), await endpoint.staff.pending()];
  assert.deepEqual(waiting.find(({ tool }) => tool === "return_items").behind, [unknown.callId]);
  assert.equal(shop.cents, 7990);
});
