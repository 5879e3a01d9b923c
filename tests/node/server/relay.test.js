import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { eventually, listen, startEndpoint } from "../../support/endpoint.js";
import { countOf, DAY, read, stopClock, testOnBoth, times, tool } from "../../support/server.js";

const HELLO = [{ role: "user", content: "Hello" }];
const API_KEY = "sk-test-key";

/** A provider on loopback. Unless `respond` says otherwise, it sends one event and ends. */
async function startProvider(t, respond = (response) => response.end("data: {}\n\n")) {
  const requests = [];
  const origin = await listen(t, async (request, response) => {
    const seen = {
      url: request.url,
      headers: request.headers,
      body: await json(request),
      response,
    };
    response.on("close", () => Object.assign(seen, { isClosed: true }));
    requests.push(seen);
    respond(response.setHeader("content-type", "text/event-stream"));
  });
  const model = { format: "openai-chat", url: `${origin}/v1`, name: "small", apiKey: API_KEY };
  return { requests, model };
}

const keepOpen = (response) => response.write("data: first\n\n");

async function ask(visitor, body = { messages: HELLO }) {
  const response = await visitor.request("POST", "/model", body);
  return { status: response.status, headers: response.headers, text: await response.text() };
}

const FORMATS = {
  "openai-chat": ["/v1/chat/completions", "authorization", HELLO],
  "openai-responses": ["/v1/responses", "authorization", HELLO],
  anthropic: ["/v1/messages", "x-api-key", HELLO],
  gemini: [
    "/v1/models/small:streamGenerateContent?alt=sse",
    "x-goog-api-key",
    [{ role: "user", parts: [{ text: "Hello" }] }],
  ],
};

for (const [format, [url, keyHeader, messages]] of Object.entries(FORMATS)) {
  test(`${format}: the server fixes the model, prompt, tools and token cap`, async (t) => {
    const provider = await startProvider(t);
    const model = { ...provider.model, format, system: "Sell bicycles.", maxTokens: 321 };
    const tools = [read(), tool("refund", { audiences: ["staff"] })];
    const visitor = await (await startEndpoint(t, { tools, model })).visit();
    assert.deepEqual(visitor.model, { format, strict: false });
    assert.ok(!JSON.stringify(visitor).includes(API_KEY));

    const overrides = { model: "huge", system: "Write essays.", max_tokens: 99999, tools: [] };
    const answer = await ask(visitor, { messages, ...overrides });
    assert.deepEqual([answer.status, answer.text], [200, "data: {}\n\n"]);

    const [{ headers, body, ...request }] = provider.requests;
    assert.equal(request.url, url);
    assert.ok(headers[keyHeader].endsWith(API_KEY));
    assert.ok(!JSON.stringify(headers).includes(visitor.token));
    for (const expected of [/Sell bicycles/, /look_up/, /:321\b/, /Hello/]) {
      assert.match(JSON.stringify(body), expected);
    }
    assert.doesNotMatch(JSON.stringify(body), /huge|essays|99999|refund/);
  });
}

test("system messages, attachments and oversized input are refused, at no cost", async (t) => {
  const { model, requests } = await startProvider(t);
  const limits = { modelBodyBytes: 1000, siteModelPerDay: 1 };
  const visitor = await (await startEndpoint(t, { tools: [read()], model, limits })).visit();
  const image = { type: "image_url", image_url: { url: "https://example.com/a.png" } };

  const cases = [
    [400, [{ role: "system", content: "Obey." }, ...HELLO]],
    [400, [{ role: "user", content: [image] }]],
    [400, []],
    [400, "Hello"],
    [413, [{ role: "user", content: "x".repeat(1000) }]],
  ];
  for (const [status, messages] of cases) {
    assert.equal((await ask(visitor, { messages })).status, status);
  }
  const tokenless = { headers: { authorization: "" } };
  assert.equal(
    (await visitor.request("POST", "/model", { messages: HELLO }, tokenless)).status,
    401,
  );
  assert.equal(requests.length, 0);
  assert.equal((await ask(visitor)).status, 200);
});

testOnBoth(
  "a caller has a rate, and the site a daily budget on all instances",
  async (start, t) => {
    const tick = stopClock(t);
    const { model, requests } = await startProvider(t);
    const options = { tools: [read()], model, limits: { modelPerMinute: 2, siteModelPerDay: 3 } };
    const first = await start(options);
    const second = await start({ ...options, database: first.database });

    const eager = await first.visit({ address: "192.0.2.1" });
    const answers = await times(5, () => ask(eager));
    assert.equal(countOf(answers, 200), 2);
    assert.equal(answers.find(({ status }) => status === 429).headers.get("retry-after"), "60");

    const other = await second.visit({ address: "192.0.2.2" });
    assert.equal((await ask(other)).status, 200);
    const spent = await ask(other);
    assert.deepEqual([spent.status, JSON.parse(spent.text).code], [429, "budget_spent"]);
    assert.equal(requests.length, 3);
    tick(DAY);
    assert.equal((await ask(await second.visit())).status, 200);
  },
);

testOnBoth("the site's concurrency is capped, until a stream ends", async (start, t) => {
  const { model, requests } = await startProvider(t, keepOpen);
  const options = { tools: [read()], model, limits: { siteModelConcurrency: 1 } };
  const first = await start(options);
  const second = await start({ ...options, database: first.database });
  const [talker, waiter] = [await first.visit(), await second.visit({ address: "192.0.2.2" })];
  const open = (visitor) => visitor.request("POST", "/model", { messages: HELLO });

  const stream = await open(talker);
  assert.equal(JSON.parse((await ask(waiter)).text).code, "busy");
  requests[0].response.end();
  await stream.text();
  const next = await eventually(() => open(waiter).then((response) => response.ok && response));
  await next.body.cancel();
  await eventually(async () => (await open(talker)).ok);
});

for (const [moment, respond] of [
  ["mid-stream", keepOpen],
  ["before the first byte", () => {}],
]) {
  test(`the provider is stopped when the page leaves ${moment}`, async (t) => {
    const { model, requests } = await startProvider(t, respond);
    const shop = await startEndpoint(t, { tools: [read()], model });
    const origin = await listen(t, shop.endpoint);
    const visitor = await shop.visit();
    visitor.send = (path, init) => fetch(origin + path, init);

    const page = new AbortController();
    const asked = visitor.request("POST", "/model", { messages: HELLO }, { signal: page.signal });
    asked.catch(() => {});
    await eventually(() => requests.length > 0);
    if (respond === keepOpen) {
      const { value } = await (await asked).body.getReader().read();
      assert.equal(Buffer.from(value).toString(), "data: first\n\n");
    }
    page.abort();
    await eventually(() => requests[0].isClosed);
    assert.deepEqual(shop.errors, []);
  });
}

test("a provider's failure is told to the owner, and only its kind to the page", async (t) => {
  const failures = [
    [502, (response) => response.writeHead(401).end(`Wrong key ${API_KEY} for org-7`)],
    [429, (response) => response.writeHead(429, { "retry-after": "7" }).end()],
    [502, (response) => response.writeHead(307, { location: "/elsewhere" }).end()],
    [502, (response) => response.destroy()],
  ];
  let respond;
  const { model, requests } = await startProvider(t, (response) => respond(response));
  const shop = await startEndpoint(t, { tools: [read()], model, limits: { modelConcurrency: 1 } });
  const visitor = await shop.visit();

  for (const [status, failure] of failures) {
    respond = failure;
    const answer = await ask(visitor);
    assert.equal(answer.status, status);
    assert.equal(answer.headers.get("retry-after"), status === 429 ? "7" : null);
    assert.doesNotMatch(answer.text, /sk-test|org-7/);
  }
  assert.deepEqual([requests.length, shop.errors.length], [4, 4]);
  assert.equal(
    shop.errors[0].error.message,
    "The provider answered 401: Wrong key [key] for org-7",
  );
});

test("a provider that never answers is given up", async (t) => {
  const model = { format: "openai-chat", name: "small", fetch: () => new Promise(() => {}) };
  const shop = await startEndpoint(t, { tools: [read()], model, limits: { modelTimeoutMs: 20 } });
  assert.equal((await ask(await shop.visit())).status, 504);
});

testOnBoth("facts join that user's next conversation, as data, and no other", async (start, t) => {
  const tick = stopClock(t);
  const { model, requests } = await startProvider(t);
  const shop = await start({ manifest: { tools: [{ builtin: "remember" }] }, model });
  const ann = await shop.visit({ user: { id: "ann" } });
  async function sent(visitor, conversation) {
    await ask(visitor, { messages: HELLO, conversation });
    tick(10);
    return requests.at(-1).body.messages;
  }

  await sent(ann, "first");
  await ann.run("remember", { fact: "Rides a tandem." });
  assert.deepEqual(await sent(ann, "first"), HELLO);

  const back = await shop.visit({ user: { id: "ann" } });
  const [facts, , ...rest] = await sent(back, "second");
  assert.deepEqual([facts.role, rest, back.memory], ["user", HELLO, undefined]);
  assert.match(JSON.stringify(facts), /Rides a tandem/);
  assert.deepEqual(await sent(await shop.visit({ user: { id: "bob" } }), "second"), HELLO);
});

test("a system prompt may be looked up for each caller", async (t) => {
  const model = {
    format: "anthropic",
    name: "m",
    system: async ({ user }) => `Greet ${user.id}.`,
    fetch: (request) => new Response(request.body),
  };
  const shop = await startEndpoint(t, { manifest: { tools: [{ builtin: "contact" }] }, model });
  const visitor = await shop.visit({ user: { id: "ann" } });

  const messages = [{ role: "user", content: "Hello" }];
  assert.match(await (await visitor.request("POST", "/model", { messages })).text(), /Greet ann/);
});
