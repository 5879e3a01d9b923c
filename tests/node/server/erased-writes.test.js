// Erasure and retention must not lose what a policy or a settlement depends on.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openJournal } from "callgate/server";
import { dump, query } from "../../support/databases.js";
import { startEndpoint } from "../../support/endpoint.js";
import { DAY, stopClock, testOnBoth } from "../../support/server.js";
import { approve, cardOf, turnsShop } from "../../support/turns.js";

const SECRET = { audience: "member", user: { id: "sam-4711", email: "sam@example.com" } };
const returning = (site, skus, caller = SECRET) =>
  cardOf(site, "return_items", { order_id: "order-4711", skus }, caller);

function shopOfOne() {
  const shop = turnsShop();
  shop.orders["order-4711"] = { ...shop.orders[1], customer: SECRET.user.id };
  return { shop, options: { manifest: shop.manifest, handlers: shop.handlers } };
}

async function assertNothingPersonal({ database, endpoint }) {
  assert.doesNotMatch(await dump(database), /-4711|sam@|49\.9\b/);
  assert.equal((await endpoint.journal.verify()).valid, true);
}

testOnBoth("an erased person's unknown refund stays, with nothing personal", async (start) => {
  const { shop, options } = shopOfOne();
  const site = await start(options);
  const { journal, staff } = site.endpoint;
  shop.before = () => Promise.reject(new Error("The line dropped."));
  await (await returning(site, ["A"])).confirm();
  shop.before = undefined;

  assert.equal((await journal.erase({ user: SECRET.user.id })).unsettled, 1);
  await assertNothingPersonal(site);
  const [unknown] = await staff.unknown({ personal: true });
  assert.deepEqual([unknown.tool, unknown.arguments], ["return_items", "{}"]);
  assert.equal((await (await returning(site, ["B"])).confirm()).confirmBy, "staff");

  await staff.settle(unknown.callId, { by: "staff", status: "failed" });
  assert.equal((await (await returning(site, ["A"])).confirm()).status, "done");
});

testOnBoth("a write that ends after its person's erasure brings nothing back", async (start) => {
  const { shop, options } = shopOfOne();
  const site = await start(options);
  const { reached, resume } = shop.pause();
  const running = (await returning(site, ["A"])).confirm();
  await reached;
  assert.equal((await site.endpoint.journal.erase({ user: SECRET.user.id })).unsettled, 1);
  resume();
  assert.equal((await running).status, "done");
  await assertNothingPersonal(site);
  assert.equal((await (await returning(site, ["B"])).confirm()).status, "done");
});

test("an erasure that is cut short leaves nothing once it is repeated", async (t) => {
  const site = await startEndpoint(t, { manifest: { tools: [{ builtin: "contact" }] } });
  const guest = await site.visit();
  await guest.run("contact", { name: "Jo Secretive", email: "jo@example.com" });
  guest.identity = { audience: "member", user: { id: "jo" } };
  await guest.request("GET", "/sessions/current");

  // The database fails at the first journal entry, as it would seem to after a kill there.
  const trigger = "before update on callgate_journal begin select raise(abort, 'killed'); end";
  await query(site.database, `create trigger cut ${trigger}`);
  await assert.rejects(site.endpoint.journal.erase({ user: "jo" }), /killed/);
  await query(site.database, "drop trigger cut");
  assert.ok((await site.endpoint.journal.erase({ user: "jo" })).entries > 0);
  assert.doesNotMatch(await dump(site.database), /Secretive/);
});

test("an erasure that is cut short at the counters still finds them the next time", async (t) => {
  const site = await startEndpoint(t, { manifest: { tools: [{ builtin: "contact" }] } });
  const visitor = await site.visit({ user: { id: "jo" } });
  await visitor.run("contact", { name: "Jo", email: "jo@example.com" });
  const counters = () => query(site.database, "select * from callgate_counters");
  assert.match(JSON.stringify(await counters()), /ses_/);

  const trigger = "before delete on callgate_counters begin select raise(abort, 'killed'); end";
  await query(site.database, `create trigger cut ${trigger}`);
  await assert.rejects(site.endpoint.journal.erase({ user: "jo" }), /killed/);
  await query(site.database, "drop trigger cut");
  await site.endpoint.journal.erase({ user: "jo" });
  assert.deepEqual(await counters(), []);
});

test("prune refuses to cut into the history that rules read", async (t) => {
  const { endpoint, database } = await startEndpoint(t, shopOfOne().options);
  const bare = await openJournal({ database });
  t.after(() => bare.close());
  for (const journal of [endpoint.journal, bare]) {
    await assert.rejects(journal.prune({ retentionDays: 7 }), /history\.return_items.*30 days/);
    assert.deepEqual(await journal.prune({ retentionDays: 30 }), { entries: 0, rows: 0 });
  }
});

test("retention keeps a write for as long as history has it, however late it started", async (t) => {
  const tick = stopClock(t);
  const shop = turnsShop([201, 30]);
  const site = await startEndpoint(t, { manifest: shop.manifest, handlers: shop.handlers });
  const ask = async (skus) =>
    (await cardOf(site, "return_items", { order_id: "1", skus })).confirm();
  await ask(["A"]);
  tick(6 * DAY);
  await approve(site, (await site.endpoint.staff.pending())[0]);
  tick(25 * DAY);
  await site.endpoint.journal.prune({ retentionDays: 30 });
  assert.equal((await ask(["B"])).confirmBy, "staff");
});
