// Look-ups and previews in a chat, for tools that run in the page and for a call that staff send back.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "callgate";
import {
  call,
  collect,
  newStorage,
  nextOutcome,
  startSite,
  statusesOf,
} from "../../support/client.js";
import { eventually } from "../../support/endpoint.js";
import { MEMBER, newShop } from "../../support/records.js";

const amountOf = (preview) => preview.lines[0].value;
const refund = (order, more) => call("refund", { order, ...more });

/** `written` has all that was ever stored. */
function watchedStorage() {
  const storage = newStorage();
  const written = [];
  const { setItem } = storage;
  storage.setItem = (key, value) => written.push(value) && setItem(key, value);
  return { storage, written };
}

/** A chat whose model asks for `calls` of the shop's tools, which run in the page. */
async function pageShop(t, calls, { policy, identity = MEMBER, ...options } = {}) {
  const rules = [{ require: "record != null", message: "There is no such order." }];
  const shop = newShop({ rules, ...policy });
  const tools = shop.manifest.tools.map((tool) => ({ ...tool, run: "page" }));
  const site = await startSite(t, { tools, replies: [{ calls }] });
  site.identity = identity;
  const client = await site.connect({ handlers: shop.handlers, user: MEMBER.user, ...options });
  return { shop, site, chat: () => collect(client.chat("Refund it.")) };
}

test("a page tool's card shows its records, and neither storage nor the model gets them", async (t) => {
  const { storage, written } = watchedStorage();
  const shown = [];
  const confirm = ({ preview }) => shown.push(amountOf(preview)) > 0;
  // A guest's conversation is stored in clear, so a record in it would show.
  const guest = { policy: { audiences: undefined }, identity: {}, confirm, storage };
  const { shop, site, chat } = await pageShop(t, [refund("a"), refund("x")], guest);

  const events = await chat();
  assert.deepEqual(statusesOf(events), ["needs_confirmation", "done", "denied"]);
  assert.deepEqual([shown, shop.refunds], [[40], [40]]);
  assert.match(JSON.stringify(site.model.results()[1]), /There is no such order/);
  assert.match(written.join(), /Refund it/);
  assert.doesNotMatch(JSON.stringify([events, written]), /internal/);
  assert.doesNotMatch(JSON.stringify(site.model.requests), /internal|\bEUR\b/);
});

test("a price that changes under a page tool's card is asked again", async (t) => {
  const seen = [];
  function confirm({ preview, changed }) {
    seen.push([amountOf(preview), changed && amountOf(changed), shop.refunds.length]);
    shop.orders.a.total = 45;
    return true;
  }
  const { shop, chat } = await pageShop(t, [refund("a")], { confirm });
  await chat();
  assert.deepEqual(seen, [
    [40, undefined, 0],
    [45, 40, 0],
  ]);
  assert.deepEqual(shop.refunds, [45]);
});

test("a page tool's preview follows an edit, which cannot change what is read-only", async (t) => {
  const seen = [];
  async function confirm({ check }) {
    const edited = { order: "a", half: true };
    const { preview } = await check(edited);
    seen.push(amountOf(preview), (await check({ order: "b" })).problems[0].code);
    return { arguments: edited, preview: preview.id };
  }
  const { shop, chat } = await pageShop(t, [refund("a")], { confirm });
  await chat();
  assert.deepEqual([seen, shop.refunds], [[20, "readOnly"], [20]]);
});

test("a page's look-up that fails at confirmation keeps the card", async (t) => {
  t.mock.method(console, "error", () => {});
  const seen = [];
  function confirm({ problems }) {
    seen.push(problems[0]?.code);
    shop.before = seen.length < 3 ? () => Promise.reject(new Error("down")) : undefined;
    return true;
  }
  const { shop, chat } = await pageShop(t, [refund("a")], { confirm });
  await chat();
  assert.deepEqual(seen, [undefined, "lookup_failed", "lookup_failed"]);
  assert.deepEqual(shop.refunds, [40]);
});

test("a write that looks records up runs once when a turn has it twice", async (t) => {
  const policy = { confirm: "none" };
  const { shop, chat } = await pageShop(t, [refund("a"), refund("a")], { policy });
  assert.deepEqual(statusesOf(await chat()).sort(), ["denied", "done"]);
  assert.deepEqual(shop.refunds, [40]);
});

test("a preview that reads the time stays the one that was shown", async (t) => {
  let cards = 0;
  const policy = { preview: [{ label: "Asked", value: "now" }] };
  const confirm = () => new Promise((resolve) => setTimeout(resolve, 5, ++cards > 0));
  const { shop, chat } = await pageShop(t, [refund("a")], { policy, confirm });
  await chat();
  assert.deepEqual([cards, shop.refunds], [1, [40]]);
});

test("a refund that changes while staff hold it goes back to the visitor", async (t) => {
  const { manifest, handlers, orders, refunds } = newShop();
  const replies = [{ calls: [refund("large")] }];
  const site = await startSite(t, { tools: manifest.tools, handlers, replies });
  site.identity = MEMBER;
  const seen = [];
  const confirm = ({ preview, changed }) =>
    seen.push([amountOf(preview), changed && amountOf(changed)]) > 0;
  const client = await site.connect({ confirm });
  await collect(client.chat("Refund it."));

  const { staff } = site.endpoint;
  async function approve() {
    const waiting = await eventually(async () => (await staff.pending())[0]);
    const { callId, arguments: text, preview } = waiting;
    return staff.approve(callId, { by: "clerk", arguments: text, preview: preview.id });
  }
  orders.large.total = 450;
  const ended = nextOutcome(client);
  assert.equal((await approve()).confirmBy, "visitor");
  await approve();
  assert.equal((await ended).status, "done");
  assert.deepEqual(seen, [
    [500, undefined],
    [450, 500],
  ]);
  assert.deepEqual(refunds, [450]);
});

test("a guest sees a record only after typing its email, which is neither stored nor told", async (t) => {
  const { manifest } = newShop({
    audiences: undefined,
    askVisitor: ["note"],
    rules: [{ require: "record != null && record.email == args.note", message: "No such order." }],
    preview: [{ label: "Refund", value: "string(amount) + ' to ' + args.note" }],
  });
  const handlers = { get_order: () => ({ email: "ann@example.com", total: 65.43 }), refund() {} };
  const site = await startSite(t, { ...manifest, handlers, replies: [{ calls: [refund("a")] }] });
  const { storage, written } = watchedStorage();
  const typed = ["bob@example.com", "ann@example.com", "ann@example.com"];
  const seen = [];
  function confirm({ preview }) {
    seen.push(preview.lines[0]?.value);
    return { arguments: { order: "a", note: typed.shift() } };
  }
  const events = await collect((await site.connect({ confirm, storage })).chat("Refund it."));
  assert.equal(statusesOf(events).at(-1), "done");
  assert.deepEqual(seen, [undefined, undefined, "65.43 to ann@example.com"]);
  const kept = [written, site.model.requests, await site.endpoint.journal.search()];
  assert.doesNotMatch(JSON.stringify(kept), /@example|65\.43 /);
});

test("a rule on history is refused where there is no server to keep it", async () => {
  const rules = [{ require: "size(history.refund) < 3", message: "That is enough." }];
  const { manifest, handlers } = newShop({ rules, audiences: undefined });
  await assert.rejects(createClient({ manifest, handlers }), /endpoint.*"refund" reads history/);
});

test("two page writes on one record take turns", async (t) => {
  const shop = newShop({
    confirm: "none",
    rules: [{ require: "record.total > 0", message: "It has been refunded." }],
  });
  const handlers = {
    get_order: () => ({ ...shop.orders.a }),
    async refund(_, { values }) {
      await sleep(10);
      shop.orders.a.total -= values.amount;
    },
  };
  const client = await createClient({ manifest: shop.manifest, handlers, ...MEMBER });
  t.after(() => client.close());
  const run = (note) => client.run({ name: "refund", arguments: { order: "a", note } });
  const outcomes = await Promise.all([run("first"), run("second")]);
  assert.deepEqual(
    outcomes.map(({ status }) => status),
    ["done", "denied"],
  );
  assert.equal(shop.orders.a.total, 0);
});
