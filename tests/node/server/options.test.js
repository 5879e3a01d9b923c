import assert from "node:assert/strict";
import { test } from "node:test";
import { defineTool } from "callgate/server";
import { z } from "zod";
import { startEndpoint } from "../../support/endpoint.js";
import { codes, order, read, testOnBoth } from "./support.js";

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
    [{ handlers: {} }, /"get_weather" has no handler/],
    [{ handlers: { ...handlers, get_wether() {} } }, /handlers.get_wether` belongs to no tool/],
    [{ handlers: { get_weather: "sun" } }, /handlers.get_weather` to be a function/],
    [{ manifest: { tools: [{ ...WEATHER, name: "toString" }] }, handlers: {} }, /no handler/],
    [{ manifest: { tools: [{ ...WEATHER, run: "page" }] } }, /would never be called/],
    [{ manifest: undefined, tools: [{ ...WEATHER, execute() {} }] }, /both/],
    [{ tools: [{ ...read(), inputSchema: z.object({ at: z.date() }) }] }, /"look_up" has no JSON/],
    [{ tools: [{ ...read(), timeout: 5 }] }, /timeout/],
    [{ databse: "x.db" }, /Unknown key "databse"/],
    [{ database: "mysql://user:secret@host/db" }, /not mysql:\/\/\.$/],
    [{ database: "/no/such/folder/x.db" }, /Cannot open \/no\/such/],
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

test("a zod schema's refinements hold before the card and before execution", async (t) => {
  const taken = new Set(["A1"]);
  const booked = [];
  const book = defineTool({
    name: "book",
    description: "Book a seat.",
    inputSchema: z.object({
      seat: z.string().refine(async (seat) => !taken.has(seat), "That seat is taken."),
      meal: z.enum(["none", "hot"]).default("none"),
      phone: z.string().transform((phone) => phone.replaceAll(" ", "")),
    }),
    askVisitor: ["phone"],
    execute: (args) => booked.push(args),
  });
  const visitor = await (await startEndpoint(t, { tools: [book] })).visit();

  assert.deepEqual(codes(await visitor.call("book", { seat: 1 })), ["type"]);
  assert.deepEqual((await visitor.call("book", { seat: "A1" })).problems, [
    { code: "refinement", path: "/seat", message: "That seat is taken." },
  ]);
  const { key } = await visitor.call("book", { seat: "B2" });
  taken.add("B2");
  assert.deepEqual(codes(await visitor.confirm(key, { seat: "B2", phone: "1" })), ["refinement"]);
  await visitor.confirm(key, { seat: "C3", phone: "06 12" });
  assert.deepEqual(booked, [{ seat: "C3", meal: "none", phone: "0612" }]);
});

test("a refinement that throws or hangs denies", async (t) => {
  const inputSchema = z.object({ hang: z.boolean() }).refine(async ({ hang }) => {
    await new Promise((resolve) => hang || resolve());
    throw new Error("directory is down");
  });
  const lookUp = read({ inputSchema, timeoutMs: 50 });
  const shop = await startEndpoint(t, { tools: [lookUp] });
  const visitor = await shop.visit();
  for (const hang of [false, true]) {
    assert.equal((await visitor.call("look_up", { hang })).status, "denied");
  }
  assert.deepEqual([lookUp.runs.length, shop.errors.length], [0, 2]);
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
