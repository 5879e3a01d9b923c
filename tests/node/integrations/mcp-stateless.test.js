// The revision 2026-07-28, with the official client pinned to it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { latch, startEndpoint } from "../../support/endpoint.js";
import { connect, errorOf, post } from "../../support/mcp.js";
import { objectOf, order, read, statuses, tool } from "../../support/server.js";

const revision = "2026-07-28";
const ONE = { name: "order", arguments: { count: 1 } };
const ACCEPT = { confirm: { action: "accept" } };

/** Sends a request by hand, and gives its status and body. */
async function send(shop, method, params, headers = {}) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": revision,
    "io.modelcontextprotocol/clientCapabilities": { elicitation: {} },
  };
  const usual = { "mcp-protocol-version": revision, "mcp-method": method, "mcp-name": params.name };
  const response = await post(
    shop,
    { method, params: { _meta, ...params } },
    { ...usual, ...headers },
  );
  return { status: response.status, ...(await response.json()) };
}

test("tools are listed and called, and an unknown one is a protocol error", async (t) => {
  const slow = read({ backgroundAfterMs: 1, execute: () => sleep(50, 3) });
  const tools = [slow, order(), tool("refund", { audiences: ["staff"] })];
  const shop = await startEndpoint(t, { mcp: true, tools });
  const client = await connect(t, shop.endpoint, { revision });

  assert.deepEqual(
    (await client.listTools()).tools.map(({ name }) => name),
    ["look_up", "order"],
  );
  assert.equal((await client.callTool({ name: "look_up" })).content[0].text, "3");
  await assert.rejects(client.callTool(ONE), {
    code: -32021,
    data: { requiredCapabilities: { elicitation: { form: {} } } },
  });
  await assert.rejects(client.callTool({ name: "refund" }), { code: -32602 });
});

test("only an acceptance confirms, and one that comes after the client gave up runs nothing", async (t) => {
  const ordering = order();
  const shop = await startEndpoint(t, { mcp: true, tools: [ordering] });
  let answer = () => ({ action: "decline" });
  const client = await connect(t, shop.endpoint, { revision, ask: () => answer() });
  assert.equal(errorOf(await client.callTool(ONE)).status, "declined");

  const giveUp = new AbortController();
  answer = () => giveUp.abort() ?? { action: "accept" };
  await assert.rejects(client.callTool(ONE, { signal: giveUp.signal }));
  assert.deepEqual(ordering.runs, []);

  answer = () => ({ action: "accept" });
  assert.equal((await client.callTool(ONE)).content[0].text, "ok");
  assert.equal(ordering.runs.length, 1);
});

test("an answer holds for its own call and caller alone, and runs it once", async (t) => {
  const ordering = order();
  const shop = await startEndpoint(t, { mcp: true, tools: [ordering] });
  const call = (params, headers) => send(shop, "tools/call", { ...ONE, ...params }, headers);

  const { resultType, requestState } = (await call({ inputResponses: ACCEPT })).result;
  assert.equal(resultType, "input_required");
  const answered = { requestState, inputResponses: ACCEPT };
  assert.equal((await call({ ...answered, arguments: { count: 2 } })).error.code, -32602);
  assert.equal((await call(answered, { "x-identity": '{"user":{"id":1}}' })).error.code, -32602);
  assert.equal((await call({ requestState })).result.resultType, "input_required");
  assert.deepEqual(ordering.runs, []);

  for (const { result } of await Promise.all([call(answered), call(answered)])) {
    assert.equal(result.content[0].text, "ok");
  }
  assert.deepEqual(statuses(await shop.entries()), ["needs_confirmation", "running", "done"]);
});

test("strangers at one address each confirm a call with their own details", async (t) => {
  const inputSchema = objectOf({ phone: { type: "string" } });
  const booking = tool("book", { inputSchema, askVisitor: ["phone"] });
  const shop = await startEndpoint(t, { mcp: true, tools: [booking] });
  const asked = [latch(), latch()];
  await Promise.all(
    asked.map(async (own, index) => {
      async function ask() {
        own.resolve();
        await Promise.all(asked.map(({ promise }) => promise));
        return { action: "accept", content: { phone: `060${index}` } };
      }
      await (await connect(t, shop.endpoint, { revision, ask })).callTool({ name: "book" });
    }),
  );
  assert.deepEqual(booking.runs.map(({ args }) => args.phone).sort(), ["0600", "0601"]);
});

test("a request whose headers, version or envelope are wrong runs nothing", async (t) => {
  const lookUp = read();
  const shop = await startEndpoint(t, { mcp: true, tools: [lookUp, order()] });
  const name = "look_up";
  const future = { "io.modelcontextprotocol/protocolVersion": "2099-01-01" };
  const formless = {
    "io.modelcontextprotocol/protocolVersion": revision,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  for (const [status, code, ...request] of [
    [400, -32021, "tools/call", { ...ONE, _meta: formless }],
    [400, -32020, "tools/call", { name }, { "mcp-name": "other" }],
    [400, -32020, "tools/call", { name }, { "mcp-method": "tools/list" }],
    [400, -32020, "tools/call", { name }, { "mcp-protocol-version": "2025-11-25" }],
    [400, -32022, "tools/call", { name, _meta: future }, { "mcp-protocol-version": "2099-01-01" }],
    [400, -32602, "tools/call", { name, _meta: {} }],
    [404, -32601, "ping", {}],
  ]) {
    const answer = await send(shop, ...request);
    assert.deepEqual([answer.status, answer.error.code], [status, code]);
  }
  assert.deepEqual(lookUp.runs, []);
});
