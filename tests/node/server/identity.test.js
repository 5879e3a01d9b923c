import assert from "node:assert/strict";
import { test } from "node:test";
import { createClient } from "callgate";
import { project, stockTool } from "../../support/command.js";
import { startEndpoint } from "../../support/endpoint.js";
import { IDENTITY_SECRET, inSeconds, signed } from "../../support/identity.js";
import { startProvider } from "../../support/providers.js";
import { read } from "../../support/server.js";

const WHO = read({ execute: (_, { user = null, audience }) => ({ user, audience }) });

function start(t, options) {
  return startEndpoint(t, { identitySecret: IDENTITY_SECRET, tools: [WHO], ...options });
}

async function clientOf(t, { endpoint }, identity) {
  const fetch = (request) => endpoint.fetch(request);
  const client = await createClient({ endpoint: "http://shop.test", fetch, identity });
  t.after(() => client.close());
  return client;
}

const opening = (token) => ({
  method: "POST",
  body: "{}",
  headers: { "content-type": "application/json", "callgate-identity": token },
});

test("a token says who is calling, and identify speaks for a request without one", async (t) => {
  const shop = await start(t, { identify: () => ({ audience: "guest" }) });
  const long = `{"sub":"a","exp":${inSeconds(60)},"user":{"account":9007199254740993}}`;
  for (const [token, audience, user] of [
    [
      signed({ sub: "ann", audience: "member", user: { id: "bob", vip: true } }),
      "member",
      { id: "ann", vip: true },
    ],
    [signed({ sub: "early", nbf: inSeconds(50) }), "public", { id: "early" }],
    [signed({ sub: 42, user: [] }), "public", { id: "42" }],
    [signed(long), "public", { id: "a", account: 9007199254740993n }],
    [undefined, "guest", null],
  ]) {
    const { result } = await (await clientOf(t, shop, token)).run({
      name: "look_up",
      arguments: {},
    });
    assert.deepEqual(result, { user, audience });
  }
});

test("a forged, unsigned, expired or incomplete token never passes", async (t) => {
  const shop = await start(t);
  const sub = "ann";
  const [head, , signature] = signed({ sub }).split(".");
  const refused = [
    signed({ sub }, { secret: IDENTITY_SECRET.toUpperCase() }),
    signed({ sub }, { alg: "none" }),
    signed({ sub }, { alg: "HS512" }),
    [head, signed({ sub, audience: "staff" }).split(".")[1], signature].join("."),
    signed({ sub, exp: undefined }),
    signed({ sub, exp: Date.now() }),
    signed({ sub, nbf: inSeconds(300) }),
    signed({ sub: "" }),
    signed({ sub: null }),
    signed({ sub, audience: ["staff"] }),
    signed({ sub, user: "ann" }),
    "undefined",
  ].map((token) => [token, "bad_identity"]);

  for (const [token, code] of [
    ...refused,
    [signed({ sub, exp: inSeconds(-1) }), "identity_expired"],
  ]) {
    const response = await shop.send("/sessions", opening(token));
    assert.deepEqual([response.status, (await response.json()).code], [401, code], token);
  }
  assert.deepEqual(shop.errors, []);
});

test("a renewed token keeps the conversation, even after an expiry, and another user's ends it", async (t) => {
  const provider = await startProvider("openai-chat", [{ text: "One." }, { text: "Two." }]);
  t.after(provider.close);
  const shop = await start(t, { model: { format: "openai-chat", name: "m", url: provider.url } });
  let token = signed({ sub: "ann" });
  const client = await clientOf(t, shop, async () => token);
  async function endOf(events) {
    let last;
    for await (last of events) {
      // Only the last event matters.
    }
    return last.error?.code ?? last.reason;
  }
  const texts = async () => (await client.transcript()).map(({ text }) => text);

  await endOf(client.chat("First"));
  token = signed({ sub: "ann", exp: inSeconds(-1) });
  assert.equal(await endOf(client.chat("Second")), "identity");
  token = signed({ sub: "ann", exp: inSeconds(900), user: { vip: true } });
  assert.equal(await endOf(client.retry()), "complete");
  assert.deepEqual(await texts(), ["First", "One.", "Second", "Two."]);

  token = signed({ sub: "bob" });
  await client.refresh();
  assert.deepEqual(await texts(), []);
});

test("a secret that could be guessed stops the start", async (t) => {
  for (const identitySecret of ["", "short", null]) {
    await assert.rejects(start(t, { identitySecret }), /`identitySecret`.* 32 bytes/);
  }
});

test("callgate serve takes the secret from its environment", async (t) => {
  const site = project(t, {
    "callgate.json": { tools: [{ ...stockTool, run: "page", audiences: ["member"] }] },
    ".env": `CALLGATE_IDENTITY_SECRET=${IDENTITY_SECRET}\n`,
  });
  const { send } = await site.serve("--env .env");
  const response = await send("/sessions", opening(signed({ sub: "ann", audience: "member" })));
  assert.equal((await response.json()).manifest.tools.length, 1);
});
