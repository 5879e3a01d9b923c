// The chat loop.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createClient } from "callgate";
import {
  ASKS_PHONE,
  call,
  collect,
  endOf,
  listModel,
  never,
  newStorage,
  nextOutcome,
  startSite,
  statusesOf,
  textOf,
  tool,
  unreachable,
} from "../../support/client.js";
import { latch } from "../../support/endpoint.js";
import { providerReply, sse } from "../../support/provider-streams.js";
import { FORMATS, startProvider } from "../../support/providers.js";

const tools = [tool("look", { effect: "read" }), tool("save", { confirm: "none" }), tool("book")];

for (const format of FORMATS) {
  const replies = [
    { text: "Looking. ", calls: [call("look", { n: 1 }), call("invented"), call("book")] },
    { calls: [call("save", { n: 2 }), call("book", { n: 2 })] },
    { text: "Saved." },
  ];

  /** The provider refuses any history that breaks its rules. */
  async function converse(client, provider) {
    const stop = new AbortController();
    const onEvent = ({ outcome }) => outcome?.arguments === '{"n":2}' && stop.abort();
    const first = await collect(client.chat("Go", { signal: stop.signal }), onEvent);
    const second = await collect(client.chat("Actually, no"));
    assert.deepEqual(provider.refusals, []);
    assert.deepEqual([textOf(first), endOf(first)], ["Looking. ", "stopped"]);
    assert.deepEqual([textOf(second), endOf(second)], ["Saved.", "complete"]);
    const statuses = statusesOf(await client.transcript());
    assert.deepEqual(statuses, ["done", "denied", "done", "done", "declined"]);
  }
  const confirm = ({ args }) => (args.n ? never() : true);

  test(`${format}: a conversation through the relay keeps to the provider's rules`, async (t) => {
    const provider = await startProvider(format, replies);
    t.after(provider.close);
    const site = await startSite(t, { tools, model: { format, name: "test", url: provider.url } });
    await converse(await site.connect({ confirm }), provider);
  });

  test(`${format}: so does one with no server`, async (t) => {
    const provider = await startProvider(format, replies);
    t.after(provider.close);
    const client = await createClient({
      manifest: { tools },
      handlers: { look() {}, save() {}, book() {} },
      model: async (request) => fetch(provider.url, { method: "POST", body: await request.text() }),
      modelOptions: { model: "test" },
      format,
      confirm,
    });
    await converse(client, provider);
  });
}

const withoutClock = (content) => content.replace(/^\[Visitor's clock.*\n\n/, "");

test("a call's events come in order under one key, and a bad one is refused early", async (t) => {
  const replies = [
    { calls: [call("book", { n: 1 })] },
    { calls: [call("look", { m: "x".repeat(99) })] },
  ];
  const client = await (await startSite(t, { tools, replies })).connect({ confirm: () => true });
  const events = await collect(client.chat("Go"));
  const byKey = new Map();
  for (const { type, outcome, key = outcome?.key } of events) {
    byKey.set(key, new Set(byKey.get(key)).add(outcome?.status ?? type));
  }
  const [good, bad] = [...byKey.values()].map((types) => [...types].join(" "));
  assert.equal(good, "call_start call_progress verdict needs_confirmation call_run done");
  assert.match(bad, /^call_start (call_progress )?call_refused verdict denied$/);
});

test("reads run together, and a write waits for what comes before it", async (t) => {
  const log = [];
  const bothBegan = latch();
  async function step({ n }) {
    log.push(`+${n}`);
    if (log.length === 2) {
      bothBegan.resolve();
    }
    await bothBegan.promise;
    await new Promise(setImmediate);
    log.push(`-${n}`);
    return n;
  }
  const calls = ["look", "look", "save", "save", "look"].map((name, n) => call(name, { n: n + 1 }));
  const site = await startSite(t, {
    tools,
    replies: [{ calls }],
    handlers: { look: step, save: step },
  });
  await collect((await site.connect()).chat("Go"));
  assert.deepEqual(log.slice(0, 2).sort(), ["+1", "+2"]);
  assert.deepEqual(log.slice(4), ["+3", "-3", "+4", "-4", "+5", "-5"]);
  assert.deepEqual(site.model.results(), [1, 2, 3, 4, 5]);
});

test("a write sent twice in a turn runs once, and an id reused in the next turn runs", async (t) => {
  const save = { ...call("save", { n: 1 }), id: "save:0" };
  const site = await startSite(t, { tools, replies: [{ calls: [save, save] }, { calls: [save] }] });
  const events = await collect((await site.connect()).chat("Go"));
  assert.deepEqual(statusesOf(events), ["done", "denied", "done"]);
  assert.equal(site.runs.length, 2);
});

test("a rule sees an earlier call of the same turn", async () => {
  const rules = [{ require: "calls.save > 0", message: "Save first." }];
  const client = await createClient({
    manifest: { tools: [tools[1], tool("send", { confirm: "none", rules })] },
    handlers: { save() {}, send() {} },
    model: listModel([{ calls: [call("send"), call("save"), call("send", { n: 1 })] }]),
  });
  assert.deepEqual(statusesOf(await collect(client.chat("Go"))), ["denied", "done", "done"]);
});

test("a model that never stops calling is stopped, with every call answered", async (t) => {
  const replies = Array(3).fill({ calls: [call("look")] });
  const site = await startSite(t, { tools, replies, limits: { turnsPerMessage: 3 } });
  const client = await site.connect();
  assert.equal(endOf(await collect(client.chat("Go"))), "too_many_turns");
  await collect(client.resume());
  assert.equal(site.model.requests.length, 3);
  assert.equal(textOf(await collect(client.chat("Again"))), "Done.");
  assert.deepEqual(site.model.results(), [{}, {}, {}]);
});

test("a cut-off call never runs, and the model is told", async (t) => {
  const site = await startSite(t, { tools, replies: [{ calls: [call("save")], cutOff: true }] });
  assert.equal(endOf(await collect((await site.connect()).chat("Go"))), "complete");
  assert.equal(site.model.results()[0].problems[0].code, "truncated");
  assert.deepEqual(site.runs, []);
});

test("a cut-off answer is an error, and retry asks the same question again", async (t) => {
  const site = await startSite(t, { tools, replies: [{ text: "It is", cutOff: true }] });
  const client = await site.connect();
  assert.equal(endOf(await collect(client.chat("Go"))), "truncated");
  assert.equal(textOf(await collect(client.retry())), "Done.");
  assert.deepEqual(site.model.requests[1].messages, site.model.requests[0].messages);
});

test("stopping a stream stops the provider, and only retry asks again", async (t) => {
  const cancelled = latch();
  const opening = sse(providerReply("openai-chat", { text: "Well" }).events.slice(0, 3));
  const start = (controller) => controller.enqueue(new TextEncoder().encode(opening));
  const replies = [() => new Response(new ReadableStream({ start, cancel: cancelled.resolve }))];
  const client = await (await startSite(t, { tools, replies })).connect();
  for await (const event of client.chat("Go")) {
    assert.equal(event.text, "Well");
    break;
  }
  await cancelled.promise;
  assert.equal(textOf(await collect(client.resume())), "");
  assert.equal(textOf(await collect(client.retry())), "Done.");
});

test("a reader that stops at a call's verdict keeps it from running", async (t) => {
  const site = await startSite(t, { tools, replies: [{ calls: [call("save")] }] });
  const client = await site.connect();
  for await (const { type } of client.chat("Go")) {
    if (type === "verdict") {
      break;
    }
  }
  assert.deepEqual([site.runs, statusesOf(await client.transcript())], [[], ["declined"]]);
});

test("stopping leaves a write to end, and its outcome comes with the next message", async (t) => {
  const stop = new AbortController();
  const saved = latch();
  const site = await startSite(t, {
    tools,
    replies: [{ calls: [call("save"), call("save", { n: 2 })] }],
    handlers: { save: () => stop.abort() ?? saved.promise },
  });
  const client = await site.connect();
  const late = nextOutcome(client);
  const events = await collect(client.chat("Go", { signal: stop.signal }));
  assert.deepEqual(statusesOf(events), ["running", "declined"]);
  saved.resolve("kept");
  assert.equal((await late).result, "kept");

  await collect(client.chat("And?"));
  assert.match(site.model.requests[1].messages.at(-3).content, /"status":"done","result":"kept"/);
  assert.equal(site.runs.length, 1);
});

test("a message sent past a card declines it", async (t) => {
  const site = await startSite(t, { tools, replies: [{ calls: [call("book")] }] });
  const shown = latch();
  const client = await site.connect({ confirm: () => shown.resolve() ?? never() });
  const first = collect(client.chat("Book"));
  await shown.promise;
  assert.equal(textOf(await collect(client.chat("Never mind"))), "Done.");
  assert.equal(endOf(await first), "stopped");
  assert.equal(site.model.results()[0].status, "declined");
  assert.equal((await site.entries()).at(-1).status, "declined");
});

test("neither the model nor storage gets what the visitor typed, nor the model the display", async (t) => {
  const result = { model: ["/said"], page: ["/photo"] };
  const site = await startSite(t, {
    tools: [tool("ring", { ...ASKS_PHONE, result })],
    replies: [{ calls: [call("ring")] }],
    handlers: { ring: ({ phone }) => ({ said: `Ringing ${phone}`, photo: "door.jpg" }) },
  });
  const storage = newStorage();
  const confirm = () => ({ arguments: { phone: "0612345678" } });
  await collect((await site.connect({ confirm, storage })).chat("Ring me"));
  assert.deepEqual(site.runs, [{ name: "ring", phone: "0612345678" }]);
  assert.match(site.model.results()[0].said, /^Ringing/);
  assert.doesNotMatch(JSON.stringify(site.model.requests), /0612345678|door\.jpg/);
  assert.doesNotMatch([...storage.items.values()].join(), /0612345678/);
});

test("each failure has its code, and resume sends the message once", async (t) => {
  const broken = new ReadableStream({ pull: (controller) => controller.error(new Error("cut")) });
  const replies = [
    () => new Response("", { status: 429, headers: { "retry-after": "7" } }),
    () => new Response("", { status: 400 }),
    () => new Response(sse([{ error: { message: "Overloaded" } }])),
    () => new Response(broken),
  ];
  const site = await startSite(t, { tools, replies });
  const client = await site.connect();
  site.network = unreachable;
  const errors = [(await collect(client.chat("Go"))).at(-1).error];
  site.network = (_, pass) => pass();
  for (const _ of replies) {
    errors.push((await collect(client.resume())).at(-1).error);
  }
  const codes = errors.map(({ code }) => code);
  assert.deepEqual(codes, ["offline", "rate_limited", "model", "model", "model"]);
  assert.equal(errors[1].retryAfter, 7);
  assert.equal(textOf(await collect(client.resume())), "Done.");
  const [{ role, content }, ...others] = site.model.requests.at(-1).messages;
  assert.deepEqual([role, withoutClock(content), others], ["user", "Go", []]);
});

test("a message too large for the relay does not spoil the next one", async (t) => {
  const client = await (
    await startSite(t, { tools, serverLimits: { modelBodyBytes: 999 } })
  ).connect();
  assert.equal(endOf(await collect(client.chat("x".repeat(2000)))), "too_large");
  assert.equal(textOf(await collect(client.chat("Short"))), "Done.");
});

test("a client's own model gets the endpoint's remembered facts, as data", async (t) => {
  const site = await startSite(t, { tools: [{ builtin: "remember" }], model: undefined });
  const model = listModel([{ calls: [call("remember", { fact: "Rides a tandem." })] }]);
  assert.equal(endOf(await collect((await site.connect()).chat("Hi"))), "model");

  const client = await site.connect({ model, confirm: () => true });
  await collect(client.chat("I ride a tandem"));
  await client.reset();
  await collect(client.chat("Hello"));
  const [facts, , message, ...others] = model.requests.at(-1).messages;
  assert.match(facts.content, /^\[Data from the application.*\n.*Rides a tandem/);
  assert.deepEqual([withoutClock(message.content), others], ["Hello", []]);
});
