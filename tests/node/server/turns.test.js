// Writes on one record take turns.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { query } from "../../support/databases.js";
import { eventually, latch, startEndpoint } from "../../support/endpoint.js";
import { testOnBoth, times, tool } from "../../support/server.js";
import { approve, cardOf, turnsShop } from "../../support/turns.js";

const returning = (skus, order_id = "1") => ["return_items", { order_id, skus }];
const codesOf = ({ problems }) => problems.map(({ code }) => code);
const dropLine = () => Promise.reject(new Error("The line dropped."));

/** A second instance shares a PostgreSQL database. On SQLite there is only the one. */
async function startShop(start, shop, options = {}) {
  const given = { manifest: shop.manifest, handlers: shop.handlers, ...options };
  const site = await start(given);
  const isShared = site.database.startsWith("postgres");
  return [site, isShared ? await start({ ...given, database: site.database }) : site];
}

const startOne = async (t, ...rest) =>
  (await startShop((options) => startEndpoint(t, options), ...rest))[0];

testOnBoth("two cards on one order never pay more than the order", async (start) => {
  const shop = turnsShop();
  shop.before = () => sleep(10);
  const limits = { idleLookupsPerMinute: 1000 };
  const [one, other] = await startShop(start, shop, { limits });
  const pairs = [
    [returning(["A"]), returning(["A", "B"])],
    [returning(["A", "B"]), returning(["B", "A"])],
    [["cancel_order", { order_id: "1" }], returning(["A"])],
  ];
  for (const [index, [first, second]] of pairs.entries()) {
    const caller = { audience: "member", user: { id: `customer ${index}` } };
    shop.orders[1] = { ...turnsShop().orders[1], customer: caller.user.id };
    shop.cents = 0;
    const cards = [await cardOf(one, ...first, caller), await cardOf(other, ...second, caller)];
    const outcomes = await Promise.all(cards.map((card) => card.confirm()));
    assert.equal(outcomes.filter(({ status }) => status === "done").length, 1);
    assert.ok([4990, 7990].includes(shop.cents), `${shop.cents} cents were paid.`);
  }
});

testOnBoth("one guest in two sessions is paid once", async (start) => {
  const shop = turnsShop();
  shop.before = () => sleep(10);
  const returns = shop.manifest.tools.find(({ name }) => name === "return_items");
  Object.assign(returns, { audiences: ["public"], rules: returns.rules.slice(1) });
  const sites = await startShop(start, shop);
  const cards = await times(2, (index) => cardOf(sites[index], ...returning(["A"]), {}));
  const outcomes = await Promise.all(cards.map((card) => card.confirm()));
  assert.deepEqual(outcomes.map(({ status }) => status).sort(), ["denied", "done"]);
  assert.equal(shop.cents, 4990);
});

testOnBoth("of two who confirm one slot, the second hears that it was taken", async (start) => {
  const shop = turnsShop();
  shop.before = () => sleep(10);
  const sites = await startShop(start, shop);
  const cards = await times(2, (index) => cardOf(sites[index], "book", { at: "9:00" }, {}));
  const outcomes = await Promise.all(cards.map((card) => card.confirm()));
  assert.deepEqual(shop.bookings, ["9:00"]);
  const { problems } = outcomes.find(({ status }) => status === "denied");
  assert.match(problems[0].message, /just been taken.*"10:00"/);
});

testOnBoth("a card waits for a running write on its record, and no other", async (start) => {
  const shop = turnsShop();
  const [one, other] = await startShop(start, shop);
  const first = await cardOf(one, ...returning(["A"]));
  const second = await cardOf(other, ...returning(["B", "A"]));
  const { reached, resume } = shop.pause();
  const running = first.confirm();
  await reached;
  const waiting = second.confirm();

  assert.equal((await (await cardOf(other, ...returning(["B"], "2"))).confirm()).status, "done");
  assert.equal((await second.outcome()).status, "needs_confirmation");
  resume();
  assert.deepEqual([(await running).status, (await waiting).status], ["done", "denied"]);
  assert.equal(shop.cents, 4990 + 3000);
});

test("a write whose record was fetched before another ended fetches it again", async (t) => {
  const shop = turnsShop();
  const [fetched, arrives] = [latch(), latch()];
  let isSlow = false;
  const { get_order } = shop.handlers;
  shop.handlers.get_order = async (args) => {
    const record = get_order(args);
    if (isSlow) {
      isSlow = false;
      fetched.resolve();
      await arrives.promise;
    }
    return record;
  };
  const site = await startOne(t, shop);
  const first = await cardOf(site, ...returning(["A"]));
  const second = await cardOf(site, ...returning(["B", "A"]));

  isSlow = true;
  const stale = second.confirm();
  await fetched.promise;
  assert.equal((await first.confirm()).status, "done");
  // Upkeep deletes the released hold, which must not hide that it was ever taken.
  await site.endpoint.maintain();
  await site.endpoint.maintain();
  assert.equal((await query(site.database, "select * from callgate_holds")).length, 1);
  arrives.resolve();
  assert.equal((await stale).status, "denied");
  assert.equal(shop.cents, 4990);
});

testOnBoth("a write behind an unknown one goes to staff, who settle that first", async (start) => {
  const shop = turnsShop();
  const [site, other] = await startShop(start, shop);
  const { staff } = site.endpoint;
  shop.before = dropLine;
  assert.equal((await (await cardOf(site, ...returning(["A"]))).confirm()).status, "unknown");
  shop.before = undefined;

  const sent = await (await cardOf(other, ...returning(["A", "B"]))).confirm();
  assert.deepEqual([sent.confirmBy, sent.escalation[0].code], ["staff", "unsettled"]);
  const [[unknown], [waiting]] = [await staff.unknown(), await staff.pending()];
  assert.deepEqual(waiting.behind, [unknown.callId]);
  const early = await approve(site, waiting);
  assert.deepEqual([codesOf(early), early.endedAt], [["unsettled"], undefined]);
  assert.equal(shop.cents, 0);

  await staff.settle(unknown.callId, { by: "staff", status: "failed" });
  assert.equal((await staff.pending())[0].behind, undefined);
  assert.equal((await approve(site, waiting)).status, "done");
  assert.equal(shop.cents, 7990);
});

testOnBoth("an approval during a visitor's call waits, and is checked again", async (start) => {
  const shop = turnsShop([49.9, 180]);
  const [site, other] = await startShop(start, shop);
  await (await cardOf(site, ...returning(["A", "B"]))).confirm();
  const [waiting] = await site.endpoint.staff.pending();
  const { reached, resume } = shop.pause();
  const running = (await cardOf(site, ...returning(["B"]))).confirm();
  await reached;
  const approval = approve(other, waiting);
  await sleep(50);
  resume();
  assert.deepEqual([(await running).status, (await approval).status], ["done", "denied"]);
  assert.equal(shop.cents, 18_000);
});

test("past the wait's bound, a card stays open and a write with none is busy", async (t) => {
  const shop = turnsShop();
  shop.manifest.tools.find(({ name }) => name === "cancel_order").confirm = "none";
  const site = await startOne(t, shop, { limits: { turnMs: 30 } });
  const second = await cardOf(site, ...returning(["B"]));
  const { reached, resume } = shop.pause();
  const running = (await cardOf(site, ...returning(["A"]))).confirm();
  await reached;

  assert.deepEqual(codesOf(await second.confirm()), ["busy"]);
  const direct = await cardOf(site, "cancel_order", { order_id: "1" });
  assert.deepEqual([codesOf(direct), (await direct.outcome()).status], [["busy"], "denied"]);
  resume();
  await running;
  assert.equal((await second.confirm()).status, "done");
});

/** Each `add` looks its counter up, and stores one more. */
function counters({ hold = true, during = () => {} } = {}) {
  const state = { counts: {}, fetches: 0 };
  const get = tool("get", {
    effect: "read",
    audiences: [],
    hold,
    execute({ name }) {
      state.fetches++;
      return { count: state.counts[name] ?? 0 };
    },
  });
  const add = tool("add", {
    confirm: "none",
    inputSchema: { properties: { name: { type: "string" } } },
    let: { count: "lookup('get', {'name': args.name}).count" },
    async execute({ name }, { values }) {
      await during();
      state.counts[name] = values.count + 1;
    },
  });
  return { state, tools: [get, add] };
}

const add = (site, name, id) => cardOf(site, "add", { name }, { user: { id: `u${id}` } });

testOnBoth("sound writes on one record all run, each on the last one's work", async (start) => {
  const { state, tools } = counters();
  const site = await start({ tools });
  const isShared = site.database.startsWith("postgres");
  const sites = [site, isShared ? await start({ tools, database: site.database }) : site];
  const outcomes = await times(30, (id) => add(sites[id % 2], "one", id));
  assert.deepEqual([...new Set(outcomes.map(({ status }) => status))], ["done"]);
  assert.equal(state.counts.one, 30);
  // Waiters stand in line, so each fetches a few times and not once for every write ahead.
  assert.ok(state.fetches <= 30 * 4, `${state.fetches} fetches`);
});

testOnBoth("identical writes that wait behind another are one call", async (start) => {
  const held = latch();
  const { state, tools } = counters({ during: () => held.promise });
  const site = await start({ tools });
  const isShared = site.database.startsWith("postgres");
  const other = isShared ? await start({ tools, database: site.database }) : site;
  const ahead = add(site, "one", 0);
  await eventually(() => tools[1].runs.length === 1);
  const waiting = Promise.all([add(site, "one", 1), add(other, "one", 1), add(other, "one", 2)]);
  await eventually(() => state.fetches >= 4);
  held.resolve();

  const outcomes = [await ahead, ...(await waiting)];
  // A repeat of a write that another instance is running is answered "running".
  for (const { outcome } of outcomes) {
    await eventually(async () => (await outcome()).status === "done");
  }
  assert.deepEqual([state.counts.one, outcomes.filter(({ repeated }) => repeated).length], [3, 1]);
  await add(site, "one", 1);
  assert.equal(state.counts.one, 4);
});

test("writes overlap on different records, and on one that says hold: false", async (t) => {
  for (const [hold, nameOf] of [
    [true, String],
    [false, () => "one"],
  ]) {
    const together = latch();
    let running = 0;
    const during = () => (++running === 5 ? together.resolve() : together.promise);
    const site = await startEndpoint(t, { tools: counters({ hold, during }).tools });
    const outcomes = await times(5, (id) => add(site, nameOf(id), id));
    assert.deepEqual([...new Set(outcomes.map(({ status }) => status))], ["done"]);
  }
});

test("one caller cannot flood staff with writes behind an unknown one", async (t) => {
  const { tools } = counters({ during: dropLine });
  tools[1].inputSchema.properties.note = { type: "integer" };
  const site = await startEndpoint(t, { tools, limits: { refusalsPerHour: 3 } });
  assert.equal((await add(site, "one", 0)).status, "unknown");
  for (let note = 0; note < 6; note++) {
    await cardOf(site, "add", { name: "one", note });
  }
  assert.equal((await site.endpoint.staff.pending()).length, 3);
});

test("only so many writes wait for one record", async (t) => {
  const held = latch();
  const { state, tools } = counters({ during: () => held.promise });
  const site = await startEndpoint(t, { tools });
  const busy = [];
  const all = times(105, async (id) => {
    const outcome = await add(site, "one", id);
    return outcome.status === "done" || busy.push(...codesOf(outcome));
  });
  await eventually(() => busy.length === 4);
  held.resolve();
  await all;
  assert.deepEqual([state.counts.one, busy], [101, Array(4).fill("busy")]);
});

test("holds outlast a crash and retention", async (t) => {
  const shop = turnsShop();
  const crashed = await startOne(t, shop);
  const { reached, resume } = shop.pause();
  const running = (await cardOf(crashed, ...returning(["A"]))).confirm();
  await reached;

  // The first instance never answers, and its deadline passes.
  const site = await startOne(t, shop, { database: crashed.database });
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() + 100 * 24 * 3_600_000 });
  await site.endpoint.journal.prune({ retentionDays: 30 });
  const sent = await (await cardOf(site, ...returning(["A", "B"]))).confirm();
  assert.deepEqual([sent.confirmBy, sent.escalation[0].code], ["staff", "unsettled"]);
  resume();
  await running;
});

test("a call that only staff confirm shows the unknown write that it is behind", async (t) => {
  const shop = turnsShop();
  shop.manifest.tools.find(({ name }) => name === "cancel_order").confirm = "staff";
  const site = await startEndpoint(t, { manifest: shop.manifest, handlers: shop.handlers });
  shop.before = dropLine;
  await (await cardOf(site, ...returning(["A"]))).confirm();
  await cardOf(site, "cancel_order", { order_id: "1" });
  const { staff } = site.endpoint;
  assert.deepEqual((await staff.pending())[0].behind, [(await staff.unknown())[0].callId]);
});

testOnBoth("a write is not repeated by a visitor who signed in while it ran", async (start) => {
  const [reached, resumed] = [latch(), latch()];
  const booking = tool("book", {
    execute() {
      reached.resolve();
      return resumed.promise.then(dropLine);
    },
  });
  const visitor = await (await start({ tools: [booking] })).visit();
  const card = await visitor.call("book");
  const running = visitor.confirm(card.key);
  await reached.promise;
  visitor.identity = { audience: "member", user: { id: "sam" } };
  await visitor.get(card.key);
  resumed.resolve();
  await running;
  assert.equal((await visitor.run("book")).status, "unknown");
  assert.equal(booking.runs.length, 1);
});

test("a user whose id is null does not own the orders that have no customer", async (t) => {
  const shop = turnsShop();
  shop.orders[1].customer = null;
  const caller = { audience: "member", user: { id: null } };
  const card = await cardOf(await startOne(t, shop), ...returning(["A"]), caller);
  assert.equal(card.status, "denied");
});
