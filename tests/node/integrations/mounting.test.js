import assert from "node:assert/strict";
import { test } from "node:test";
import { getRequestListener } from "@hono/node-server";
import { getConnInfo } from "@hono/node-server/conninfo";
import { toNodeListener } from "callgate/server";
import express from "express";
import { Hono } from "hono";
import { listen, startEndpoint, visit } from "../../support/endpoint.js";
import { order } from "../../support/server.js";

const BASE = "/api/assistant";

function inHono(endpoint) {
  const app = new Hono();
  app.all("/api/assistant/*", (c) => endpoint.fetch(c.req.raw, getConnInfo(c).remote));
  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}

const MOUNTS = {
  "node:http": [BASE, toNodeListener],
  Express: [BASE, (endpoint) => express().use(BASE, toNodeListener(endpoint))],
  "Express with no basePath": ["", (endpoint) => express().use(BASE, toNodeListener(endpoint))],
  "Express after a body parser": [
    BASE,
    (endpoint) => express().use(express.json()).use(BASE, toNodeListener(endpoint)),
  ],
  Hono: [BASE, inHono],
};

for (const [name, [basePath, mount]] of Object.entries(MOUNTS)) {
  test(`the endpoint mounts in ${name}, and knows the client's address`, async (t) => {
    const globals = [Request, Response];
    const limits = { sessionsPerMinute: 1 };
    const shop = await startEndpoint(t, { tools: [order()], basePath, limits });
    const origin = await listen(t, mount(shop.endpoint));
    const visitor = await visit((path, init) => fetch(origin + BASE + path, init));

    assert.equal((await visitor.run("order", { count: 1 })).status, "done");
    await assert.rejects(shop.visit({ address: "127.0.0.1" }), { status: 429 });
    assert.equal((await fetch(`${origin}${BASE}x/sessions`, { method: "POST" })).status, 404);
    assert.deepEqual([Request, Response], globals);
  });
}

test("a form that Express has parsed arrives as a form", async (t) => {
  const echo = { fetch: async (request) => new Response(await request.text()) };
  const origin = await listen(t, express().use(express.urlencoded()).use(toNodeListener(echo)));
  const body = new URLSearchParams([
    ["note", "é & =+"],
    ["id", "1"],
    ["id", "2"],
  ]);
  const echoed = await (await fetch(origin, { method: "POST", body })).text();
  assert.deepEqual([...new URLSearchParams(echoed)], [...body]);
});

test("an MCP call whose number Express may have rounded is refused", async (t) => {
  const inputSchema = { type: "object", properties: { id: { type: "integer" } } };
  const ordering = order({ confirm: "none", inputSchema });
  const { endpoint } = await startEndpoint(t, { tools: [ordering], mcp: true });
  const origin = await listen(t, express().use(express.json()).use(toNodeListener(endpoint)));
  async function call(id) {
    const params = `{"name":"order","arguments":{"id":${id}}}`;
    const body = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${params}}`;
    const headers = { "content-type": "application/json" };
    return (await fetch(`${origin}/mcp`, { method: "POST", headers, body })).text();
  }

  assert.match(await call("9007199254740993"), /Mount the endpoint before that parser/);
  await call("9007199254740991");
  assert.deepEqual(
    ordering.runs.map(({ args }) => args.id),
    [9007199254740991],
  );
});
