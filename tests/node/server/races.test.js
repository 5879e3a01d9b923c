// Whatever the order of events, the shop ends as some one-at-a-time order of the calls leaves it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, newDatabase, startEndpoint, visit } from "../../support/endpoint.js";
import {
  handlersOf,
  misreported,
  RACE_LIMITS,
  race,
  raceManifest,
  Shop,
} from "../../support/races.js";
import { times } from "../../support/server.js";
import { soak } from "../../support/soak.js";

/** Two instances on PostgreSQL, which take requests in turn, or one on SQLite. */
async function raceOn(t, engine, { seed, hold }) {
  const shop = new Shop();
  const options = {
    database: await newDatabase(engine),
    manifest: raceManifest({ hold }),
    handlers: handlersOf((...call) => shop.handle(...call)),
    limits: RACE_LIMITS,
  };
  const sites = await times(engine === "postgres" ? 2 : 1, () => startEndpoint(t, options));
  let sent = 0;
  const send = (...request) => sites[sent++ % sites.length].send(...request);
  const visitors = await times(12, (id) => visit(send, { user: { id: `u${id}` } }));
  const { staff, journal } = sites[0].endpoint;
  await race({ shop, visitors, staff, seed, writes: 80, tolerate: assert.ifError });
  return { shop, journal };
}

for (const [engine, seed, declare] of [
  ["sqlite", 1, test],
  ["postgres", 2, soak],
]) {
  declare(`racing writes never pass the policy together (${engine})`, async (t) => {
    const { shop, journal } = await raceOn(t, engine, { seed });
    assert.deepEqual(shop.wrongs, []);
    assert.ok(shop.effects.size > 40);
    await eventually(async () => (await misreported(journal, shop)).length === 0);
  });
}

test("the same race goes wrong with holds turned off", async (t) => {
  // Timing decides which calls meet, so one race may miss a kind of wrong.
  let unseen = ["not due", "booked twice"];
  for (let seed = 1; seed <= 20 && unseen.length > 0; seed++) {
    const { shop } = await raceOn(t, "sqlite", { seed, hold: false });
    unseen = unseen.filter((kind) => !shop.wrongs.some((wrong) => wrong.includes(kind)));
  }
  assert.deepEqual(unseen, []);
});
