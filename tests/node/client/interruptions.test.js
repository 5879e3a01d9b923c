// A property: wherever a visitor stops, reloads or types, the conversation stays true.
import assert from "node:assert/strict";
import { test } from "node:test";
import { call, collect, newStorage, startSite, tool } from "../../support/client.js";
import { eventually } from "../../support/endpoint.js";
import { providerReply } from "../../support/provider-streams.js";
import { seeded } from "../../support/random.js";

const properties = { id: { type: "integer" } };
const tools = [
  tool("look", { properties, effect: "read" }),
  tool("save", { properties, confirm: "none" }),
  tool("book", { properties }),
  tool("mark", { properties, run: "page" }),
];
const NAMES = [...tools.map(({ name }) => name), "invented"];

test("no write runs twice or against its outcome, and every call has one result", async (t) => {
  const random = seeded(7);
  let lastId = 0;
  let history;
  async function model(request) {
    history = (await request.json()).messages;
    const calls = [1, 2, 3].map(() => call(random.pick(NAMES), { id: ++lastId }));
    const reply = history.at(-1).content === "Go" ? { calls } : { text: "Done." };
    return new Response(providerReply("openai-chat", reply, lastId).stream);
  }
  const site = await startSite(t, { tools, model: undefined });
  const options = {
    model,
    storage: newStorage(),
    handlers: { mark: (args) => site.runs.push({ name: "mark", ...args }) && args },
    confirm: () => random.below(4) > 0,
  };

  let client = await site.connect(options);
  for (let round = 0; round < 40; round++) {
    const stop = new AbortController();
    const interruption = random.pick(["stop", "reload", "reload and resume"]);
    let left = random.below(20);
    await collect(client.chat("Go", { signal: stop.signal }), ({ type }) => {
      if (type !== "call_progress" && left-- === 0) {
        return interruption === "stop" ? stop.abort() : client.close();
      }
    });
    if (interruption !== "stop") {
      await client.close();
      client = await site.connect(options);
    }
    if (interruption === "reload and resume") {
      await collect(client.resume());
    }
  }
  await collect(client.chat("Bye"));
  const outcomes = await eventually(async () => {
    const all = (await client.transcript()).flatMap(({ outcome }) => outcome ?? []);
    return all.every(({ status }) => status !== "running") && all;
  });

  const calls = history.flatMap((message) => message.tool_calls ?? []);
  const answered = history.flatMap((message) => message.tool_call_id ?? []);
  assert.deepEqual(
    answered,
    calls.map(({ id }) => id),
  );
  assert.equal(outcomes.length, calls.length);
  assert.ok(calls.length > 60);
  for (const [index, { status, tool: name }] of outcomes.entries()) {
    const { id } = JSON.parse(calls[index].function.arguments);
    const runs = site.runs.filter((run) => run.id === id).length;
    const isOpenQuestion = status === "unknown" || (name === "look" && status === "failed");
    assert.ok(isOpenQuestion ? runs <= 1 : runs === Number(status === "done"), `${name} ${status}`);
  }
});
