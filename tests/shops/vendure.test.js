// The Vendure example against the real server.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { confirm, run, startExample } from "../node/examples/support.js";
import { codes, statuses } from "../support/server.js";
import { startVendure } from "./vendure.js";

const vendure = await startVendure();
after(() => vendure.close());

async function start(t, email) {
  const { apiKey, revoke } = await vendure.newKey();
  const site = await startExample(t, "vendure", {
    VENDURE_URL: vendure.origin,
    VENDURE_KEY: apiKey,
  });
  return { ...site, revoke, visitor: await site.guest(email) };
}

test("a guest lists and tracks their orders, and another sees nothing of them", async (t) => {
  const order = await vendure.order("Tracks@Example.com");
  await vendure.fulfil(order, "Shipped");
  const { visitor, guest, errors } = await start(t, "tracks@example.com");

  const listed = await visitor.call("list_orders");
  assert.deepEqual(listed.result, [
    { code: order.code, state: "Shipped", currencyCode: "EUR", totalWithTax: 16478 },
  ]);
  const tracked = await visitor.call("track_order", { order: order.code });
  assert.match(JSON.stringify(tracked.view), /Expédiée.*2 × Bowl.*39\.98.*6A1.*164\.78/);
  assert.doesNotMatch(JSON.stringify([listed, tracked]), /margin/);
  assert.equal((await visitor.call("cancel_order", { order: order.code })).status, "denied");

  const other = await guest("racks@example.com");
  assert.deepEqual((await other.call("list_orders")).result, []);
  for (const name of ["track_order", "cancel_order"]) {
    const [foreign, missing] = [order.code, "NONE"].map((code) =>
      other.call(name, { order: code }),
    );
    assert.deepEqual((await foreign).problems, (await missing).problems);
  }
  assert.deepEqual(errors, []);
});

test("two sessions that cancel one order at once get one refund", async (t) => {
  const order = await vendure.order("cancels@example.com");
  const { visitor, guest, errors } = await start(t, "cancels@example.com");
  const visitors = [visitor, await guest("cancels@example.com")];
  const cards = await Promise.all(
    visitors.map((one) => one.call("cancel_order", { order: order.code })),
  );
  assert.equal(cards[0].preview.lines.at(-1).value, 164.78);

  const outcomes = await Promise.all(visitors.map((one, index) => confirm(one, cards[index])));
  // One person's identical requests are one call.
  assert.deepEqual(statuses(outcomes), ["done", "done"]);
  assert.equal((await visitor.call("cancel_order", { order: order.code })).status, "denied");
  assert.deepEqual(await vendure.recordOf(order), ["Cancelled", 16478]);
  assert.deepEqual(errors, []);
});

test("a line is refunded once, and a large return waits for staff", async (t) => {
  const order = await vendure.order("returns@example.com", 2);
  await vendure.fulfil(order, "Delivered");
  const { visitor, endpoint, errors } = await start(t, "returns@example.com");
  const [bowls, dishes] = order.lines.map(({ id }) => id);
  const giveBack = (...items) => run(visitor, "return_items", { order: order.code, items });

  assert.equal((await giveBack(bowls)).status, "done");
  assert.equal((await giveBack(dishes, bowls)).status, "denied");
  assert.equal((await giveBack(dishes)).confirmBy, "staff");
  assert.deepEqual(await vendure.recordOf(order), ["Delivered", 3998]);

  const [{ callId, arguments: args, preview }] = await endpoint.staff.pending();
  await endpoint.staff.approve(callId, { by: "Desk", arguments: args, preview: preview.id });
  assert.deepEqual(await vendure.recordOf(order), ["Delivered", 3998, 23980]);
  assert.deepEqual(errors, []);
});

test("two returns that share a line, confirmed at once, pay it once", async (t) => {
  const order = await vendure.order("races@example.com");
  await vendure.fulfil(order, "Delivered");
  const { visitor } = await start(t, "races@example.com");
  const [bowls, dishes] = order.lines.map(({ id }) => id);
  const cards = [];
  for (const items of [[bowls], [bowls, dishes]]) {
    cards.push(await visitor.call("return_items", { order: order.code, items }));
  }
  const outcomes = await Promise.all(cards.map((card) => confirm(visitor, card)));
  assert.deepEqual(statuses(outcomes).sort(), ["denied", "done"]);
  assert.equal((await vendure.recordOf(order)).length, 2);
});

test("a revoked key reaches the owner as a fault, and cancels nothing", async (t) => {
  const order = await vendure.order("revoked@example.com");
  const { visitor, revoke, errors } = await start(t, "revoked@example.com");
  const card = await visitor.call("cancel_order", { order: order.code });
  await revoke();

  assert.deepEqual(codes(await confirm(visitor, card)), ["lookup_failed"]);
  assert.equal((await visitor.call("list_orders")).status, "failed");
  assert.equal(errors.length, 2);
  assert.match(errors[0].error.message, /not currently authorized/);
  assert.deepEqual(await vendure.recordOf(order), ["PaymentSettled"]);
});
