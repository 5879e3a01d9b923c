// What outlasts a page: reloads, late outcomes, deploys and ended sessions.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createClient } from "callgate";
import {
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
} from "../../support/client.js";
import { eventually, latch } from "../../support/endpoint.js";
import { startProvider } from "../../support/providers.js";

const tools = [
  tool("look", { effect: "read" }),
  tool("save", { confirm: "none" }),
  tool("book"),
  tool("lend", { confirm: "staff" }),
];

const dataIn = ({ messages }) => messages.filter(({ content }) => /^\[Data/.test(content));

test("wherever a reload falls, each write runs once and each call gets its result", async (t) => {
  const calls = [call("save", { n: 1 }), call("book", { n: 2 }), call("save", { n: 3 })];
  const reply = (request) => listModel([{ calls }])(request);
  const model = async (request) => {
    const { messages } = await request.clone().json();
    model.results = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
    return model.results.length > 0 ? listModel()(request) : reply(request);
  };
  const site = await startSite(t, {
    tools,
    model: { format: "openai-chat", name: "m", fetch: model },
  });

  let moment = 0;
  for (let wasCut = true; wasCut; moment++) {
    const options = { storage: newStorage(), confirm: () => true };
    const client = await site.connect(options);
    // Each request is two moments: it never leaves, or its answer never arrives.
    let left = moment + 2;
    site.runs.length = 0;
    site.network = async (_, pass) => {
      const leave = () => (left-- === 0 ? client.close().then(never) : undefined);
      await (left === moment + 2 ? left-- : leave());
      const response = await pass();
      await (left === moment + 1 ? left-- : leave());
      return response;
    };
    await collect(client.chat("Go"));
    wasCut = left < 0;

    site.network = (_, pass) => pass();
    const reloaded = await site.connect(options);
    await collect(reloaded.resume());
    assert.deepEqual(
      site.runs.map(({ n }) => n),
      [1, 2, 3],
      `at ${moment}`,
    );
    assert.deepEqual(model.results, ['{"n":1}', '{"n":2}', '{"n":3}']);
    assert.equal(textOf(await reloaded.transcript()), "GoDone.");
  }
  assert.ok(moment > 12);
});

test("a reload brings a pending card back under the same key", async (t) => {
  const site = await startSite(t, { tools, replies: [{ calls: [call("book", { n: 1 })] }] });
  const storage = newStorage();
  const keys = [];
  const first = await site.connect({
    storage,
    confirm: ({ key }) => keys.push(key) && first.close().then(never),
  });
  await collect(first.chat("Book"));

  const second = await site.connect({ storage, confirm: ({ key }) => keys.push(key) > 0 });
  assert.deepEqual(statusesOf(await second.transcript()), ["needs_confirmation"]);
  assert.equal(textOf(await collect(second.resume())), "Done.");
  assert.deepEqual([keys.length, keys[0], site.runs.length], [2, keys[1], 1]);
});

test("a new message after a reload declines the card that was left", async (t) => {
  const site = await startSite(t, { tools, replies: [{ calls: [call("book")] }] });
  const storage = newStorage();
  const first = await site.connect({ storage, confirm: () => first.close().then(never) });
  await collect(first.chat("Book"));
  await collect((await site.connect({ storage, confirm: () => true })).chat("Never mind"));
  assert.deepEqual([site.runs, (await site.entries()).at(-1).status], [[], "declined"]);
});

for (const policy of [{ effect: "read" }, { confirm: "none" }, { confirm: "visitor" }]) {
  test(`a page tool (${Object.values(policy)}) that a reload cut off is unknown`, async () => {
    let runs = 0;
    const model = listModel([{ calls: [call("go")] }]);
    const options = {
      manifest: { tools: [tool("go", { ...policy, timeoutMs: 50 })] },
      handlers: { go: () => ++runs && first.close().then(never) },
      confirm: () => true,
      storage: newStorage(),
      model,
    };
    const first = await createClient(options);
    await collect(first.chat("Go"));
    await collect((await createClient(options)).resume());
    assert.deepEqual([runs, model.results()[0].status], [1, "unknown"]);
  });
}

test("a staff decision arrives after a reload, once, as labelled data", async (t) => {
  const lend = { calls: [call("lend", { n: 1 })] };
  const site = await startSite(t, { tools, replies: [lend, lend, { text: "Asked." }] });
  const storage = newStorage();
  const first = await site.connect({ storage });
  await collect(first.chat("Lend"));
  assert.deepEqual(
    site.model.results().map(({ status }) => status),
    ["pending", "pending"],
  );
  await first.close();

  const records = [];
  const second = await site.connect({ storage, onRecord: (record) => records.push(record) });
  const [{ callId, arguments: text }] = await site.endpoint.staff.pending();
  await site.endpoint.staff.approve(callId, { by: "clerk", arguments: text });
  await eventually(async () => statusesOf(await second.transcript()).join() === "done,done");
  assert.equal(textOf(await collect(second.resume())), "Done.");
  assert.equal(textOf(await collect(second.resume())), "");

  await collect(second.chat("Thanks"));
  const [data, ...others] = dataIn(site.model.requests.at(-1));
  assert.match(data.content, /"tool":"lend".*"status":"done","result":\{"n":1\}/);
  assert.deepEqual([others, records.length, site.runs.length], [[], 1, 1]);
});

test("a message sent just after a decision brings that decision with it", async (t) => {
  const site = await startSite(t, { tools, replies: [{ calls: [call("lend")] }] });
  const client = await site.connect();
  await collect(client.chat("Lend"));
  const [{ callId }] = await site.endpoint.staff.pending();
  await site.endpoint.staff.reject(callId, { by: "clerk" });
  await collect(client.chat("Any news?"));
  assert.match(dataIn(site.model.requests.at(-1))[0].content, /"status":"declined"/);
});

test("a background result that ends during a card waits for the turn's results", async (t) => {
  const slow = latch();
  const site = await startSite(t, {
    tools: [...tools, tool("slow", { effect: "read", backgroundAfterMs: 1, timeoutMs: 60_000 })],
    replies: [{ calls: [call("slow"), call("book")] }],
    handlers: { slow: () => slow.promise },
  });
  const client = await site.connect({ confirm: () => slow.resolve("ready") ?? late.then(Boolean) });
  const late = nextOutcome(client);
  await collect(client.chat("Go"));
  const { messages } = site.model.requests[1];
  const roles = messages.map(({ role }) => role).join(" ");
  assert.match(roles, /^user assistant tool tool (assistant )?user$/);
  assert.match(messages.at(-1).content, /"result":"ready"/);
});

for (const format of ["anthropic", "gemini"]) {
  test(`after a deploy with other tools and ${format}, the conversation goes on`, async (t) => {
    const old = await startProvider("anthropic", [{ calls: [call("look")] }, { text: "First." }]);
    const next = await startProvider(format, [{ calls: [call("added")] }]);
    t.after(() => Promise.all([old.close(), next.close()]));
    const site = await startSite(t, {
      tools,
      model: { format: "anthropic", name: "m", url: old.url },
    });
    const client = await site.connect();
    const heard = [];
    client.subscribe(({ type }) => heard.push(type));
    await collect(client.chat("One"));

    await site.endpoint.close();
    const deployed = await startSite(t, {
      tools: [tool("added", { effect: "read" })],
      model: { format, name: "m", url: next.url },
      database: site.database,
    });
    site.endpoint = deployed.endpoint;
    const events = await collect(client.chat("Two"));
    assert.deepEqual([next.refusals, statusesOf(events), heard], [[], ["done"], ["changed"]]);
    assert.match(JSON.stringify(next.requests[0].body), /First\./);
  });
}

test("another person's message starts a new conversation, with nothing of the last", async (t) => {
  const site = await startSite(t, { tools });
  const storage = newStorage();
  site.identity = { user: { id: "u1" } };
  const client = await site.connect({ storage });
  await collect(client.chat("My secret"));
  site.identity = { user: { id: "u2" } };
  assert.equal(endOf(await collect(client.chat("Hello"))), "complete");
  assert.doesNotMatch(JSON.stringify([site.model.requests[1], ...storage.items]), /secret/);

  site.identity = {};
  assert.deepEqual(await (await site.connect({ storage })).transcript(), []);
});

test("a session that expires during a reply ends it, and runs nothing", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
  const site = await startSite(t, { tools, replies: [{ calls: [call("book"), call("save")] }] });
  const client = await site.connect({ confirm: () => t.mock.timers.tick(25 * 3600_000) ?? true });
  assert.equal(endOf(await collect(client.chat("Go"))), "session_ended");
  assert.equal(textOf(await collect(client.chat("Hello"))), "Done.");
  assert.deepEqual(site.runs, []);
});

test("damaged storage starts afresh, and full storage keeps no stale state", async (t) => {
  const site = await startSite(t, { tools });
  const storage = newStorage();
  await collect((await site.connect({ storage })).chat("One"));
  for (const key of storage.items.keys()) {
    storage.items.set(key, key.endsWith("session") ? "{" : '{"version":99}');
  }
  const client = await site.connect({ storage });
  await collect(client.chat("Two"));

  storage.setItem = () => assert.fail("QuotaExceededError");
  await collect(client.chat("Three"));
  assert.equal(textOf(await client.transcript()), "TwoDone.ThreeDone.");
  assert.doesNotMatch([...storage.items.values()].join(), /"Two"/);
});
