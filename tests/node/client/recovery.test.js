// How a conversation goes on after the model or its provider has failed it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createClient } from "callgate";
import {
  call,
  collect,
  endOf,
  never,
  startSite,
  statusesOf,
  textOf,
  tool,
} from "../../support/client.js";
import { FORBIDDEN, faultyProvider } from "../../support/faulty-provider.js";
import { FORMATS } from "../../support/provider-streams.js";

const tools = [
  tool("book", { properties: { note: { type: "string" } } }),
  tool("save", { confirm: "none" }),
];

/** A client with no server, whose provider gives `replies` and then "Done.". */
async function chatWith(format, { replies = [], window, ...options } = {}) {
  const next = () => replies.shift() ?? { text: "Done." };
  const model = faultyProvider(format, { next, window });
  const handlers = { book() {}, save() {} };
  const client = await createClient({ manifest: { tools }, handlers, model, format, ...options });
  const say = async (text) => endOf(await collect(client.chat(text)));
  return { client, model, say };
}

for (const format of FORMATS) {
  test(`${format}: a full context loses its oldest exchanges, whole`, async () => {
    const replies = Array(12)
      .fill([{ calls: [call("save")] }, { text: "Saved." }])
      .flat();
    const { client, model, say } = await chatWith(format, { replies, window: 2500 });
    for (let id = 0; id < 12; id++) {
      assert.equal(await say(`Message ${id}.`), "complete");
    }
    assert.deepEqual(model.broken, []);
    assert.doesNotMatch(model.took.at(-1), /Message 0\./);
    assert.match(model.took.at(-1), /^\[\{"role":"user"[^}]*Message \d+\..*Message 11\./);
    assert.match(model.took.at(-1), /Message 10\./);
    assert.equal((await client.transcript()).length, 36);
  });

  test(`${format}: a filtered or oversized message is left out, and nothing else`, async () => {
    const { model, say } = await chatWith(format, { window: 2000 });
    const ends = [];
    for (const text of ["First", FORBIDDEN, FORBIDDEN, "x".repeat(2000), "Last"]) {
      ends.push(await say(text));
    }
    assert.deepEqual(ends, ["complete", "filtered", "filtered", "too_large", "complete"]);
    assert.match(model.took.at(-1), /First.*Done.*Last/);
  });

  test(`${format}: a filtered result is left out, but not that the write ran`, async () => {
    const replies = [{ text: "Hello." }, { calls: [call("save")] }];
    const { model, say } = await chatWith(format, { replies, handlers: { save: () => FORBIDDEN } });
    const ends = [await say("First"), await say("Save"), await say("Last")];
    assert.deepEqual([ends, model.broken], [["complete", "filtered", "complete"], []]);
    assert.match(model.took.at(-1).replaceAll("\\", ""), /First.*"save","status":"done".*Last/);
  });
}

test("what the filter refuses in an older exchange is dropped at the second refusal", async () => {
  const { say } = await chatWith("openai-chat", { replies: [{ text: FORBIDDEN }] });
  const ends = [await say("One"), await say("Two"), await say("Three"), await say("Four")];
  assert.deepEqual(ends, ["complete", "filtered", "complete", "complete"]);
});

test("a history past modelBodyBytes is shortened", async (t) => {
  const site = await startSite(t, { tools, serverLimits: { modelBodyBytes: 999 } });
  const client = await site.connect();
  for (let id = 0; id < 20; id++) {
    assert.equal(textOf(await collect(client.chat(`Message ${id}.`))), "Done.");
  }
  assert.match(JSON.stringify(site.model.requests.at(-1)), /Message 18\./);
});

test("an empty turn is tried once more, and is then an error that retry mends", async () => {
  const { client, model, say } = await chatWith("anthropic", {
    replies: [{}, { text: "Yes." }, {}, { text: " " }],
  });
  assert.deepEqual([await say("One"), await say("Two")], ["complete", "model"]);
  assert.equal(model.took.length, 4);
  await collect(client.retry());
  assert.equal(textOf(await client.transcript()), "OneYes.TwoDone.");
});

test("a declined call gives one card until the visitor writes again", async () => {
  const same = { calls: [call("book", { n: 1, note: "a" })] };
  const reordered = { calls: [call("book", { note: "a", n: 1 })] };
  const other = { calls: [call("book", { n: 2 })] };
  const cards = [];
  const { client, say } = await chatWith("openai-chat", {
    replies: [same, same, reordered, other, { text: "No?" }, same],
    confirm: ({ args }) => cards.push(args.n) > 2,
  });
  await say("Book");
  assert.deepEqual(cards, [1, 2]);
  await say("Book after all");
  assert.equal(statusesOf(await client.transcript()).at(-1), "done");
});

test("a model that is silent, before or during its answer, is given up", async () => {
  let request;
  const mute = await createClient({
    manifest: { tools },
    model(given) {
      request = given;
      return never();
    },
    silenceMs: 20,
  });
  assert.match((await collect(mute.chat("Go"))).at(-1).error.message, /silent for 20 ms/);
  assert.equal(request.signal.aborted, true);

  const replies = [{ text: "It is a long story.", fault: "silence" }];
  const { client, say } = await chatWith("openai-chat", { replies, silenceMs: 500 });
  assert.equal(await say("Go"), "model");
  assert.equal(textOf(await collect(client.retry())), "Done.");
});

for (const cut of [{ fault: "drop" }, { fault: "early end" }, { cutOff: true }]) {
  test(`a cut reply (${Object.entries(cut)}) is replaced by a retry, and only by that`, async () => {
    const fragment = { text: "It is a long story, but here it is.", ...cut };
    const { client, say } = await chatWith("openai-chat", { replies: [fragment, fragment] });
    await say("One");
    await say("Two");
    const heard = [];
    client.subscribe(({ type }) => heard.push(type));
    await collect(client.retry(), ({ type }) => heard.push(type));
    assert.deepEqual(heard, ["changed", "text", "end"]);
    assert.match(textOf(await client.transcript()), /^OneIt is a.*TwoDone\.$/);
  });
}

test("a time with no offset is refused with the visitor's", async (t) => {
  const { TZ } = process.env;
  t.after(() => (TZ === undefined ? delete process.env.TZ : Object.assign(process.env, { TZ })));
  process.env.TZ = "Asia/Kolkata";
  const properties = { at: { type: "string", format: "date-time" }, to: { format: "email" } };
  const { model, say } = await chatWith("openai-chat", {
    manifest: { tools: [tool("book", { properties })] },
    replies: [{ calls: [call("book", { at: "2027-01-05T10:00:00", to: "Z)" })] }],
  });
  await say("Tomorrow at ten");
  const [at, to] = JSON.parse(JSON.parse(model.took[1]).at(-1).content).error.problems;
  assert.match(at.message, /such as 2026-03-14T09:30:00\+05:30, in the visitor's offset\) at \/at/);
  assert.match(to.message, /got "Z\)"/);
});
