// What the owner hears of a rule that cannot be evaluated, or that only logs; and what history loads.
import assert from "node:assert/strict";
import { test } from "node:test";
import { z } from "zod";
import { query } from "../../support/databases.js";
import { newDatabase, startEndpoint } from "../../support/endpoint.js";
import { MEMBER, newShop } from "../../support/records.js";
import { testOnBoth } from "../../support/server.js";

async function start(t, shop, options) {
  const { manifest, handlers } = shop;
  const started = await startEndpoint(t, { manifest, handlers, ...options });
  return { ...started, session: await started.endpoint.openSession(MEMBER) };
}

const refund = (order, more) => ({ name: "refund", arguments: { order, ...more } });
const rule = (require, more) => ({ require, message: "Returns close after 30 days.", ...more });

async function confirmed(session, call) {
  const card = await session.submit(call);
  return session.confirm(card.key, { preview: card.preview.id });
}

test("a fault reaches onError and the journal, and not the visitor", async (t) => {
  const { session, errors, entries } = await start(
    t,
    newShop({ rules: [rule("record.totl < 5")] }),
  );
  const outcome = await session.submit(refund("a"));
  assert.deepEqual([outcome.status, outcome.problems[0].code], ["denied", "rule_error"]);
  assert.doesNotMatch(JSON.stringify(outcome), /\btota?l\b|30 days/);

  assert.deepEqual(
    errors.map(({ during, tool }) => [during, tool]),
    [["rule", "refund"]],
  );
  assert.match(
    errors[0].error.message,
    /^\/tools\/1\/rules\/0\/require, at `record\.totl`: .*"total"/,
  );
  const [{ faults }] = await entries();
  assert.deepEqual([faults[0].path, faults[0].text], ["/tools/1/rules/0/require", "record.totl"]);
});

test("the owner hears the field, the value and the mend of a time or a price that is unfit", async (t) => {
  for (const [fields, told] of [
    [{ at: "2026-12-30 10:00:00" }, [/record\.at/, /"2026-12-30 10:00:00"/, /give its zone/]],
    [{ total: 14.309999999999999 }, [/`amount`/, /14\.309999999999999/, /round\(value, 2\)/]],
  ]) {
    const shop = newShop({ rules: [rule("timestamp(record.at) < now")] });
    Object.assign(shop.orders.a, { at: "2020-01-01T00:00:00Z" }, fields);
    const { session, errors } = await start(t, shop);
    const outcome = await session.submit(refund("a"));
    assert.deepEqual([outcome.status, outcome.problems[0].code], ["denied", "rule_error"]);
    assert.doesNotMatch(JSON.stringify(outcome.problems), /30 days|10:00:00|14\.3/);
    for (const part of told) {
      assert.match(errors[0].error.message, part);
    }
  }
});

test("a fault quotes no personal argument to the log, or to the masked journal", async (t) => {
  const shop = newShop({ personal: ["/note"], rules: [rule("timestamp(args.note) < now")] });
  const { session, errors, endpoint } = await start(t, shop);
  await session.submit(refund("a", { note: "jane@example.com" }));
  const [{ faults }] = await endpoint.journal.search();
  for (const said of [errors[0].error.message, errors[0].masked, faults[0].message]) {
    assert.match(said, /Got "\[hidden\]"/);
  }
});

test("a rule that only logs is journaled, and the call goes on unaware", async (t) => {
  const shop = newShop({ rules: [rule("amount < 5", { otherwise: "log" })] });
  const { session, entries } = await start(t, shop);
  const outcome = await confirmed(session, refund("a"));
  assert.equal(outcome.status, "done");
  assert.doesNotMatch(JSON.stringify(outcome), /30 days/);
  const [{ logged }] = await entries();
  assert.deepEqual(logged, [{ code: "rule", path: "", message: rule("").message, rule: 0 }]);
});

test("a record of 20 MB is refused, and the owner hears why", async (t) => {
  const shop = newShop();
  shop.orders.a.notes = Array(20).fill("x".repeat(2 ** 20));
  const { session, errors } = await start(t, shop);
  assert.equal((await session.submit(refund("a"))).problems[0].code, "lookup_failed");
  assert.match(errors[0].error.message, /"get_order" .* 16 MB/);
});

test("a write keeps its values for a later rule, and staff decide where it has none", async (t) => {
  const database = await newDatabase("sqlite");
  const [owner, cap] = newShop().manifest.tools[1].rules;
  async function refundUnder(policy, order) {
    const { session, endpoint } = await start(t, newShop(policy), { database });
    const { status, confirmBy } = await confirmed(session, refund(order));
    await endpoint.close();
    return confirmBy ?? status;
  }
  assert.equal(await refundUnder({ rules: [owner] }, "small"), "done");
  assert.equal(await refundUnder({}, "a"), "done");

  const { let: lets } = newShop().manifest.tools[1];
  const renamed = {
    let: { ...lets, due: "amount" },
    rules: [owner, { ...cap, require: cap.require.replace("values.amount", "values.due") }],
  };
  assert.equal(await refundUnder(renamed, "b"), "staff");
});

testOnBoth("history loads only what the rules read of each call", async (_, t, engine) => {
  const require = "history.refund.all(c, c.values.amount == 40 && c.args.order == 'a')";
  const shop = newShop({ rules: [rule(require)], preview: undefined, confirm: "none" });
  const { session, database } = await start(t, shop, { engine });
  await session.submit(refund("a"));
  await query(database, "update callgate_calls set outcome = 'not JSON'");
  assert.equal((await session.submit(refund("b"))).status, "done");
});

test("a handler gets whole the earlier calls that a let names", async (t) => {
  for (const past of ["history.refund", "history.refund.filter(c, c.args.order != '').last()"]) {
    const shop = newShop({ rules: [], preview: undefined, confirm: "none" });
    shop.manifest.tools[1].let.past = past;
    shop.handlers.refund = (_, { values }) => ({ id: 7, past: values.past });
    const { session } = await start(t, shop);
    const first = await session.submit(refund("a"));
    const [{ args, values, result }] = [(await session.submit(refund("b"))).result.past].flat();
    assert.deepEqual([args, values, result], [{ order: "a" }, { amount: 40 }, first.result]);
  }
});

test("a tool in code gives its outputSchema as zod", async (t) => {
  const shop = newShop();
  const [read, write] = shop.manifest.tools;
  const outputSchema = z.object({
    customer: z.string(),
    total: z.number(),
    at: z.date().optional(),
  });
  const startWith = (tool) => {
    const tools = [{ ...read, outputSchema, execute: shop.handlers.get_order }];
    return start(t, { manifest: { tools: [tool] }, handlers: { refund() {} } }, { tools });
  };
  await assert.rejects(startWith({ ...write, rules: [rule("record.totl > 0")] }), /"total"\?/);
  Object.assign(shop.orders.a, { total: "40.50", at: new Date() });
  const { session } = await startWith(write);
  assert.equal((await session.submit(refund("a"))).preview.lines[0].value, 40.5);
});
