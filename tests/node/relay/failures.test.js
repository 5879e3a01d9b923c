// How a provider's failures reach the owner and the page.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { listen } from "../../support/endpoint.js";
import { FORMATS, providerReply, sse } from "../../support/provider-streams.js";
import { answering, refusing, startRelay, streamOf } from "../../support/relay.js";

const opening = (format) => sse(providerReply(format, { text: "Hello there" }).events.slice(0, -1));

/** A body that has `text`, and then neither ends nor says more. */
const stalling = (text) =>
  streamOf(new ReadableStream({ start: (body) => body.enqueue(Buffer.from(text)) }));

describe("retries", { concurrency: true }, () => {
  for (const status of [408, 429, 500, 503, 529]) {
    test(`one ${status} is not noticed`, async (t) => {
      const { ask, errors } = await startRelay(t, {}, (_body, _request, count) =>
        count === 1 ? refusing(status, "Later") : answering("openai-chat"),
      );
      assert.deepEqual([(await ask()).turn.text, errors], ["Hi", []]);
    });
  }

  test("there are two, each after the time asked for", async (t) => {
    const times = [];
    const { ask, heard } = await startRelay(t, {}, () => {
      times.push(performance.now());
      return refusing(429, "Slow down", { "retry-after": "1" });
    });
    assert.deepEqual([(await ask()).code, times.length, heard().length], ["busy", 3, 1]);
    assert.ok(times[1] - times[0] >= 990);
  });

  test("there is none for an account with no credit, which the owner is told", async (t) => {
    const { ask, heard, requests } = await startRelay(t, {}, () =>
      refusing(429, { code: "insufficient_quota" }),
    );
    assert.deepEqual([(await ask()).code, requests.length], ["model_error", 1]);
    assert.match(heard()[0], /no credit left/);
  });
});

const RATE_LIMITS = [
  { type: "rate_limit_error", message: "Please reduce the prompt length, or try again later." },
  { status: "RESOURCE_EXHAUSTED", message: "Exceeded: generate_content_input_token_count" },
];

test("a rate limit is not a full context, whatever it advises", async (t) => {
  let respond;
  const { ask } = await startRelay(t, {}, () => respond());
  for (const error of [...RATE_LIMITS, { message: "Slow down, or reduce the length." }]) {
    respond = () => refusing(429, error, { "retry-after": "30" });
    const { status, code, headers } = await ask();
    assert.deepEqual([status, code, headers.get("retry-after")], [429, "busy", "30"]);
  }
  for (const error of RATE_LIMITS) {
    respond = () => streamOf(sse([{ error }]));
    const { turn } = await ask();
    assert.deepEqual([turn.status, turn.code], ["failed", undefined]);
  }
});

test("a request that is larger than a minute's tokens gets a lower cap, and then less history", async (t) => {
  const message = "Request too large for small on tokens per min (TPM): Limit 6000.";
  let room = 5000;
  const { ask, requests } = await startRelay(t, {}, ({ max_tokens: cap }) =>
    cap > room ? refusing(429, { code: "rate_limit_exceeded", message }) : answering("openai-chat"),
  );
  assert.equal((await ask()).turn.text, "Hi");
  room = 0;
  assert.equal((await ask()).code, "too_large");
  assert.deepEqual(
    requests.map(({ body }) => body.max_tokens),
    [16_000, 4096, 16_000, 4096, 1024],
  );
});

test("a full context, a large body and a filter have their codes, before or in the stream", async (t) => {
  const errors = [
    ["context_full", 400, { code: "context_length_exceeded", message: "Secret" }],
    ["too_large", 413, { type: "request_too_large", message: "Secret" }],
    ["filtered", 400, { code: "content_filter", message: "Secret" }],
  ];
  for (const format of FORMATS) {
    let respond;
    const { ask } = await startRelay(t, { format }, () => respond());
    for (const [code, status, error] of errors) {
      respond = () => refusing(status, error);
      const before = await ask();
      respond = () => streamOf(sse([{ error }]));
      const within = await ask();
      assert.deepEqual([before.status, before.code, within.turn.code], [status, code, code]);
      assert.doesNotMatch(before.text + within.text, /Secret/);
    }
  }
});

for (const format of FORMATS) {
  test(`${format}: a whole stream passes unchanged, and the owner hears nothing`, async (t) => {
    const { stream } = providerReply(format, { text: "Köln", calls: [{ name: "look_up" }] });
    const bytes = Array.from(Buffer.from(stream), (byte) => Uint8Array.of(byte));
    const { ask, errors } = await startRelay(t, { format }, () =>
      streamOf(ReadableStream.from(bytes)),
    );
    assert.deepEqual([(await ask()).text, errors], [stream, []]);
  });

  test(`${format}: an error after a 200 is told to the owner alone`, async (t) => {
    const error = sse([{ type: "error", error: { message: "Key sk-1 of org-7 broke" } }]);
    const { ask, heard } = await startRelay(t, { format, apiKey: "sk-1" }, () =>
      stalling(opening(format) + error),
    );
    const { text, turn } = await ask();
    assert.deepEqual([turn.status, turn.text], ["failed", "Hello there"]);
    assert.doesNotMatch(text, /org-7/);
    assert.match(heard().join(), /Key \[key\] of org-7 broke/);
  });

  test(`${format}: the owner hears of a reply that ran into the token cap`, async (t) => {
    const { ask, heard } = await startRelay(t, { format }, () =>
      streamOf(providerReply(format, { cutOff: true }).stream),
    );
    assert.equal((await ask()).turn.code, "token_cap");
    assert.match(heard().join(), /cut off.*model\.maxTokens/);
  });
}

test("a dropped stream ends in an error event, with nothing on the standard error", async (t) => {
  const logged = t.mock.method(console, "error");
  const url = await listen(t, (_, response) =>
    response.write(`${opening("openai-chat")}data: {"cho`, () => response.destroy()),
  );
  const shop = await startRelay(t, { url, fetch: undefined });
  const origin = await listen(t, shop.endpoint);
  const visitor = await shop.visit();
  visitor.send = (path, init) => fetch(origin + path, init);

  const { turn } = await shop.ask({}, visitor);
  assert.deepEqual([turn.status, logged.mock.callCount()], ["failed", 0]);
  assert.match(turn.error, /no whole answer/);
  assert.match(shop.heard().join(), /dropped/);
});

test("a provider that falls silent is given up, before its first byte or after", async (t) => {
  let respond = () => new Promise(() => {});
  const limits = { modelSilenceMs: 50 };
  const { ask, heard } = await startRelay(t, {}, () => respond(), { limits });
  assert.equal((await ask()).status, 504);
  respond = () => stalling(opening("openai-chat"));
  assert.equal((await ask()).turn.status, "failed");
  assert.deepEqual(
    heard().map((message) => message.includes("limits.modelSilenceMs")),
    [true, true],
  );
});

test("Responses' events do not bring the system prompt to the page", async (t) => {
  const format = "openai-responses";
  const { ask } = await startRelay(t, { format, system: "Secret." }, ({ instructions }) => {
    const echo = (event) =>
      event.response ? { ...event, response: { ...event.response, instructions } } : event;
    return streamOf(sse(providerReply(format, { text: "Hi" }).events.map(echo)));
  });
  const { text, turn } = await ask();
  assert.deepEqual([turn.status, turn.text], ["complete", "Hi"]);
  assert.match(text, /"instructions":null/);
  assert.doesNotMatch(text, /Secret/);
});

test("a call written as text is not run or shown, and the owner is told why", async (t) => {
  const { ask, heard } = await startRelay(t, {}, () =>
    answering("openai-chat", '<tool_call>{"name":"look_up","arguments":{}}</tool_call>'),
  );
  const { turn } = await ask();
  assert.deepEqual([turn.text, turn.calls, turn.code], ["", [], "unparsed_call"]);
  assert.match(heard().join(), /does not parse tool calls/);
});

test("an endless event is refused, and none of it is passed on", async (t) => {
  let sent = 0;
  function pull(body) {
    body.enqueue(Buffer.from((sent++ === 0 ? 'data: {"a":"' : "") + "x".repeat(1 << 16)));
  }
  const { ask, heard } = await startRelay(t, {}, () => streamOf(new ReadableStream({ pull })));
  const { text, turn } = await ask();
  assert.deepEqual([turn.status, text.length < 500, sent < 70], ["failed", true, true]);
  assert.match(heard().join(), /bytes in one event/);
});
