import assert from "node:assert/strict";
import { test } from "node:test";
import { corpusRows, needsCorpora } from "../../support/corpora.js";
import { codes, statuses } from "../../support/server.js";
import { confirm, run, startExample } from "./support.js";
import { AUTHORIZATION, KEY, startWooCommerce } from "./woocommerce.js";

async function start(t, key = KEY) {
  const shop = await startWooCommerce(t);
  shop.orders[1].date_completed_gmt = new Date().toISOString().slice(0, 19);
  const site = await startExample(t, "woocommerce", { WOOCOMMERCE_URL: shop.origin, ...key });
  return { ...site, shop, visitor: await site.guest("guest@example.com") };
}

test("the stand-in gives WooCommerce's recorded answers", needsCorpora, async (t) => {
  const shop = await startWooCommerce(t);
  shop.hasGateway = false;
  const read = (text) =>
    JSON.parse(text, (key, value) => (/^(_links|date_modified)/.test(key) ? undefined : value));
  for (const { title, request, status, body } of corpusRows("woocommerce.jsonl")) {
    const response = await fetch(shop.origin + request.path, {
      method: request.method,
      headers: { authorization: status === 401 ? "Basic eDp5" : AUTHORIZATION },
      body: JSON.stringify(request.body),
    });
    const answer = [response.status, read(await response.text())];
    assert.deepEqual(answer, [status, read(JSON.stringify(body))], title);
  }
});

test("a guest sees their own orders and tracking, and no note", needsCorpora, async (t) => {
  const { visitor, guest, errors, shop } = await start(t);
  shop.orders[1].currency = "USD";
  const listed = await visitor.call("list_orders");
  assert.deepEqual(
    listed.view.lines[0].value.map(({ amount }) => amount),
    [164.78, undefined],
  );
  assert.deepEqual(
    listed.result.map(({ id }) => id),
    [39, 38],
  );
  const tracked = await visitor.call("track_order", { order: 38 });
  assert.match(JSON.stringify(tracked.view), /2 × Bol en grès.*carrier\.example/);
  assert.doesNotMatch(JSON.stringify([listed, tracked]), /margin|wc_order_|ch_sample/);

  // The shop's search finds this address inside the other.
  const other = await guest("est@example.com");
  assert.deepEqual((await other.call("list_orders")).result, []);
  const [foreign, missing] = [38, 99].map((order) => other.call("track_order", { order }));
  assert.deepEqual((await foreign).problems, (await missing).problems);
  assert.deepEqual(errors, []);
});

test("a cancellation moves the money that its card shows, once", needsCorpora, async (t) => {
  const { visitor, guest, shop } = await start(t);
  const visitors = [visitor, await guest("guest@example.com")];
  const cards = await Promise.all(
    visitors.map((one) => one.call("cancel_paid_order", { order: 39 })),
  );
  assert.equal(cards[0].preview.lines.at(-1).value, 164.78);

  const outcomes = await Promise.all(visitors.map((one, index) => confirm(one, cards[index])));
  // One person's identical requests are one call.
  assert.deepEqual(statuses(outcomes), ["done", "done"]);
  assert.equal((await visitor.call("cancel_paid_order", { order: 39 })).status, "denied");
  assert.deepEqual([shop.paid, shop.orders[0].status], [["164.78"], "refunded"]);
});

test("two returns that share a line, confirmed at once, pay it once", needsCorpora, async (t) => {
  const { visitor, shop } = await start(t);
  const cards = [];
  for (const items of [[60], [61, 60]]) {
    cards.push(await visitor.call("return_items", { order: 38, items }));
  }
  const outcomes = await Promise.all(cards.map((card) => confirm(visitor, card)));
  assert.deepEqual(statuses(outcomes).sort(), ["denied", "done"]);
  assert.equal(shop.paid.length, 1);
});

test("an unpaid order is cancelled with no refund", needsCorpora, async (t) => {
  const { visitor, shop } = await start(t);
  Object.assign(shop.orders[0], { status: "on-hold", date_paid_gmt: null });
  assert.equal((await run(visitor, "cancel_unpaid_order", { order: 39 })).status, "done");
  assert.deepEqual([shop.paid, shop.orders[0].status], [[], "cancelled"]);
});

test("a line is refunded once with its tax, and a refusal has failed", needsCorpora, async (t) => {
  const { visitor, shop, errors } = await start(t);
  Object.assign(shop.orders[1].line_items[0], {
    total_tax: "4.00",
    taxes: [{ id: 1, total: "4" }],
  });
  const giveBack = (...items) => run(visitor, "return_items", { order: 38, items });

  shop.hasGateway = false;
  assert.equal((await giveBack(60)).status, "failed");
  assert.match(errors[0].error.message, /answered 500/);
  shop.hasGateway = true;
  assert.equal((await giveBack(60)).status, "done");
  assert.equal((await giveBack(61, 60)).status, "denied");
  assert.equal((await giveBack(61)).status, "done");
  assert.deepEqual(shop.paid, ["43.98", "119.90"]);
});

test("a wrong key is the owner's fault, not a missing order", needsCorpora, async (t) => {
  const { visitor, errors } = await start(t, { ...KEY, WOOCOMMERCE_SECRET: "revoked" });
  assert.deepEqual(codes(await visitor.call("track_order", { order: 38 })), ["lookup_failed"]);
  assert.match(errors[0].error.message, /answered 401/);
});
