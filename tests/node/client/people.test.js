// Whose a conversation is: signing in and out, and answers of staff that come late.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createClient } from "callgate";
import {
  ASKS_PHONE,
  call,
  collect,
  listModel,
  newStorage,
  nextOutcome,
  startSite,
  statusesOf,
  textOf,
  tool,
} from "../../support/client.js";
import { faultyProvider } from "../../support/faulty-provider.js";
import { DAY, stopClock } from "../../support/server.js";

const ANN = { audience: "member", user: { id: "ann" } };
const audiences = ["public", "member"];
const tools = [
  tool("lend", { confirm: "staff", audiences }),
  tool("ring", { ...ASKS_PHONE, audiences }),
  tool("orders", { effect: "read", audiences: ["member"] }),
];
const lend = () => [{ calls: [call("lend", { n: 1 })] }, { text: "Asked." }];

async function approve({ endpoint: { staff } }) {
  const [{ callId, arguments: text }] = await staff.pending();
  await staff.approve(callId, { by: "clerk", arguments: text });
}

/** Asserts that the visitor, and then the model, hear that the loan was approved. */
async function hears(site, client) {
  const { tool: name, status } = await nextOutcome(client);
  assert.deepEqual([name, status], ["lend", "done"]);
  assert.deepEqual(statusesOf(await client.transcript()), ["done"]);
  assert.equal(textOf(await collect(client.resume())), "Done.");
  assert.match(site.model.requests.at(-1).messages.at(-1).content, /"lend".*"status":"done"/);
}

test("a member's conversation is unreadable in storage, and gone once they sign out", async (t) => {
  const site = await startSite(t, { tools });
  const storage = newStorage();
  site.identity = ANN;
  await collect((await site.connect({ storage })).chat("My secret"));
  assert.doesNotMatch([...storage.items.values()].join(), /My secret|Done\./);

  const reloaded = await site.connect({ storage });
  assert.equal(textOf(await reloaded.transcript()), "My secretDone.");
  site.identity = {};
  await reloaded.recheck();
  assert.deepEqual(await reloaded.transcript(), []);

  site.paths.length = 0;
  await reloaded.recheck();
  assert.deepEqual(site.paths, []);
});

test("a visitor who signs in goes on, with a member's tools and storage", async (t) => {
  const replies = [{ text: "Hello." }, { calls: [call("orders")] }];
  const provider = faultyProvider("anthropic", {
    next: () => replies.shift() ?? { text: "None." },
  });
  const model = { format: "anthropic", name: "test", fetch: provider };
  const site = await startSite(t, { tools, model });
  const storage = newStorage();
  const client = await site.connect({ storage });
  await collect(client.chat("First words"));

  site.identity = ANN;
  await client.refresh();
  assert.doesNotMatch([...storage.items.values()].join(), /First words/);
  assert.deepEqual(statusesOf(await collect(client.chat("My orders?"))), ["done"]);
  assert.deepEqual(provider.broken, []);
  assert.match(provider.took.at(-1), /First words/);
});

test("with no server too, signing in keeps the conversation and signing out ends it", async () => {
  let user;
  const client = await createClient({ manifest: { tools }, model: listModel(), user: () => user });
  await collect(client.chat("One"));
  user = { id: "ann" };
  await collect(client.chat("Two"));
  assert.equal(textOf(await client.transcript()), "OneDone.TwoDone.");
  user = undefined;
  await client.recheck();
  assert.deepEqual(await client.transcript(), []);
});

test("a member who signed out hears staff's answer on signing in again", async (t) => {
  const site = await startSite(t, { tools, replies: lend() });
  site.identity = ANN;
  const client = await site.connect();
  await collect(client.chat("Lend"));
  site.identity = {};
  await client.refresh();
  await approve(site);
  await collect(client.chat("Anything for me?"));
  assert.doesNotMatch(JSON.stringify(site.model.requests.at(-1).messages), /\blend\b/i);

  site.identity = ANN;
  await client.refresh();
  await hears(site, client);
});

test("a visitor hears an answer that came after their session, once", async (t) => {
  const tick = stopClock(t);
  const site = await startSite(t, { tools, replies: lend() });
  const storage = newStorage();
  const first = await site.connect({ storage });
  await collect(first.chat("Lend"));
  await first.close();
  tick(2 * DAY);
  await approve(site);

  const second = await site.connect({ storage });
  await hears(site, second);
  await second.reset();
  assert.deepEqual(statusesOf(await collect(second.chat("Hello"))), []);
  assert.deepEqual(statusesOf(await second.transcript()), []);
});

test("a visitor hears an answer that came after a new conversation", async (t) => {
  const site = await startSite(t, { tools, replies: lend() });
  const client = await site.connect();
  await collect(client.chat("Lend"));
  await client.reset();
  assert.deepEqual(await client.transcript(), []);
  await approve(site);
  await hears(site, client);
});
