// Signing in, signing out, and answers of staff that come after a session.
import assert from "node:assert/strict";
import { visit } from "../../support/endpoint.js";
import { DAY, order, stopClock, testOnBoth } from "../../support/server.js";

const ANN = { user: { id: "ann" } };

const describe = async (visitor) => (await visitor.request("GET", "/sessions/current")).json();

async function approveAll({ staff }) {
  for (const { callId, arguments: text } of await staff.pending()) {
    await staff.approve(callId, { by: "clerk", arguments: text });
  }
}

/** Opens a session from the browser that had `previous`. */
function visitAfter(shop, previous, caller) {
  const authorization = `Bearer ${previous.token}`;
  const send = (path, init) =>
    shop.send(path, { ...init, headers: { authorization, ...init.headers } });
  return visit(send, caller);
}

testOnBoth(
  "a visitor who signs in keeps the session, and erasure reaches all of it",
  async (start, t) => {
    const tick = stopClock(t);
    const options = { tools: [order()], manifest: { tools: [{ builtin: "contact" }] } };
    const shop = await start(options);
    const visitor = await shop.visit();
    const contact = await visitor.run("contact", { name: "Ann", email: "ann@example.com" });
    assert.equal(contact.status, "done");
    const card = await visitor.call("order", { count: 1 });
    await (await shop.visit()).run("order", { count: 2 });

    visitor.identity = ANN;
    assert.equal((await visitor.call("order", { count: 1 })).key, card.key);
    assert.equal((await visitor.confirm(card.key)).status, "done");
    visitor.identity = {};
    await assert.rejects(visitor.get(card.key), { status: 401 });

    // A start deletes the sessions that have ended.
    await shop.endpoint.close();
    tick(3 * DAY);
    const later = await start({ ...options, database: shop.database });
    await later.visit();
    await later.endpoint.journal.erase({ user: "ann" });
    const kept = (await later.entries()).flatMap((entry) => entry.arguments ?? []);
    assert.deepEqual([...new Set(kept)], ['{"count":2}']);
    assert.equal((await later.endpoint.journal.verify()).valid, true);
  },
);

testOnBoth("only a signed-in session has a secret, which ends with it", async (start) => {
  const shop = await start({ tools: [order()] });
  assert.equal((await shop.visit()).secret, undefined);
  const ann = await shop.visit(ANN);
  assert.match(ann.secret, /^[0-9a-f]{64}$/);
  assert.equal((await describe(ann)).secret, ann.secret);
  assert.notEqual((await shop.visit(ANN)).secret, ann.secret);
  for (ann.identity of [{}, ANN]) {
    assert.equal((await describe(ann)).code, "session_ended");
  }
});

testOnBoth(
  "a request for staff outlasts a sign-out, and only its member hears, once",
  async (start) => {
    const ordering = order({ confirm: "staff" });
    const shop = await start({ tools: [ordering] });
    const ann = await shop.visit(ANN);
    await ann.call("order", { count: 1 });
    ann.identity = {};
    await describe(ann);
    await approveAll(shop.endpoint);
    assert.equal(ordering.runs[0].user.id, "ann");

    assert.equal((await visitAfter(shop, ann, { user: { id: "bob" } })).inherited, undefined);
    const next = await visitAfter(shop, ann);
    assert.equal(next.inherited, undefined);
    next.identity = ANN;
    const [{ key, tool }] = (await describe(next)).inherited;
    assert.deepEqual([tool, (await next.get(key)).status], ["order", "done"]);
    assert.equal((await shop.visit(ANN)).inherited, undefined);
  },
);

testOnBoth("an anonymous request for staff passes from session to session", async (start, t) => {
  const tick = stopClock(t);
  const shop = await start({ tools: [order({ confirm: "staff" })] });
  let visitor = await shop.visit();
  await visitor.call("order", { count: 1 });
  for (let day = 0; day < 3; day++) {
    tick(DAY);
    visitor = await visitAfter(shop, visitor);
  }
  assert.equal((await shop.visit()).inherited, undefined);
  await approveAll(shop.endpoint);
  assert.equal((await visitor.get(visitor.inherited[0].key)).status, "done");
});
