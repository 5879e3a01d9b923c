import assert from "node:assert/strict";
import { test } from "node:test";
import { reply, startService } from "../../support/services.js";
import { run, startExample } from "./support.js";

test("a Stripe refund is a form in cents, and is paid once though the charge lags", async (t) => {
  const charge = { id: "ch_1", currency: "eur", amount_captured: 4990, amount_refunded: 1000 };
  const session = {
    customer_details: { email: "Guest@example.com" },
    payment_intent: {
      latest_charge: { ...charge, created: Math.floor(Date.now() / 1000), disputed: false },
    },
  };
  let status = "failed";
  const stripe = await startService(t, (response, { method }) =>
    reply(200, method === "GET" ? session : { status, amount: 3990 })(response),
  );
  const { guest } = await startExample(t, "stripe", {
    STRIPE_URL: stripe.origin,
    STRIPE_KEY: "rk_key",
  });
  const refund = async (visitor) => (await run(visitor, "refund_order", { order: "cs_1" })).status;
  const visitor = await guest("guest@example.com");

  assert.equal(await refund(await guest("other@example.com")), "denied");
  assert.equal(await refund(visitor), "failed");
  status = "succeeded";
  assert.equal(await refund(visitor), "done");
  assert.equal(await refund(await guest("guest@example.com")), "denied");
  session.payment_intent = null;
  const unpaid = await visitor.call("refund_order", { order: "cs_1" });
  assert.match(unpaid.problems[0].message, /no such order/);
  assert.deepEqual(
    stripe.requests.filter(({ method }) => method === "POST").map(({ body }) => body),
    Array(2).fill("charge=ch_1&amount=3990&reason=requested_by_customer&metadata[by]=chat"),
  );
});
