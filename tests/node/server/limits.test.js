import assert from "node:assert/strict";
import { test } from "node:test";
import { networkOf } from "../../../js/server/sessions/caller.ts";
import { dump } from "../../support/databases.js";
import { eventually, startEndpoint } from "../../support/endpoint.js";
import {
  codes,
  countOf,
  DAY,
  order,
  read,
  stopClock,
  testOnBoth,
  times,
} from "../../support/server.js";

testOnBoth("a tool's limit holds under a burst on two instances", async (start) => {
  const lookUp = read({ limit: { perSession: 7 } });
  const first = await start({ tools: [lookUp] });
  const second = await start({ tools: [lookUp], database: first.database });
  const visitor = await first.visit();

  const outcomes = await times(40, (index) => {
    visitor.send = [first, second][index % 2].send;
    return visitor.call("look_up");
  });
  assert.deepEqual([countOf(outcomes, "done"), lookUp.runs.length], [7, 7]);
  assert.deepEqual(codes(outcomes.find((outcome) => outcome.status === "denied")), ["limit"]);
  assert.equal((await (await first.visit()).call("look_up")).status, "done");
  assert.equal((await second.endpoint.journal.verify()).entries, 7 * 2 + 33 + 2);
});

testOnBoth("perMinute and perDay count per user, else per network", async (start, t) => {
  const tick = stopClock(t);
  const shop = await start({ tools: [read({ limit: { perMinute: 1, perDay: 2 } })] });
  const allowed = async (caller) =>
    (await (await shop.visit(caller)).call("look_up")).status === "done";

  const cases = [
    [{ address: "192.0.2.1" }, true],
    [{ address: "::ffff:192.0.2.1" }, false],
    [{ address: "192.0.2.2" }, true],
    [{ address: "192.0.2.1", user: { id: 1 } }, true],
    [{ address: "192.0.2.9", user: { id: "1" } }, false],
    [{ address: "2001:db8:0:1::1" }, true],
    [{ address: "2001:db8:0:1:ffff::2" }, false],
    [{ address: "2001:db8:0:2::1" }, true],
    [{}, true],
    [{}, false],
  ];
  for (const [caller, expected] of cases) {
    assert.equal(await allowed(caller), expected, JSON.stringify(caller));
  }
  for (const [elapsed, expected] of [
    [60_000, true],
    [60_000, false],
    [DAY, true],
  ]) {
    tick(elapsed);
    assert.equal(await allowed({}), expected);
  }
  assert.doesNotMatch(await dump(shop.database), /192\.0\.2|2001:/);
});

test("every spelling of an address gives its one network", () => {
  const spellings = {
    "192.0.2.1": ["192.0.2.1", "192.0.2.1:443", "::ffff:c000:201", "[::FFFF:192.0.2.1]:80"],
    "8193:3512:0:0": ["2001:db8::", "2001:0DB8:0:0:1:2:3:4", "[2001:db8::1]", "2001:db8::1%eth0"],
    "": [undefined, "", "unknown", "192.0.2", "::1::"],
  };
  for (const [network, addresses] of Object.entries(spellings)) {
    assert.deepEqual(addresses.map(networkOf), Array(addresses.length).fill(network));
  }
});

testOnBoth("opening sessions is rate-limited, with Retry-After", async (start, t) => {
  const tick = stopClock(t);
  const { send } = await start({ tools: [read()], limits: { sessionsPerMinute: 3 } });
  const open = (address) => send("/sessions", { method: "POST" }, address);

  assert.equal(countOf(await times(10, () => open("192.0.2.1")), 200), 3);
  tick(20_000);
  const refused = await open("192.0.2.1");
  assert.deepEqual([refused.status, refused.headers.get("retry-after")], [429, "40"]);
  assert.equal((await open("192.0.2.2")).status, 200);
  tick(40_000);
  assert.equal((await open("192.0.2.1")).status, 200);
});

test("a forwarded address is believed only as far as trustProxy says", async (t) => {
  async function admitted(trustProxy, ...chains) {
    const options = { tools: [read()], limits: { sessionsPerMinute: 1 }, trustProxy };
    const { send } = await startEndpoint(t, options);
    const open = (chain) => ({ method: "POST", headers: { "x-forwarded-for": chain } });
    return countOf(await times(2, (index) => send("/sessions", open(chains[index]), "::1")), 200);
  }
  assert.equal(await admitted(0, "192.0.2.1", "192.0.2.2"), 1);
  assert.equal(await admitted(1, "192.0.2.1", "192.0.2.2"), 2);
  assert.equal(await admitted(1, "192.0.2.7, 192.0.2.1", "192.0.2.8, 192.0.2.1"), 1);
  assert.equal(await admitted(2, "192.0.2.7, 192.0.2.1", "192.0.2.8, 192.0.2.1"), 2);
});

testOnBoth("a refusal stores a prefix, and past the quota only a count", async (start, t) => {
  const tick = stopClock(t);
  const options = { tools: [order()], limits: { refusalsPerHour: 3, siteRefusalsPerDay: 4 } };
  const shop = await start(options);
  const visitor = await shop.visit({ address: "192.0.2.1" });

  const outcomes = await times(10, () => visitor.call("order", { count: "😀".repeat(20_000) }));
  assert.equal(countOf(outcomes, "denied"), 10);
  const entries = await shop.entries();
  assert.equal(entries.length, 3);
  assert.equal(entries[0].arguments, `{"count":"${"😀".repeat(509)}`);
  assert.equal(entries[0].truncated, true);
  assert.ok((await dump(shop.database)).length < 12_000);
  assert.equal((await visitor.run("order", { count: 1 })).status, "done");

  const other = await shop.visit({ address: "192.0.2.2" });
  await times(2, () => other.call("order", {}));
  await times(5, () => other.request("POST", "/reports", { key: "k", name: "x", status: "done" }));
  tick(60_000);
  const next = await start({ ...options, database: shop.database });
  const counts = await eventually(async () => {
    const overflow = await next.entries({ event: "overflow" });
    return overflow.length > 0 && overflow.map(({ source, tool, count }) => [source, tool, count]);
  });
  assert.deepEqual(counts.sort(), [
    ["client", undefined, 2],
    ["server", "order", 8],
  ]);
});

testOnBoth("repeats of an open write have a quota, past which nothing is stored", async (start) => {
  const visitor = await (await start({ tools: [order()], limits: { repeatsPerHour: 1 } })).visit();
  const send = (key) => visitor.call("order", { count: 1 }, key);

  assert.deepEqual([(await send("a")).key, (await send("b")).key], ["a", "a"]);
  await assert.rejects(send("c"), { status: 429 });
  await assert.rejects(visitor.get("c"), { status: 404 });
  assert.equal((await send("b")).key, "a");
});

testOnBoth("cards that are never confirmed have a quota too", async (start) => {
  const shop = await start({ tools: [order()], limits: { confirmationsPerHour: 2 } });
  const visitor = await shop.visit();
  const outcomes = await times(5, (index) => visitor.call("order", { count: index + 1 }));
  assert.deepEqual([countOf(outcomes, "needs_confirmation"), countOf(outcomes, "denied")], [2, 3]);
});
