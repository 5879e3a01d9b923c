// What the model and the page learn of a call that the visitor changed on its card.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ASKS_PHONE, call, collect, nextOutcome, startSite, tool } from "../../support/client.js";
import { latch } from "../../support/endpoint.js";

const PHONE = "0612345678";
const confirm = () => ({ arguments: { n: 5, phone: PHONE } });
const replies = [{ calls: [call("book", { n: 2 })] }];

function assertTold(site, records) {
  const told = site.model.requests.at(-1).messages.at(-1).content;
  assert.match(told, /"n":5/);
  assert.ok(!JSON.stringify([site.model.requests, records]).includes(PHONE));
  assert.deepEqual(
    records.map((record) => JSON.parse(record.arguments).n),
    [5],
  );
}

for (const run of [undefined, "page"]) {
  test(`the model and onRecord get the edit, without askVisitor values (${run ?? "server"})`, async (t) => {
    const handlers = { book: () => "booked" };
    const site = await startSite(t, {
      tools: [tool("book", { ...ASKS_PHONE, run })],
      replies,
      handlers,
    });
    const records = [];
    const client = await site.connect({
      confirm,
      handlers,
      onRecord: (record) => records.push(record),
    });
    await collect(client.chat("Book two"));
    assertTold(site, records);
  });
}

test("so they do when the call ends in the background", async (t) => {
  const booked = latch();
  const site = await startSite(t, {
    tools: [tool("book", { ...ASKS_PHONE, backgroundAfterMs: 1, timeoutMs: 60_000 })],
    replies,
    handlers: { book: () => booked.promise },
  });
  const records = [];
  const client = await site.connect({ confirm, onRecord: (record) => records.push(record) });
  await collect(client.chat("Book two"));
  booked.resolve("booked");
  await nextOutcome(client);
  await collect(client.resume());
  assertTold(site, records);
  assert.doesNotMatch(site.model.requests.at(-1).messages.at(-1).content, /"n":2/);
});
