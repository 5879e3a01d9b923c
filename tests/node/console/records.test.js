// Previews, rules and look-ups, as staff see them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createConsole } from "callgate/console";
import { inFrench, textOf } from "../../support/console.js";
import { dump } from "../../support/databases.js";
import { startEndpoint } from "../../support/endpoint.js";
import { objectOf } from "../../support/server.js";
import { declared } from "../../support/services.js";
import { clerk, PASSWORD } from "../../support/workshop.js";

const inputSchema = objectOf({ id: { type: "string" } });

/** A shop where a refund of over 200 needs staff. The test may change `order`. */
async function startShop(t, confirm) {
  const order = { total: 1250.5, item: "Tandem", status: "delivered", margin: "sesame" };
  const refunds = [];
  const refund = declared("refund", {
    inputSchema,
    confirm,
    let: { order: "lookup('get_order', {'id': args.id})", total: "order.total" },
    rules: [
      {
        require: "order.status == 'delivered'",
        message: { en: "It was not delivered.", fr: "Elle n’a pas été livrée." },
      },
      { require: "total <= 200", message: "{total} is over 200.", otherwise: "staff" },
    ],
    preview: [
      { label: "Item", value: "order.item" },
      { label: { en: "Refund", fr: "Remboursement" }, value: "total", currency: "EUR" },
    ],
  });
  const shop = await startEndpoint(t, {
    manifest: {
      tools: [declared("get_order", { inputSchema, effect: "read", audiences: [] }), refund],
    },
    handlers: {
      get_order: () => (order.isDown ? Promise.reject(new Error("Down.")) : { ...order }),
      refund: (_, { values }) => refunds.push(values.total),
    },
  });
  const person = clerk(createConsole({ endpoint: shop.endpoint, password: PASSWORD }));
  await person.signIn();
  const session = await shop.endpoint.openSession();
  const ask = () => session.submit({ name: "refund", arguments: { id: "A-1" } });
  return { ...shop, order, refunds, person, session, ask };
}

const APPROVE = { decision: "approve" };

test("staff approve the preview that they saw, and are shown one that has changed", async (t) => {
  const { person, ask, order, refunds, entries, database } = await startShop(t, "none");
  await ask();
  assert.match(
    textOf(await person.read("/approvals")),
    /Item Tandem Refund €1,250\.50 .*1250\.5 is over 200/,
  );
  assert.match(textOf(await inFrench(person, "/approvals")), /Remboursement 1 250,50 €/);

  order.isDown = true;
  assert.equal(await person.submit("/approvals", APPROVE), "unchecked");
  Object.assign(order, { isDown: false, total: 1400 });
  assert.equal(await person.submit("/approvals", APPROVE), "previewChanged");
  assert.deepEqual(refunds, []);
  const [{ callId }] = await entries({ tool: "refund" });
  assert.match(textOf(await person.read(`/approvals?changed=${callId}`)), /Changed .*€1,400\.00/);
  assert.equal(await person.submit("/approvals", APPROVE), "approved");
  assert.deepEqual(refunds, [1400]);

  const [{ seq }] = await entries({ tool: "refund", status: "running" });
  const entry = async () => textOf(await person.read(`/journal/entry?seq=${seq}`));
  assert.match(await entry(), /agreed to Item Hidden Refund Hidden Look-ups get_order/);
  assert.doesNotMatch(
    await (await person.post("/journal/export", { format: "csv" })).text(),
    /Tandem/,
  );
  await person.post("/personal", { show: "yes" });
  assert.match(await entry(), /agreed to Item Tandem Refund €1,400\.00/);
  assert.doesNotMatch(await dump(database), /sesame/);
});

test("a preview that changes after the visitor agreed goes back to them", async (t) => {
  const { person, ask, session, order, refunds, entries } = await startShop(t, "visitor");
  const { key, preview } = await ask();
  await session.confirm(key, { preview: preview.id });
  const { callId, seq, preview: agreed } = (await entries({ tool: "refund" })).at(-1);
  assert.deepEqual(agreed, preview);
  assert.match(
    textOf(await person.read(`/journal/entry?seq=${seq}`)),
    /needs staff .*Rule 2 total/,
  );

  order.total = 900;
  assert.equal(await person.submit("/approvals", APPROVE), "askedAgain");
  const late = await person.post("/approvals", { ...APPROVE, callId });
  assert.match(late.headers.get("location"), /askedAgain/);
  assert.deepEqual(refunds, []);
});

test("an entry that went to staff shows its rule, with its amount masked", async (t) => {
  const { person, ask, entries } = await startShop(t, "none");
  await ask();
  const [{ seq }] = await entries({ status: "needs_confirmation" });
  const page = textOf(await inFrench(person, `/journal/entry?seq=${seq}`));
  assert.match(page, /Masqué Règle 2 total &#60;= 200/);
  assert.doesNotMatch(page, /1250\.5|1.250,5/);
});

test("a refusal shows the rule that decided, in the reader's language", async (t) => {
  const { person, ask, order, entries } = await startShop(t, "none");
  order.status = "shipped";
  await ask();
  const [{ seq }] = await entries({ status: "denied" });
  const page = textOf(await inFrench(person, `/journal/entry?seq=${seq}`));
  assert.match(page, /Elle n’a pas été livrée\. Règle 1 order\.status == .*consultées get_order/);
  assert.match(await person.read("/journal?text=livrée"), /It was not delivered/);
});
