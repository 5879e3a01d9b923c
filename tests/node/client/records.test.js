// A card with a preview, through the client, for a server's tool and for the page's own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createClient } from "callgate";
import { call, collect, newStorage, nextOutcome, startSite } from "../../support/client.js";
import { eventually } from "../../support/endpoint.js";
import { MEMBER, newShop } from "../../support/records.js";

/** `answer` is given each request, whose amount and former amount `cards` lists. */
async function start(t, place, answer, replies) {
  const shop = newShop();
  const { tools } = shop.manifest;
  if (place === "page") {
    tools[1].rules.pop();
    for (const tool of tools) {
      tool.run = "page";
    }
  }
  const { handlers } = shop;
  const site = await startSite(t, { tools, handlers, replies });
  site.identity = MEMBER;
  const cards = [];
  const storage = newStorage();
  function confirm(request) {
    cards.push([request.preview, request.changed].map((each) => each?.lines[0].value));
    return answer(request, shop, cards.length);
  }
  const client = await site.connect({ handlers, user: MEMBER.user, confirm, storage });
  return { shop, site, client, cards, storage };
}

for (const place of ["server", "page"]) {
  test(`in the ${place}, a changed price is asked about again, and the model never sees it`, async (t) => {
    function answer(_, shop, round) {
      shop.orders.a.total = round === 1 ? 4321 / 100 : shop.orders.a.total;
      return true;
    }
    const replies = [{ calls: [call("refund", { order: "a" })] }];
    const { client, shop, site, cards } = await start(t, place, answer, replies);
    const events = await collect(client.chat("Refund it."));
    assert.deepEqual(cards, [
      [40, undefined],
      [43.21, 40],
    ]);
    assert.deepEqual(shop.refunds, [43.21]);
    assert.doesNotMatch(JSON.stringify(site.model.requests), /43\.21|internal|get_order/);
    assert.doesNotMatch(JSON.stringify(events), /internal/);
  });

  test(`in the ${place}, the card follows an edit, and one confirmation runs it`, async (t) => {
    async function answer(request) {
      const edit = { order: "a", half: true };
      assert.equal((await request.check({ order: "b" })).problems[0].code, "readOnly");
      return { arguments: edit, preview: (await request.check(edit)).preview.id };
    }
    const { client, shop, cards } = await start(t, place, answer);
    assert.equal((await client.run(call("refund", { order: "a" }))).status, "done");
    assert.deepEqual([cards.length, shop.refunds], [1, [20]]);
  });

  test(`in the ${place}, a refused call gets no card, and a failed look-up keeps its card`, async (t) => {
    t.mock.method(console, "error", () => {});
    function answer(_, shop, round) {
      shop.before = round < 3 ? () => Promise.reject(new Error("down")) : undefined;
      return true;
    }
    const { client, shop, cards } = await start(t, place, answer);
    assert.equal((await client.run(call("refund", { order: "theirs" }))).status, "denied");
    assert.equal((await client.run(call("refund", { order: "a" }))).status, "done");
    assert.deepEqual([cards.length, shop.refunds], [3, [40]]);
  });
}

test("a visitor who had agreed is asked again when staff find another price", async (t) => {
  const { client, shop, site, cards } = await start(t, "server", () => true);
  const ended = nextOutcome(client);
  assert.equal((await client.run(call("refund", { order: "large" }))).confirmBy, "staff");
  async function approve() {
    const [waiting] = await eventually(async () => {
      const pending = await site.endpoint.staff.pending();
      return pending.length > 0 && pending;
    });
    const decision = { by: "staff", arguments: waiting.arguments, preview: waiting.preview.id };
    return site.endpoint.staff.approve(waiting.callId, decision);
  }
  shop.orders.large.total = 450;
  await approve();
  await approve();
  assert.equal((await ended).status, "done");
  assert.deepEqual(cards, [
    [500, undefined],
    [450, 500],
  ]);
  assert.deepEqual(shop.refunds, [450]);
});

test("with no endpoint, a manifest that reads history is refused", async () => {
  const { manifest, handlers } = newShop();
  await assert.rejects(createClient({ manifest, handlers, audience: "member" }), /history/);
});
