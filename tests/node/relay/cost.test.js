// Tokens, budgets and places, and what other plugins hear of a turn. The site's tokens are counted
// by the day of UTC, so a test that adds them up stops the clock.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createGate } from "callgate";
import { DEFAULT_LIMITS } from "../../../js/server/config/limits.ts";
import { relayPlugin } from "../../../js/server/plugins/relay/relay.ts";
import { modelUse } from "../../../js/server/store/model-use.ts";
import { openStore } from "../../../js/server/store/store.ts";
import { eventually, newDatabase } from "../../support/endpoint.js";
import { providerReply, sse } from "../../support/provider-streams.js";
import { answering, hello, refusing, startRelay, streamOf } from "../../support/relay.js";
import { DAY, stopClock, testOnBoth, times } from "../../support/server.js";

const { events } = providerReply("openai-chat", { text: "Hi" });

const costing = (input, output) => () => {
  const usage = { prompt_tokens: input, completion_tokens: output };
  return streamOf(sse([...events, { choices: [], usage }, "[DONE]"]));
};

const endless = () =>
  streamOf(new ReadableStream({ start: (body) => body.enqueue(Buffer.from(sse([events[0]]))) }));

/** Closes the endpoint, and reads its days. */
async function useOf({ endpoint, database }) {
  await endpoint.close();
  const store = await openStore(database);
  return modelUse(store.db, "0", "9").finally(() => store.close());
}

testOnBoth(
  "the site's tokens are spent on any instance, until the next day",
  async (_, t, engine) => {
    const tick = stopClock(t);
    const options = { engine, limits: { siteModelTokensPerDay: 1000 } };
    const first = await startRelay(t, {}, costing(450, 50), options);
    const second = await startRelay(t, {}, costing(450, 50), {
      ...options,
      database: first.database,
    });
    assert.deepEqual([(await first.ask()).status, (await first.ask()).status], [200, 200]);
    await first.endpoint.close();
    assert.deepEqual(
      [(await second.ask()).code, (await second.ask()).code],
      Array(2).fill("budget_spent"),
    );
    assert.match(second.heard().join("\n"), /^[^\n]*limits.siteModelTokensPerDay[^\n]*$/);

    tick(DAY);
    assert.equal((await second.ask({}, await second.visit())).status, 200);
    assert.deepEqual(
      (await useOf(second)).map(({ day, ...counts }) => counts),
      [
        { requests: 1, estimated: 0, input: 450, output: 50 },
        { requests: 2, estimated: 0, input: 900, output: 100 },
      ],
    );
  },
);

test("one caller cannot spend the site's tokens", async (t) => {
  const shop = await startRelay(t, {}, costing(2_000_000, 1));
  await shop.ask();
  assert.equal((await shop.ask()).code, "rate_limited");
  assert.equal((await shop.ask({}, await shop.visit({ address: "192.0.2.2" }))).status, 200);
});

test("anonymous callers get a small share each, and together leave a part for customers", async (t) => {
  stopClock(t);
  const shop = await startRelay(t, {}, costing(100_000, 0));
  async function answered(caller) {
    const visitor = await shop.visit(caller);
    for (let count = 0; ; count++) {
      const { code } = await shop.ask({}, visitor);
      if (code) {
        return [count, code];
      }
    }
  }
  for (let host = 1; host < 16; host++) {
    assert.deepEqual(await answered({ address: `192.0.2.${host}` }), [5, "rate_limited"]);
  }
  assert.deepEqual(await answered({ address: "192.0.2.16" }), [5, "budget_spent"]);
  assert.match(shop.heard().join(), /for anonymous visitors, at 80% of limits.siteModelTokens/);
  assert.deepEqual(await answered({ user: { id: 1 }, address: "192.0.2.1" }), [20, "budget_spent"]);
});

test("requests and places are kept back too, but only where someone can sign in", async (t) => {
  for (const limits of [{ siteModelPerDay: 5 }, { siteModelConcurrency: 5 }]) {
    for (const [options, fifth] of [
      [{}, 429],
      [{ identify: undefined }, 200],
    ]) {
      const shop = await startRelay(t, {}, endless, { limits, ...options });
      await times(4, () => shop.post());
      assert.equal((await shop.post()).status, fifth);
      const member = await shop.visit({ user: { id: 1 } });
      assert.equal((await shop.post({}, member)).status, fifth === 429 ? 200 : 429);
    }
  }
});

test("verifying another address gives a caller no new share", async (t) => {
  const sent = [];
  const tools = [{ builtin: "verify", execute: (message) => sent.push(message) }];
  const shop = await startRelay(t, {}, costing(500_000, 0), { tools });
  const codes = [];
  for (const [index, address] of ["192.0.2.1", "192.0.2.1", "192.0.2.2"].entries()) {
    const guest = await shop.visit({ address });
    const { key } = await guest.run("verify", { email: `guest${index}@example.com` });
    assert.equal((await guest.confirm(key, sent.at(-1))).status, "done");
    codes.push((await shop.ask({}, guest)).code);
  }
  assert.deepEqual(codes, [undefined, "rate_limited", undefined]);
});

test("callers behind a proxy that is not named share a ceiling", async (t) => {
  const limits = { modelPerMinute: 1, callersPerProxy: 2 };
  const shop = await startRelay(t, {}, undefined, { limits });
  const visitor = await shop.visit();
  const statuses = [];
  for (const address of ["8.8.8.1", "8.8.8.2", "8.8.8.3"]) {
    const init = { headers: { "x-forwarded-for": address } };
    const body = { messages: hello("openai-chat") };
    statuses.push((await visitor.request("POST", "/model", body, init)).status);
  }
  assert.deepEqual(statuses, [200, 200, 429]);
});

test("a host that freezes is asked to wait until the tokens are written down", async (t) => {
  stopClock(t);
  const works = [];
  const shop = await startRelay(t, {}, costing(7, 3), { waitUntil: (work) => works.push(work) });
  const store = await openStore(shop.database);
  t.after(() => store.close());
  await shop.ask();
  await Promise.all(works);
  const [{ input, output }] = await modelUse(store.db, "0", "9");
  assert.deepEqual([works.length, input, output], [1, 7, 3]);
});

test("tokens are estimated where the provider gives no count, or the visitor leaves", async (t) => {
  stopClock(t);
  const messages = [{ role: "user", content: "word ".repeat(800) }];
  const silent = await startRelay(t, {}, () => answering("openai-chat", "word ".repeat(400)));
  await silent.ask({ messages });
  const left = await startRelay(t, {}, endless);
  await (await left.post({ messages })).body.cancel();

  const [[whole], [cut]] = [await useOf(silent), await useOf(left)];
  for (const { input, estimated } of [whole, cut]) {
    assert.ok(input > 1000 && input < 1200 && estimated === 1, `${input} ${estimated}`);
  }
  assert.ok(whole.output > 500 && whole.output < 600 && cut.output > 0);
});

test("a request that the provider refuses costs no tokens", async (t) => {
  stopClock(t);
  const shop = await startRelay(t, {}, () => refusing(401, "No"));
  await shop.ask();
  const [{ requests, input, output }] = await useOf(shop);
  assert.deepEqual([requests, input, output], [1, 0, 0]);
});

test("places that are not renewed lapse within seconds, and live ones do not", async (t) => {
  t.mock.timers.enable({ apis: ["Date", "setInterval"], now: Date.now() });
  const first = await startRelay(t, {}, endless);
  const second = await startRelay(t, {}, undefined, { database: first.database });
  await times(16, () => first.post());

  for (let beats = 0; beats < 5; beats++) {
    t.mock.timers.tick(2000);
    // Its answer waits for the renewal, which the same instance is writing.
    assert.equal((await first.ask()).code, "busy");
  }
  assert.equal((await second.ask()).code, "busy");

  // As when the first instance is killed: time passes, and none of its timers runs.
  const later = Date.now() + 7000;
  t.mock.method(Date, "now", () => later);
  assert.equal((await second.ask()).status, 200);
});

test("a plugin hears each turn, and can keep the model silent", async (t) => {
  const store = await openStore(await newDatabase("sqlite"));
  const requester = { sessionId: "one", bucket: "one", audience: "public" };
  const [heard, errors] = [[], []];
  const peers = [
    { hear: (turn) => heard.push(turn), silences: ({ conversation }) => conversation === "staff" },
    { hear: () => assert.fail("Deaf") },
  ];
  const fetch = t.mock.fn(() => answering("anthropic"));
  const relay = relayPlugin(
    { format: "anthropic", name: "small", fetch },
    {
      gate: await createGate({ tools: [{ builtin: "contact" }] }),
      store,
      limits: DEFAULT_LIMITS,
      sessions: { authenticate: () => requester },
      peers: () => peers,
      report: (error) => errors.push(error.message),
      closing: new AbortController().signal,
    },
  );
  t.after(() => relay.close().then(() => store.close()));
  const messages = hello("anthropic");
  const ask = (conversation) =>
    relay.routes[0].serve({
      request: new Request("http://shop.test/model", {
        method: "POST",
        headers: { authorization: "Bearer token" },
        body: JSON.stringify({ messages, conversation }),
      }),
    });

  assert.deepEqual([await ask("staff"), fetch.mock.callCount()], [{ status: 204 }, 0]);
  assert.match(await new Response((await ask("first")).body).text(), /message_stop/);
  await eventually(() => errors.length > 0);
  const [{ reply, ...asked }, ...others] = heard;
  assert.deepEqual(asked, { requester, conversation: "first", format: "anthropic", messages });
  assert.deepEqual([reply.text, reply.status, others, errors], ["Hi", "complete", [], ["Deaf"]]);
});
