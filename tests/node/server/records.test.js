// Look-ups, history, previews and escalation, through the endpoint.
import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { test } from "node:test";
import { createGate } from "callgate";
import { createEndpoint } from "callgate/server";
import { dump } from "../../support/databases.js";
import { ENGINES, latch, newDatabase, startEndpoint } from "../../support/endpoint.js";
import { MEMBER, newShop } from "../../support/records.js";
import { startService } from "../../support/services.js";

async function start(t, { shop = newShop(), ...options } = {}) {
  const started = await startEndpoint(t, {
    manifest: shop.manifest,
    handlers: shop.handlers,
    ...options,
  });
  return { ...started, shop, session: await started.endpoint.openSession(MEMBER) };
}

const refund = (order, more) => ({ name: "refund", arguments: { order, ...more } });
const amountOf = ({ preview }) => preview.lines[0].value;
const codeOf = ({ problems }) => problems?.[0].code;

test("a card shows what the records say, and its handler gets the values", async (t) => {
  const { session, shop, entries } = await start(t);
  const card = await session.submit(refund("a"));
  assert.deepEqual(card.preview.lines, [{ label: "Refund", value: 40, currency: "EUR" }]);
  assert.equal((await session.confirm(card.key, { preview: card.preview.id })).status, "done");
  assert.deepEqual(shop.refunds, [40]);
  assert.deepEqual(shop.askers, ["u1", "u1"]);

  const started = (await entries()).find(({ status }) => status === "running");
  assert.deepEqual(started.preview, card.preview);
  assert.deepEqual(started.lookups, ["get_order"]);
});

test("another customer's order is refused as a missing one is, before any card", async (t) => {
  const { session } = await start(t);
  const [theirs, missing] = [
    await session.submit(refund("theirs")),
    await session.submit(refund("x")),
  ];
  assert.equal(theirs.status, "denied");
  assert.deepEqual(theirs.problems, missing.problems);
  assert.equal(
    codeOf(await session.submit({ name: "get_order", arguments: { id: "a" } })),
    "unknown_tool",
  );
});

test("a price that changed runs nothing, even on a double click", async (t) => {
  const { session, shop } = await start(t);
  const { key, preview } = await session.submit(refund("a"));
  shop.orders.a.total = 45;
  const clicks = await Promise.all([1, 2].map(() => session.confirm(key, { preview: preview.id })));
  for (const outcome of [...clicks, await session.confirm(key), await session.outcome(key)]) {
    assert.deepEqual([outcome.status, amountOf(outcome)], ["needs_confirmation", 45]);
  }
  assert.deepEqual(shop.refunds, []);

  await Promise.all([1, 2].map(() => session.confirm(key, { preview: clicks[0].preview.id })));
  assert.deepEqual(shop.refunds, [45]);
});

test("an edit is previewed without running, and cannot change what is read-only", async (t) => {
  const { visit, shop } = await start(t);
  const visitor = await visit(MEMBER);
  const { key } = await visitor.call("refund", { order: "a" });
  const post = async (route, args, more) =>
    (
      await visitor.request("POST", `/calls/${key}/${route}`, {
        arguments: JSON.stringify(args),
        ...more,
      })
    ).json();

  assert.equal(codeOf(await post("preview", { order: "b" })), "readOnly");
  assert.equal(codeOf(await post("confirm", { order: "b" })), "readOnly");
  const half = await post("preview", { order: "a", half: true });
  assert.equal(amountOf(half), 20);
  assert.equal(amountOf(await visitor.get(key)), 40);
  assert.equal(
    (await post("confirm", { order: "a", half: true }, { preview: half.preview.id })).status,
    "done",
  );
  assert.deepEqual(shop.refunds, [20]);
});

test("a large refund goes to staff after the visitor, and back if its preview changes", async (t) => {
  const { session, shop, endpoint } = await start(t);
  const { staff } = endpoint;
  const card = await session.submit(refund("large"));
  assert.equal(card.confirmBy, "visitor");
  assert.deepEqual(await staff.pending(), []);
  for (const _ of ["click", "click again"]) {
    assert.equal(
      (await session.confirm(card.key, { preview: card.preview.id })).confirmBy,
      "staff",
    );
  }

  const [waiting] = await staff.pending();
  assert.deepEqual(waiting.preview, card.preview);
  assert.equal(waiting.escalation[0].message, "A refund of 500 needs our agreement.");
  const approve = (preview) =>
    staff.approve(waiting.callId, { by: "staff", arguments: waiting.arguments, preview });
  assert.equal((await approve(undefined)).confirmBy, "staff");

  shop.orders.large.total = 450;
  const returned = await approve(card.preview.id);
  assert.deepEqual([returned.confirmBy, amountOf(returned)], ["visitor", 450]);
  await assert.rejects(approve(returned.preview.id), { code: "visitor_only" });
  await session.confirm(card.key, { preview: returned.preview.id });
  assert.deepEqual(shop.refunds, []);
  assert.equal((await approve(returned.preview.id)).status, "done");
  assert.deepEqual(shop.refunds, [450]);
});

test("a look-up that fails refuses a new call, and leaves a card waiting", async (t) => {
  const { session, shop, errors } = await start(t);
  const { key, preview } = await session.submit(refund("a"));
  for (const fail of [
    () => Promise.reject(new Error("down")),
    () => new Error("down"),
    () => Response.json({}),
  ]) {
    shop.before = fail;
    assert.equal(codeOf(await session.submit(refund("b"))), "lookup_failed");
    assert.equal(codeOf(await session.confirm(key, { preview: preview.id })), "lookup_failed");
  }
  assert.equal(errors.length, 6);
  shop.before = undefined;
  assert.equal((await session.confirm(key, { preview: preview.id })).status, "done");
});

test("an http look-up's 404 is no record, and its 403 or 500 a failure", async (t) => {
  const service = await startService(t);
  const shop = newShop();
  delete shop.handlers.get_order;
  shop.manifest.egress = { privateOrigins: [service.origin] };
  Object.assign(shop.manifest.tools[0], {
    run: { http: { method: "GET", url: `${service.origin}/orders/{id}` } },
  });
  const { session } = await start(t, { shop });
  for (const [status, code] of [
    [403, "lookup_failed"],
    [404, "rule"],
    [400, "lookup_failed"],
    [500, "lookup_failed"],
    [200, undefined],
  ]) {
    service.respond = (response) => response.writeHead(status).end(JSON.stringify(shop.orders.a));
    assert.equal(codeOf(await session.submit(refund("a"))), code, `status ${status}`);
  }
});

test("bad arguments, a spent limit, a replay and a flood of refusals look nothing up", async (t) => {
  const shop = newShop({ confirm: "none", limit: { perDay: 5 } });
  const { session, endpoint } = await start(t, { shop, limits: { idleLookupsPerMinute: 3 } });
  await session.submit(refund(7));
  assert.equal(shop.askers.length, 0);
  for (const key of ["1", "1", "2", "3", "4", "5", "6"]) {
    await session.submit({ ...refund("small"), key });
  }
  assert.deepEqual([shop.askers.length, shop.refunds.length], [5, 5]);

  const other = await endpoint.openSession({ ...MEMBER, user: { id: "u3" } });
  const flood = await Promise.all(
    Array.from({ length: 30 }, (_, n) => other.submit(refund(`x${n}`))),
  );
  assert.equal(shop.askers.length, 5 + 3);
  assert.equal(flood.filter((outcome) => codeOf(outcome) === "limit").length, 27);
});

test("a slow look-up delays no other visitor's call", async (t) => {
  const { session, shop, endpoint } = await start(t);
  const [asked, slow] = [latch(), latch()];
  shop.before = () => {
    shop.before = undefined;
    asked.resolve();
    return slow.promise;
  };
  const first = session.submit(refund("a"));
  await asked.promise;

  const other = await endpoint.openSession({ ...MEMBER, user: { id: "u2" } });
  const card = await other.submit(refund("theirs"));
  assert.equal((await other.confirm(card.key, { preview: card.preview.id })).status, "done");
  slow.resolve();
  assert.equal((await first).status, "needs_confirmation");
});

for (const engine of ENGINES) {
  test(`a daily total holds under 50 calls on two instances, on ${engine}`, async (t) => {
    const shop = newShop({ confirm: "none", limit: { perSession: 99, perMinute: 99, perDay: 99 } });
    const database = await newDatabase(engine);
    const instances = [await start(t, { shop, database }), await start(t, { shop, database })];
    const outcomes = await Promise.all(
      Array.from({ length: 50 }, (_, n) =>
        instances[n % 2].session.submit(refund("a", { note: `${n}` })),
      ),
    );
    assert.deepEqual(shop.refunds, [40, 40, 40, 40, 40]);
    assert.equal(outcomes.filter(({ confirmBy }) => confirmBy === "staff").length, 45);
  });
}

test("history counts an unknown write but not a failed one, nor another customer's", async (t) => {
  const shop = newShop({ confirm: "none" });
  shop.orders.a.total = shop.orders.b.total = shop.orders.theirs.total = 150;
  const { session, endpoint } = await start(t, { shop });
  await (await endpoint.openSession({ ...MEMBER, user: { id: "u2" } })).submit(refund("theirs"));
  assert.equal((await session.submit(refund("a", { note: "throw" }))).status, "unknown");
  assert.equal((await session.submit(refund("b"))).confirmBy, "staff");

  const [unknown] = await endpoint.staff.unknown();
  await endpoint.staff.settle(unknown.callId, { by: "staff", status: "failed" });
  assert.equal((await session.submit(refund("b", { note: "again" }))).status, "done");
});

test("a retention shorter than history stops the start", async () => {
  const { manifest, handlers } = newShop();
  const options = { manifest, handlers, database: await newDatabase(), retentionDays: 29 };
  await assert.rejects(createEndpoint(options), /history\.refund.*30 days.*29/);
});

test("no record reaches the page, the model or the database", async (t) => {
  const { visit, database, shop } = await start(t);
  const gate = await createGate(shop.manifest);
  const visitor = await visit(MEMBER);
  const card = await visitor.call("refund", { order: "a" });
  const answers = [visitor.manifest, card, await visitor.call("refund", { order: "theirs" })];
  for (const route of ["preview", "confirm"]) {
    const body = route === "confirm" ? { preview: card.preview.id } : {};
    answers.push(await (await visitor.request("POST", `/calls/${card.key}/${route}`, body)).json());
  }
  assert.equal(answers.at(-1).status, "done");
  assert.doesNotMatch(JSON.stringify(answers), /internal|lookup\(|history\./);
  assert.doesNotMatch(await dump(database), /internal/);
  assert.doesNotMatch(gate.tell(card).text, /EUR|Refund|"value"/);
});

test("a journal's reader needs personal access for a preview's values and an escalation's text", async (t) => {
  const { session, endpoint, shop } = await start(t);
  shop.orders.large.total = 765.43;
  const { key, preview } = await session.submit(refund("large"));
  await session.confirm(key, { preview: preview.id });
  const { journal } = endpoint;

  const [entry] = await journal.search();
  assert.deepEqual(entry.preview, {
    id: "[hidden]",
    lines: [{ label: "Refund", value: "[hidden]" }],
  });
  assert.deepEqual(entry.escalation, [{ code: "rule", path: "", message: "[hidden]", rule: 1 }]);
  for (const personal of [false, true]) {
    const found = await journal.search({ text: "765.43", personal });
    assert.equal(found.length, personal ? 2 : 0);
    for (const format of ["jsonl", "csv"]) {
      const lines = await Readable.from(journal.export({ format, personal })).toArray();
      assert.equal(lines.join().includes("765.43"), personal, format);
    }
  }
});
