// The real client, endpoint and relay, against a provider that enforces its history rules.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createClient } from "callgate";
import { listen, startEndpoint } from "../../support/endpoint.js";
import { FORMATS, startProvider } from "../../support/providers.js";
import { TOOLS } from "./support.js";

/** A client whose model gives `replies` in turn, and the calls that ran on its server. */
async function connect(t, format, replies, model = {}) {
  const provider = await startProvider(format, replies);
  t.after(provider.close);
  const ran = [];
  const handler = (name) => (args) => ({ position: ran.push([name, args]) });
  const { endpoint } = await startEndpoint(t, {
    manifest: { tools: TOOLS },
    handlers: Object.fromEntries(TOOLS.map(({ name }) => [name, handler(name)])),
    model: { format, url: provider.url, name: "test", apiKey: "key", system: "Sell.", ...model },
  });
  const client = await createClient({ endpoint: await listen(t, endpoint) });
  t.after(() => client.close());

  async function chat(message) {
    let text = "";
    for await (const event of client.chat(message)) {
      assert.notEqual(event.type, "error", `${event.error?.message} ${provider.refusals}`);
      text += event.type === "text" ? event.text : "";
    }
    return text;
  }
  return { provider, ran, chat };
}

const buy = (n, id) => ({ name: "buy", arguments: { n }, id });

for (const format of FORMATS) {
  for (const strict of [false, true]) {
    test(`${format}: two steps of calls and a second message, strict ${strict}`, async (t) => {
      const replies = [
        { calls: [{ name: "stock", arguments: {} }, buy(0)] },
        { calls: [buy(2)] },
        { text: "Bought." },
        { text: "Goodbye." },
      ];
      const { provider, ran, chat } = await connect(t, format, replies, { strict });
      assert.equal(await chat("Two, please."), "Bought.");
      assert.equal(await chat("Thanks."), "Goodbye.");
      assert.deepEqual(ran, [
        ["stock", {}],
        ["buy", { n: 2 }],
      ]);
      const told = JSON.stringify(provider.requests[1].body).replaceAll("\\", "");
      assert.match(told, /"position":1.*"code":"minimum"/);
    });
  }

  test(`${format}: an id used in two turns runs both calls`, async (t) => {
    const replies = [{ calls: [buy(1, "buy:0")] }, { calls: [buy(2, "buy:0")] }];
    const { ran, chat } = await connect(t, format, replies);
    assert.equal(await chat("One, then two."), "Done.");
    assert.deepEqual(
      ran.map(([, { n }]) => n),
      [1, 2],
    );
  });

  test(`${format}: a cut-off turn runs nothing, and the conversation goes on`, async (t) => {
    const { ran, chat } = await connect(t, format, [{ calls: [buy(1)], cutOff: true }]);
    assert.equal(await chat("One."), "Done.");
    assert.deepEqual(ran, []);
  });
}
