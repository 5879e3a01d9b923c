// What a visitor types on a card, when a rule compares it with a record.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createGate } from "callgate";
import { startEndpoint } from "../../support/endpoint.js";
import { DAY, objectOf, read, stopClock, testOnBoth, times, tool } from "../../support/server.js";

const RIGHT = "ann@example.com";
const text = { type: "string" };

function toolsWith(policy, lookUp) {
  const getOrder = read({
    name: "get_order",
    audiences: [],
    inputSchema: objectOf({ order: text }),
    execute: ({ order }) => ({ id: Number(order), email: RIGHT, items: ["Bell"] }),
    ...lookUp,
  });
  const settings = read({
    name: "settings",
    audiences: [],
    execute: () => ({ id: "main", open: true }),
  });
  const cancel = tool("cancel", {
    inputSchema: objectOf({ order: text, email: text, item: text }),
    askVisitor: ["email"],
    let: { found: "lookup('get_order', {'order': args.order})", typed: "args.email" },
    rules: [
      { require: "lookup('settings', {}).open", message: "We are closed." },
      { require: "found.email == typed", message: "No such order for {typed}." },
      { require: "args.item != 'Worn'", message: "Worn items cannot go back." },
    ],
    preview: [{ label: "Items", value: "found.items" }],
    ...policy,
  });
  return [getOrder, settings, cancel];
}

async function openCard(shop, order = "38", caller = {}) {
  const visitor = await shop.visit(caller);
  const { key } = await visitor.call("cancel", { order, item: "Bell" });
  const argsOf = (email, more) => ({ order, item: "Bell", email, ...more });
  async function preview(...edit) {
    const body = { arguments: JSON.stringify(argsOf(...edit)) };
    return (await visitor.request("POST", `/calls/${key}/preview`, body)).json();
  }
  return {
    preview,
    /** The code of the refusal, or "shown". */
    guess: async (...edit) => (await preview(...edit)).problems[0]?.code ?? "shown",
    confirm: (email) => visitor.confirm(key, argsOf(email)),
    decline: () => visitor.decline(key),
  };
}

const tally = (codes, wanted) => codes.filter((code) => code === wanted).length;

testOnBoth(
  "a card answers five wrong guesses, and then the right one reads the same",
  async (start) => {
    const shop = await start({ tools: toolsWith({ choices: { "/item": "found.items" } }) });
    const card = await openCard(shop);
    const codes = await Promise.all(
      Array.from({ length: 30 }, (_, n) => card.guess(`${n}@b.example`)),
    );
    assert.deepEqual([tally(codes, "rule"), tally(codes, "limit")], [5, 25]);

    const [right, wrong] = [await card.preview(RIGHT), await card.preview("z@b.example")];
    assert.deepEqual({ ...right, arguments: "" }, { ...wrong, arguments: "" });
    const denials = await shop.entries({ status: "denied" });
    assert.equal(denials.length, 5);
    assert.match(denials[0].arguments, /@b\.example/);
    assert.equal((await card.confirm(RIGHT)).problems[0].code, "limit");
    assert.equal(await (await openCard(shop)).guess(RIGHT), "shown");
  },
);

test("confirming is guessing too, but the same guess again and a slip are free", async (t) => {
  const card = await openCard(await startEndpoint(t, { tools: toolsWith() }));
  for (let count = 0; count < 4; count++) {
    assert.equal((await card.confirm(`${count}@b.example`)).problems[0].code, "rule");
    assert.equal(await card.guess(`${count}@b.example`, { item: "Lamp" }), "rule");
    assert.equal(await card.guess(count), "type");
    assert.equal(await card.guess(RIGHT), "shown");
  }
  assert.equal(await card.guess("0@b.example", { order: "39" }), "rule");
  assert.equal(await card.guess(RIGHT), "limit");
});

for (const [kind, policy, lookUp] of [
  ["a write", {}, {}],
  ["a read", { effect: "read", confirm: "visitor" }, {}],
  ["a record that is not held", {}, { hold: false }],
]) {
  test(`anonymous callers share twenty guesses a day at a record: ${kind}`, async (t) => {
    const tick = stopClock(t);
    const shop = await startEndpoint(t, { tools: toolsWith(policy, lookUp) });
    const codes = [];
    for (let host = 0; host < 6; host++) {
      const order = host % 2 ? "038" : "38";
      const card = await openCard(shop, order, { address: `192.0.2.${host}` });
      let count = 0;
      codes.push(...(await times(4, () => card.guess(`${count++}@b.example`))));
    }
    assert.equal(tally(codes, "rule"), 20);
    assert.equal(await (await openCard(shop)).guess(RIGHT), "limit");
    assert.equal(await (await openCard(shop, "39")).guess(RIGHT), "shown");
    assert.equal(await (await openCard(shop, "38", { user: { id: 1 } })).guess(RIGHT), "shown");
    tick(DAY);
    assert.equal(await (await openCard(shop)).guess(RIGHT), "shown");
  });
}

test("declining a refused card tells the model and the journal why, less what was typed", async (t) => {
  const shop = await startEndpoint(t, { tools: toolsWith() });
  const gate = await createGate({ tools: [] });
  async function reasonAfter(...attempts) {
    const card = await openCard(shop);
    for (const attempt of attempts) {
      await attempt(card);
    }
    const outcome = await card.decline();
    const [entry] = await shop.entries({ status: "declined", order: "newest" });
    assert.deepEqual([outcome.status, entry.problems], ["declined", outcome.problems]);
    return JSON.parse(gate.tell(outcome).text).error.problems?.[0].message;
  }

  const worn = (card) => card.preview(RIGHT, { item: "Worn" });
  assert.equal(await reasonAfter(worn), "Worn items cannot go back.");
  assert.equal(await reasonAfter(worn, (card) => card.preview(RIGHT)), undefined);
  for (const step of ["preview", "confirm"]) {
    const reason = await reasonAfter((card) => card[step]("bob@example.com"));
    assert.match(reason, /^No such order for [^@]+$/);
  }
});
