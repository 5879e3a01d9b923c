// A database that an earlier release wrote opens, and its unfinished calls carry on.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { newDatabase, query } from "../../support/databases.js";
import { startEndpoint } from "../../support/endpoint.js";

const TOKEN = "91RlbDJ676klxwA0sRbTVkQGAPs7SK5u24VYjG5xJ3k";

const inputSchema = {
  type: "object",
  properties: { n: { type: "integer" }, email: { type: "string" } },
};
const manifest = {
  tools: [
    {
      name: "book",
      description: "Books.",
      inputSchema,
      personal: ["/email"],
      rules: [{ require: "args.n < 9", message: "Too many." }],
    },
    { name: "refund", description: "Refunds.", inputSchema, confirm: "staff" },
    { name: "charge", description: "Charges.", inputSchema, confirm: "none", timeoutMs: 100 },
    { builtin: "contact" },
  ],
};

test("a waiting card, a waiting approval and an unknown write carry on", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.parse("2026-12-01T10:05:00Z") });
  const database = await newDatabase();
  await query(database, readFileSync(new URL("schema-1.sql", import.meta.url), "utf8"));
  const runs = [];
  const handler = (args) => runs.push(args.n);
  const handlers = { book: handler, refund: handler, charge: handler };
  const { endpoint, entries } = await startEndpoint(t, { manifest, handlers, database });
  const { staff, journal } = endpoint;
  assert.equal((await entries()).length, 9);

  const session = await endpoint.resumeSession(TOKEN, { user: { id: "u1" } });
  assert.equal((await session.outcome("done")).result, "booked");
  assert.equal((await session.outcome("denied")).problems[0].message, "Too many.");
  assert.equal((await session.confirm("card")).status, "done");
  assert.equal((await session.confirm("lead")).status, "done");

  const [approval] = await staff.pending();
  const decision = { by: "staff", arguments: approval.arguments };
  assert.equal((await staff.approve(approval.callId, decision)).status, "done");

  const repeat = await session.submit({ name: "charge", arguments: { email: "a", n: 4 } });
  assert.deepEqual([repeat.key, repeat.status], ["unknown", "unknown"]);
  const [unknown] = await staff.unknown();
  assert.equal(
    (await staff.settle(unknown.callId, { by: "staff", status: "done" })).status,
    "done",
  );

  assert.deepEqual(runs, [2, 3]);
  assert.equal((await journal.verify()).valid, true);
});

const TOKEN_OF_SCHEMA_2 = "dymeqZlrzm8ItOH0EPys1Mx8JOuMHlr87wp9l0L1mxo";

const id = { properties: { id: { type: "string" } } };
const withRecords = {
  tools: [
    { name: "get_order", description: "An order.", effect: "read", audiences: [], inputSchema: id },
    {
      name: "refund",
      description: "Refunds an order.",
      audiences: ["member"],
      inputSchema: id,
      let: { order: "lookup('get_order', {'id': args.id})", total: "order.total" },
      rules: [
        { require: "order.customer == user.id", message: "No such order." },
        {
          require: "history.refund.map(c, c.values.total).sum() + total <= 200",
          message: "Too much.",
          otherwise: "staff",
        },
      ],
      preview: [
        { label: { en: "Refund", fr: "Remboursement" }, value: "total", currency: "EUR" },
        { label: "Items", value: "order.items" },
        { label: "Ordered", value: "timestamp(order.at)" },
      ],
    },
    { builtin: "contact" },
    { builtin: "handover" },
  ],
};

test("a card, an approval and an unknown write of schema 2 carry on, with their previews", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.parse("2026-12-31T10:05:00Z") });
  const database = await newDatabase();
  await query(database, readFileSync(new URL("schema-2.sql", import.meta.url), "utf8"));
  const totals = { card: 20.5, approval: 500, new: 150 };
  const paid = [];
  const order = { customer: "u1", items: ["Helmet", "Bell"], at: "2026-12-24T09:00:00Z" };
  const handlers = {
    get_order: (args) => ({ ...order, id: args.id, total: totals[args.id] }),
    refund: (_, { values }) => paid.push(values.total),
  };
  const { endpoint } = await startEndpoint(t, { manifest: withRecords, handlers, database });
  const { staff, journal } = endpoint;
  const caller = { audience: "member", user: { id: "u1" } };
  const session = await endpoint.resumeSession(TOKEN_OF_SCHEMA_2, caller);
  assert.equal((await session.outcome("done")).result, "refunded");

  const { preview } = await session.outcome("card");
  assert.equal((await session.confirm("card", { preview: preview.id })).status, "done");
  assert.equal((await session.confirm("lead")).status, "done");
  // With the 10 and the 30 of the stored calls, this one passes 200.
  const next = await session.submit({ name: "refund", arguments: { id: "new" } });
  assert.equal(next.escalation[0].message, "Too much.");

  const [approval] = await staff.pending();
  const decision = { by: "staff", arguments: approval.arguments, preview: approval.preview.id };
  assert.equal((await staff.approve(approval.callId, decision)).status, "done");
  const [{ callId }] = await staff.unknown();
  assert.equal((await staff.settle(callId, { by: "staff", status: "failed" })).status, "failed");

  assert.deepEqual(paid, [20.5, 500]);
  assert.equal((await journal.verify()).valid, true);
});
