// A guest's verification, and a card that a rule refuses, as the client carries them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createClient } from "callgate";
import { call, collect, endOf, newStorage, startSite, tool } from "../../support/client.js";
import { startEndpoint } from "../../support/endpoint.js";
import { FORMATS, startProvider } from "../../support/providers.js";
import { read } from "../../support/server.js";

const EMAIL = "guest@example.com";

for (const format of FORMATS) {
  test(`${format}: the model gets a guest's tools in the reply that verifies them`, async (t) => {
    const provider = await startProvider(format, [
      { calls: [call("verify", { email: EMAIL })] },
      { calls: [call("my_orders")] },
      { text: "You have one order." },
    ]);
    t.after(provider.close);
    const sent = [];
    const { endpoint } = await startEndpoint(t, {
      model: { format, name: "test", url: provider.url },
      tools: [
        { builtin: "verify", execute: ({ code }, { values }) => sent.push({ code, ...values }) },
        read({ name: "my_orders", audiences: ["verified"], execute: (_, { user }) => user.email }),
      ],
    });
    const storage = newStorage();
    const stored = [];
    const cards = [];
    const client = await createClient({
      endpoint: "http://shop.test",
      fetch: (request) => endpoint.fetch(request),
      language: "fr",
      storage: { ...storage, setItem: (...item) => stored.push(item) && storage.setItem(...item) },
      confirm({ args, codeSentTo, problems }) {
        cards.push([codeSentTo, problems[0]?.code]);
        const code = problems.length > 0 ? sent[0].code : "wrong";
        return codeSentTo ? { arguments: { ...args, code } } : true;
      },
    });
    t.after(() => client.close());

    const events = await collect(client.chat("Where is my order?"));
    assert.equal(endOf(events), "complete");
    assert.equal(events.findLast(({ outcome }) => outcome).outcome.result, EMAIL);
    assert.deepEqual(cards, [
      [undefined, undefined],
      [EMAIL, undefined],
      [EMAIL, "code_wrong"],
    ]);
    assert.deepEqual(sent, [{ code: sent[0].code, language: "fr" }]);
    const asked = provider.requests.map((request) => JSON.stringify(request));
    assert.deepEqual(
      asked.map((text) => text.includes("my_orders")),
      [false, true, true],
    );
    assert.doesNotMatch(JSON.stringify([asked, stored, events]), RegExp(`\\b${sent[0].code}\\b`));

    const { token } = JSON.parse(storage.getItem("callgate:http://shop.test:session")).value;
    await client.signOut();
    assert.deepEqual([(await client.tools())[0].name, await client.transcript()], ["verify", []]);
    await assert.rejects(endpoint.resumeSession(token), { code: "session_ended" });
  });
}

for (const [kind, policy, rule] of [
  ["the page's rule", {}, {}],
  ["a private rule", { preview: [{ label: "Number", value: "args.n" }] }, { private: true }],
  ["a page tool's rule", { run: "page" }, {}],
]) {
  test(`the model and the journal hear why a refused card was declined: ${kind}`, async (t) => {
    const rules = [{ require: "args.n < 5", message: "At most four.", ...rule }];
    const site = await startSite(t, {
      tools: [tool("order", { rules, ...policy })],
      replies: [{ calls: [call("order", { n: 1 })] }],
    });
    const client = await site.connect({
      handlers: { order: () => assert.fail("It ran.") },
      confirm: ({ check }) => check({ n: 7 }).then(() => false),
    });
    await collect(client.chat("Order one."));

    const [told] = site.model.results();
    const [entry] = await site.entries({ status: "declined" });
    assert.deepEqual(
      [told.status, told.problems[0].message, entry.problems[0].message],
      ["declined", "At most four.", "At most four."],
    );
  });
}
