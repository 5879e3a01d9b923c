// A database that the first release wrote opens, and its unfinished calls carry on.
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
