// A `once` rule: the tool runs once for a value, whoever asks and for good.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createGate, ToolError } from "callgate";
import { dump } from "../../support/databases.js";
import { eventually, latch, startEndpoint } from "../../support/endpoint.js";
import { DAY, testOnBoth, times, tool } from "../../support/server.js";
import { approve, cardOf } from "../../support/turns.js";

const MESSAGE = "It has had its voucher.";

function voucher(rule = {}, policy = {}) {
  return tool("voucher", {
    inputSchema: { properties: { of: {}, luck: { type: "string" } } },
    rules: [{ once: "args.of", message: MESSAGE, ...rule }],
    async execute({ luck }) {
      await sleep(5);
      if (luck) {
        throw luck === "refusal" ? new ToolError("Not now.") : new Error("The line dropped.");
      }
    },
    ...policy,
  });
}

let callers = 0;
const ask = (site, of, luck) =>
  cardOf(site, "voucher", { of, luck }, { user: { id: `u${callers++}` } });

async function send(...call) {
  const card = await ask(...call);
  return card.confirmBy === "visitor" ? card.confirm() : card;
}

testOnBoth("of many cards for one value one runs, and later calls get no card", async (start) => {
  const declared = voucher();
  const site = await start({ tools: [declared] });
  const cards = await times(10, (index) => ask(site, index % 2 ? 42 : "42"));
  const outcomes = await Promise.all(cards.map((card) => card.confirm()));
  assert.equal(outcomes.filter(({ status }) => status === "done").length, 1);
  assert.equal(declared.runs.length, 1);
  assert.equal((await ask(site, 42)).problems[0].message, MESSAGE);
  assert.equal((await send(site, 43)).status, "done");
});

test("each item of a list counts, and each tool has its own values", async (t) => {
  const tools = [voucher(), { ...voucher(), name: "gift" }];
  const site = await startEndpoint(t, { tools });
  const statusOf = async (...skus) =>
    (
      await send(
        site,
        skus.map((sku) => [7, sku]),
      )
    ).status;
  assert.equal(await statusOf("A"), "done");
  assert.equal(await statusOf("B", "A"), "denied");
  assert.equal(await statusOf("B", "C"), "done");
  assert.equal((await cardOf(site, "gift", { of: [[7, "A"]] })).status, "needs_confirmation");
});

test("a failed call gives its value back, even to a card that was waiting", async (t) => {
  const site = await startEndpoint(t, { tools: [voucher()] });
  const cards = [await ask(site, 1, "refusal"), await ask(site, 1)];
  const outcomes = await Promise.all(cards.map((card) => card.confirm()));
  assert.deepEqual(
    outcomes.map(({ status }) => status),
    ["failed", "done"],
  );
});

test("an unknown call keeps its value until staff find that it failed", async (t) => {
  const site = await startEndpoint(t, { tools: [voucher()] });
  const { staff } = site.endpoint;
  for (const [of, status, then] of [
    [1, "done", "denied"],
    [2, "failed", "done"],
  ]) {
    assert.equal((await send(site, of, "throw")).status, "unknown");
    assert.equal((await send(site, of)).status, "denied");
    await staff.settle((await staff.unknown())[0].callId, { by: "staff", status });
    assert.equal((await send(site, of)).status, then);
  }
});

test("a handler that says done after staff said failed takes its value again", async (t) => {
  const late = latch();
  const tools = [voucher({}, { timeoutMs: 10, execute: () => late.promise })];
  const site = await startEndpoint(t, { tools });
  const card = await ask(site, 1);
  await card.confirm();
  const [{ callId }] = await site.endpoint.staff.unknown();
  await site.endpoint.staff.settle(callId, { by: "staff", status: "failed" });
  late.resolve("sent");
  await eventually(async () => (await card.outcome()).status === "done");
  assert.equal((await ask(site, 1)).status, "denied");
});

test("a call that staff let through gives back only what it took first", async (t) => {
  const site = await startEndpoint(t, { tools: [voucher({ otherwise: "staff" })] });
  await send(site, ["A"]);
  assert.equal((await send(site, ["A", "B"], "refusal")).confirmBy, "staff");
  const [waiting] = await site.endpoint.staff.pending();
  assert.equal((await approve(site, waiting)).status, "failed");
  assert.equal((await send(site, ["A"])).confirmBy, "staff");
  assert.equal((await send(site, ["B"])).status, "done");
});

test("a value is kept as a digest, through erasure and retention", async (t) => {
  const site = await startEndpoint(t, { tools: [voucher()] });
  const of = "jo@example.com";
  await (await cardOf(site, "voucher", { of }, { user: { id: "jo" } })).confirm();
  await site.endpoint.journal.erase({ user: "jo" });
  assert.ok(!(await dump(site.database)).includes(of));
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() + 100 * DAY });
  await site.endpoint.maintain();
  assert.equal((await ask(site, of)).status, "denied");
});

test("a value that identifies nothing is refused, even where staff would decide", async (t) => {
  const site = await startEndpoint(t, { tools: [voucher({ otherwise: "staff" })] });
  for (const of of [true, { id: 1 }, [null], null, undefined]) {
    assert.equal((await ask(site, of)).status, "denied", JSON.stringify(of));
  }
});

test("the rule stays off the page, and a check with no source of values refuses", async () => {
  const { execute: _, ...declared } = voucher();
  const gate = await createGate({ tools: [declared] });
  const check = (context) => gate.check({ name: "voucher", arguments: { of: 42 } }, context);
  assert.deepEqual(gate.publicManifest().tools[0].rules, []);
  assert.equal(check().problems[0].code, "lookup_failed");
  assert.deepEqual(check({ once: {} }).once, ["42"]);
  assert.equal(check({ once: { voucher: [42] } }).problems[0].message, MESSAGE);
});

test("a late done takes its value again even if the call was erased meanwhile", async (t) => {
  const answer = latch();
  const tools = [voucher({}, { timeoutMs: 50, execute: () => answer.promise })];
  const site = await startEndpoint(t, { tools });
  const { staff, journal } = site.endpoint;
  await (await cardOf(site, "voucher", { of: 1 })).confirm();
  await staff.settle((await staff.unknown())[0].callId, { by: "staff", status: "failed" });
  await journal.erase({ user: "sam" });
  answer.resolve();
  await eventually(async () => (await site.entries({ status: "done" })).length);
  assert.equal((await ask(site, 1)).problems[0].message, MESSAGE);
});

test("an approval waives only the rules that staff were shown", async (t) => {
  const rules = [
    { once: "args.of", message: MESSAGE, otherwise: "staff" },
    { require: "user.id != 'new'", message: "A new customer.", otherwise: "staff" },
  ];
  const declared = voucher({}, { rules });
  const site = await startEndpoint(t, { tools: [declared] });
  await (await cardOf(site, "voucher", { of: 1 }, { user: { id: "new" } })).confirm();
  const [shown] = await site.endpoint.staff.pending();
  assert.equal((await send(site, 1)).status, "done");

  assert.equal((await approve(site, shown)).status, "needs_confirmation");
  await assert.rejects(approve(site, shown), /Another rule has sent this call to staff/);
  assert.equal(declared.runs.length, 1);
  const [again] = await site.endpoint.staff.pending();
  assert.equal(again.escalation[0].message, MESSAGE);
  assert.equal((await approve(site, again)).status, "done");
});
