// Items and views, from a manifest to an outcome, on the server and in the page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createClient, createGate } from "callgate";
import { call, collect, startSite, tool } from "../../support/client.js";

const line = (value, currency) => ({ label: "Line", value, ...(currency && { currency }) });
const FIND = tool("find", { effect: "read", audiences: [] });

async function previewOf(value, currency) {
  const gate = await createGate({ tools: [tool("buy", { preview: [line(value, currency)] })] });
  const { preview, faults } = gate.check(call("buy"));
  return faults?.[0].message ?? preview.lines[0]?.value;
}

test("an item keeps its five members, less those that are null", async () => {
  const item =
    "{'text': {'en': 'Bell'}, 'detail': 2, 'amount': '4.50', 'url': '/b', 'image': null}";
  const shown = { text: { en: "Bell" }, detail: "2", amount: 4.5, url: "/b" };
  assert.deepEqual(await previewOf(item, "EUR"), shown);
  assert.deepEqual(await previewOf(`[${item}, 3]`, "EUR"), [shown, 3]);
  assert.equal(await previewOf("[]", "EUR"), undefined);
});

test("an address that is neither HTTPS nor the page's own is left out", async () => {
  for (const url of [
    "javascript:alert(1)",
    "http://a.example/",
    "//a.example",
    "/\\a.example",
    "/\t/a.example",
  ]) {
    const item = JSON.stringify({ text: "Bell", url, image: url });
    assert.deepEqual(await previewOf(item), { text: "Bell" }, url);
  }
});

test("a mistake in an item is a fault that names it", async () => {
  assert.match(await previewOf("dyn({'text': 'Bell', 'price': 1})"), /only text, detail.*"price"/);
  assert.match(await previewOf("{'detail': 'Red'}"), /needs a text/);
  assert.match(await previewOf("{'text': {'email': 'a@b.example'}}"), /text by language/);
  assert.match(await previewOf("{'text': 'Bell', 'amount': 0.001}", "EUR"), /0\.001/);
});

test("only a view reads `result`, and `links` takes only origins", async () => {
  const load = (policy, top) => createGate({ tools: [tool("buy", policy)], ...top });
  const outputSchema = { type: "object", properties: { total: { type: "number" } } };
  await assert.rejects(load({ preview: [line("result.total")] }), /result/);
  await assert.rejects(load({ outputSchema, view: [line("result.totl")] }), /totl/);
  await assert.rejects(load({}, { links: ["https://a.example/help"] }), /origin/);
});

test("a view reads the whole result and the records as they were checked, for the visitor alone", async (t) => {
  const record = { state: "open" };
  const view = [
    line("result.secret"),
    line("found.state"),
    line("lookup('find', {'n': result.n}).state"),
  ];
  const site = await startSite(t, {
    tools: [
      FIND,
      tool("close", {
        confirm: "none",
        let: { found: "lookup('find', {})" },
        view,
        result: { model: ["/n"] },
      }),
    ],
    handlers: {
      find: () => ({ ...record }),
      close: () => Object.assign(record, { state: "closed" }) && { n: 1, secret: "8Q2 4F" },
    },
    replies: [{ calls: [call("close")] }],
  });
  const client = await site.connect();
  const { outcome } = (await collect(client.chat("Close"))).findLast((event) => event.outcome);
  assert.deepEqual(outcome.view, {
    lines: ["8Q2 4F", "open", "closed"].map((value) => line(value)),
  });

  const [told] = site.model.results();
  assert.deepEqual([told.result, typeof told.shown], [{ n: 1 }, "string"]);
  const others = [
    site.model.requests,
    await site.endpoint.journal.search({ personal: true }),
    await client.manifest(),
  ];
  assert.doesNotMatch(JSON.stringify(others), /8Q2 4F|secret/);
});

test("a line that errors or is too large is left out, the owner is told, and the call is done", async (t) => {
  const view = [line("result.missing"), line("result.long"), line("result.n")];
  const site = await startSite(t, {
    tools: [tool("pay", { confirm: "none", view, result: { model: ["/n"], maxBytes: 200 } })],
    handlers: { pay: () => ({ n: 1, long: "x".repeat(300) }) },
  });
  const { status, view: shown } = await (await site.connect()).run(call("pay"));
  assert.deepEqual([status, shown], ["done", { lines: [line(1)] }]);
  assert.match(
    site.errors.map(({ error }) => error.message).join(),
    /view\/0.*missing.*view\/1.*too large/s,
  );
});

test("a page tool has its view too", async (t) => {
  const client = await createClient({
    manifest: {
      tools: [
        FIND,
        tool("look", { effect: "read", view: [line("lookup('find', {}).n + result.n")] }),
      ],
    },
    handlers: { find: () => ({ n: 2 }), look: () => ({ n: 3 }) },
  });
  t.after(() => client.close());
  assert.deepEqual((await client.run(call("look"))).view, { lines: [line(5)] });
});
