import assert from "node:assert/strict";
import { test } from "node:test";
import { z } from "zod";
import { startEndpoint } from "../../support/endpoint.js";
import { codes, order, read, testOnBoth } from "../../support/server.js";

const WEATHER = {
  name: "get_weather",
  description: "Give today's weather.",
  effect: "read",
  inputSchema: { type: "object" },
};

test("a mistake in the options stops the start, and is named", async (t) => {
  const manifest = { tools: [WEATHER] };
  const handlers = { get_weather: () => "sun" };
  const model = { format: "anthropic", name: "m", apiKey: "k" };
  const cases = [
    [{ manifest: undefined }, /needs a `manifest`/],
    [{ manifest: { tools: [{ name: "x" }] } }, { name: "ManifestError" }],
    [{ manifest: "callgate.yaml" }, /await readManifest/],
    [{ manifest: Buffer.from("{}") }, /await readManifest/],
    [{ manifest: Promise.resolve(manifest) }, /await readManifest/],
    [{ handlers: {} }, /"get_weather" has no handler/],
    [{ handlers: { get_wether() {} } }, /"get_weather" has no handler/],
    [{ handlers: { get_weather: "sun" } }, /handlers.get_weather` to be a function/],
    [{ manifest: { tools: [{ ...WEATHER, name: "toString" }] }, handlers: {} }, /no handler/],
    [
      {
        manifest: {
          egress: { origins: ["https://shop.test"] },
          tools: [
            { ...WEATHER, run: { http: { url: "https://shop.test" } }, result: { model: [""] } },
          ],
        },
      },
      /never be called/,
    ],
    [{ manifest: undefined, tools: [{ ...WEATHER, execute() {} }] }, /both/],
    [{ tools: [{ ...read(), inputSchema: z.object({ at: z.date() }) }] }, /"look_up" has no JSON/],
    [{ tools: [{ ...read(), timeout: 5 }] }, /timeout/],
    [{ databse: "x.db" }, /Unknown key "databse"/],
    [{ database: "mysql://user:secret@host/db" }, /not mysql:\/\/\.$/],
    [{ database: "/no/such/folder/x.db" }, /Cannot open \/no\/such/],
    [{ mcp: "yes" }, /`mcp`/],
    [{ basePath: "api" }, /basePath/],
    [{ allowedOrigins: ["https://example.com/"] }, /allowedOrigins\[0\]/],
    [{ trustProxy: true }, /trustProxy/],
    [{ retentionDays: 0 }, /retentionDays/],
    [{ limits: { bodyBytes: Number.NaN } }, /limits.bodyBytes/],
    [{ limits: { bodySize: 1 } }, /Unknown key "bodySize"/],
    [{ model: { ...model, format: "openai" } }, /model.format/],
    [{ model: { ...model, apiKey: undefined } }, /model.apiKey/],
    [{ model: { ...model, url: "localhost:1" } }, /model.url/],
  ];
  for (const [wrong, expected] of cases) {
    await assert.rejects(startEndpoint(t, { manifest, handlers, ...wrong }), expected);
  }
});

test("a missing secret stops the start", async (t) => {
  const run = { webhook: { url: "https://crm.example.com/hook", secret: "CRM_SECRET" } };
  const manifest = {
    egress: { origins: ["https://crm.example.com"] },
    tools: [{ ...WEATHER, effect: "write", run }],
  };
  await assert.rejects(startEndpoint(t, { manifest, secrets: {} }), /secret CRM_SECRET/);
});

test("tools in code join a manifest given as saved text", async (t) => {
  const manifest = `\ufeff${JSON.stringify({ tools: [WEATHER] })}\r\n`;
  const handlers = { get_weather: () => "sun" };
  const visitor = await (await startEndpoint(t, { manifest, handlers, tools: [read()] })).visit();
  assert.equal((await visitor.call("get_weather")).result, "sun");
  assert.equal((await visitor.call("look_up")).result, "ok");
});

testOnBoth("a session in this process has the same checks and journal", async (start) => {
  const { endpoint, entries } = await start({ tools: [order({ audiences: ["member"] })] });
  const caller = { audience: "member", user: { id: 9007199254740993n } };
  const session = await endpoint.openSession(caller);
  assert.equal(session.manifest.tools[0].name, "order");

  const denied = await session.submit({ name: "order", arguments: { count: 0 } });
  const card = await session.submit({ name: "order", arguments: { count: 1 } });
  const other = await session.submit({ name: "order", arguments: '{"count":2}' });
  const resumed = await endpoint.resumeSession(session.token, caller);
  await resumed.confirm(card.key, { arguments: { count: 3 } });
  assert.deepEqual(codes(denied), ["minimum"]);
  assert.equal((await session.outcome(card.key)).status, "done");
  assert.equal((await session.decline(other.key)).status, "declined");
  assert.equal((await entries({ session: session.id, user: "9007199254740993" })).length, 6);

  await assert.rejects(endpoint.resumeSession(session.token), {
    name: "EndpointError",
    status: 401,
  });
  await assert.rejects(session.outcome(card.key), { status: 401 });
});

test("a handler whose tool was removed, or runs in the page, is never called", async (t) => {
  const handler = t.mock.fn();
  const manifest = { tools: [{ ...WEATHER, run: "page" }] };
  const shop = await startEndpoint(t, {
    manifest,
    handlers: { get_weather: handler, gone: handler },
  });
  const visitor = await shop.visit();

  assert.equal((await visitor.call("get_weather")).problems[0].code, "page_tool");
  assert.equal((await visitor.call("gone")).problems[0].code, "unknown_tool");
  assert.equal(handler.mock.callCount(), 0);
});
