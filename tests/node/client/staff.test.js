// A person takes a conversation over from the model, and gives it back.
import assert from "node:assert/strict";
import { test } from "node:test";
import { call, collect, endOf, newStorage, textOf, unreachable } from "../../support/client.js";
import { dump, ENGINES } from "../../support/databases.js";
import { eventually } from "../../support/endpoint.js";
import { HANDOVER, linesOf, nextEvent, startHelpDesk } from "../../support/handover.js";
import { hello } from "../../support/relay.js";
import { stopClock } from "../../support/server.js";

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const GREETING = { by: "Camille", text: "Hello, how can I help?" };

async function handedOver(t, { identity, ...options } = {}, clientOptions = {}) {
  const replies = [HANDOVER, { text: "Someone will answer." }];
  const site = await startHelpDesk(t, { replies, ...options });
  site.identity = identity ?? {};
  const storage = newStorage();
  const client = await site.connect({ storage, ...clientOptions });
  await site.chat(client, "A person, please");
  return { site, client, storage, session: await site.session() };
}

for (const engine of ENGINES) {
  test(`staff talk to the visitor from another instance, then hand back (${engine})`, async (t) => {
    const { site, client, session } = await handedOver(t, { engine });
    const { staff } = await startHelpDesk(t, { database: site.database });
    const arrival = nextEvent(client, "staff");
    await staff.reply(session, GREETING);
    assert.deepEqual(await arrival, { type: "staff", ...GREETING });
    assert.equal(client.standing().isHeld, true);

    assert.deepEqual(await site.chat(client, "It is the rear one"), [
      { type: "end", reason: "complete" },
    ]);
    await collect(client.retry());
    assert.equal(site.model.requests.length, 2);
    const entries = await staff.conversation(session);
    assert.deepEqual(linesOf(entries.slice(-2)), [
      "staff: Hello, how can I help?",
      "user: It is the rear one",
    ]);
    assert.deepEqual([entries.at(-2).by, entries.at(-2).delivered], ["Camille", true]);

    const release = nextEvent(client, "hold");
    await staff.handBack(session, { by: "Camille" });
    assert.deepEqual(await release, { type: "hold", isHeld: false });
    // Nobody answered the visitor's last message, so the model does.
    assert.equal(textOf(await collect(client.resume())), "Done.");
    const sent = JSON.stringify(site.model.requests.at(-1).messages);
    assert.match(sent, /how can I help\?.*It is the rear one/);
    assert.equal(sent.match(/how can I help/g).length, 1);

    const acts = await site.entries({ event: "staff" });
    assert.deepEqual(
      acts.map(({ by, reason }) => `${by}: ${reason}`),
      ["Camille: Wrote to a visitor.", "Camille: Handed a conversation back to the assistant."],
    );
  });

  test(`a message waits through a restart, into the next session (${engine})`, async (t) => {
    const advance = stopClock(t);
    const { site, client, storage, session } = await handedOver(t, { engine });
    await client.close();
    await site.endpoint.close();
    advance(2 * DAY);

    const next = await startHelpDesk(t, { database: site.database });
    await next.endpoint.maintain();
    await next.staff.reply(session, GREETING);
    const stranger = await next.connect();
    const returned = await next.connect({ storage });
    await next.chat(returned, "I am back");
    assert.deepEqual(linesOf(await returned.transcript()), [
      "staff: Hello, how can I help?",
      "user: I am back",
    ]);
    assert.equal(linesOf(await next.staff.conversation(session)).at(-1), "user: I am back");
    assert.equal(textOf(await next.chat(stranger, "Hello")), "Done.");

    await next.endpoint.journal.erase({ session });
    assert.doesNotMatch(await dump(site.database), /I am back|how can I help/);
  });
}

test("a user hears staff on another device, and the next person in their browser does not", async (t) => {
  const identity = { audience: "member", user: { id: "user-1" } };
  const { site, client, storage, session } = await handedOver(t, { identity });
  await client.close();
  await site.staff.reply(session, GREETING);

  site.identity = {};
  const other = await site.connect({ storage });
  await site.chat(other, "Hello");
  assert.deepEqual(linesOf(await other.transcript()), ["user: Hello", "assistant: Done."]);
  await other.close();

  site.identity = identity;
  const phone = await site.connect();
  assert.equal((await nextEvent(phone, "staff")).text, GREETING.text);
});

test("the conversation returns to the model after staff's silence", async (t) => {
  const advance = stopClock(t);
  const { site, client, session } = await handedOver(t);
  await site.staff.reply(session, GREETING);
  advance(14 * MINUTE);
  assert.equal(textOf(await site.chat(client, "Are you there?")), "");
  advance(2 * MINUTE);
  assert.equal(textOf(await site.chat(client, "Anyone?")), "Done.");
  assert.match(JSON.stringify(site.model.requests.at(-1)), /how can I help.*Are you there.*Anyone/);
});

test("a message comes once, through a reload and a new conversation", async (t) => {
  const { site, client, storage, session } = await handedOver(t);
  for (const _ of ["first", "repeat"]) {
    await site.staff.reply(session, { by: "camille@example.com", text: "Hi\r\nthere", key: "k" });
  }
  await site.chat(client, "Hello");
  await client.close();
  const reloaded = await site.connect({ storage });
  await site.chat(reloaded, "Again");
  const fromStaff = (await reloaded.transcript()).filter(({ type }) => type === "staff");
  assert.deepEqual(fromStaff, [{ type: "staff", text: "Hi\nthere" }]);

  await reloaded.reset();
  await site.chat(reloaded, "From the top");
  assert.deepEqual(linesOf(await reloaded.transcript()), ["user: From the top"]);
  assert.equal(linesOf(await site.staff.conversation(session)).at(-1), "user: From the top");
});

test("a message for staff that cannot be sent is an error, and a retry sends it", async (t) => {
  const { site, client, session } = await handedOver(t);
  await site.staff.reply(session, GREETING);
  site.network = (path, pass) => (path === "/conversation" ? unreachable() : pass());
  assert.equal(endOf(await site.chat(client, "Lost?")), "offline");
  site.network = (_path, pass) => pass();
  assert.equal(endOf(await collect(client.retry())), "complete");
  assert.equal(linesOf(await site.staff.conversation(session)).at(-1), "user: Lost?");
});

test("the relay is silent for a page that ignores the hold", async (t) => {
  const site = await startHelpDesk(t);
  const visitor = await site.visit();
  await visitor.call("handover", { summary: "Help" });
  const session = await site.session();
  await site.staff.reply(session, GREETING);
  const response = await visitor.request("POST", "/model", { messages: hello("openai-chat") });
  assert.deepEqual([response.status, site.model.requests.length], [204, 0]);
  assert.equal(linesOf(await site.staff.conversation(session)).at(-1), "user: Hello");
});

test("the page stops asking once the call that waited for staff has been answered", async (t) => {
  const site = await startHelpDesk(t, { replies: [{ calls: [call("refund")] }] });
  const storage = newStorage();
  const client = await site.connect({ storage });
  await site.chat(client, "Refund me");
  const [{ callId }] = await site.staff.pending();
  await site.staff.reject(callId, { by: "Camille" });
  await site.chat(client, "Well?");
  await client.close();

  site.paths.length = 0;
  await (await site.connect({ storage })).refresh();
  assert.deepEqual(site.paths, ["/sessions/current", "/sessions/current"]);
});

test("the model is told what happens next, and to ask for an address only if none is known", async (t) => {
  const site = await startHelpDesk(t);
  const handOver = async (visitor) => (await visitor.call("handover", { summary: "Help" })).result;
  const visitor = await site.visit();
  const unknown = await handOver(visitor);
  assert.equal(unknown.reachable, false);
  assert.match(unknown.next, /answer later.*ask for an email address.*call contact/);

  await visitor.run("contact", { name: "Odile", email: "odile@example.com" });
  const member = await site.visit({ user: { id: 7 } });
  for (const known of [await handOver(visitor), await handOver(member)]) {
    assert.equal(known.reachable, true);
    assert.doesNotMatch(known.next, /ask for/);
  }
});

test("a reply that is empty, too long or unsigned is refused", async (t) => {
  const { site, session } = await handedOver(t);
  for (const [message, member] of [
    [{ by: "Camille", text: " " }, /"text"/],
    [{ by: "Camille", text: "x".repeat(8001) }, /"text"/],
    [{ text: "Hi" }, /"by"/],
  ]) {
    await assert.rejects(site.staff.reply(session, message), member);
  }
  assert.ok((await site.staff.conversation(session)).every(({ type }) => type !== "staff"));
});

test("a chat that was handed back long ago stops polling, and starts when its visitor writes", async (t) => {
  const advance = stopClock(t);
  const replies = [HANDOVER, ...Array(3).fill({ text: "Noted." })];
  const { site, client, storage, session } = await handedOver(t, { replies });
  await site.staff.reply(session, GREETING);
  await site.staff.handBack(session, { by: GREETING.by });
  await site.chat(client, "Thank you");
  await client.close();

  await eventually(async () => (await site.staff.conversation(session)).length === 6);
  advance(20 * 60 * MINUTE);
  const later = await site.connect({ storage });
  await eventually(() => !later.standing().isOpen);
  await site.chat(later, "One more thing");
  const arrival = nextEvent(later, "staff");
  await site.staff.reply(session, { ...GREETING, text: "Yes?" });
  advance(MINUTE);
  assert.equal((await arrival).text, "Yes?");
});

test("a chat that was handed back polls less often as it grows quiet", async (t) => {
  const advance = stopClock(t);
  // The test ends each of the client's pauses of three seconds itself.
  const [pauses, { setTimeout }] = [[], globalThis];
  t.mock.method(globalThis, "setTimeout", (action, ms, ...rest) =>
    ms === 3000 ? setTimeout(() => pauses.push(action)) : setTimeout(action, ms, ...rest),
  );
  const { site, session } = await handedOver(t);
  await site.staff.reply(session, GREETING);
  await site.staff.handBack(session, { by: GREETING.by });
  async function pollsInHalfAMinute() {
    await eventually(() => pauses.length > 0);
    site.paths.length = 0;
    for (let count = 0; count < 10; count++) {
      advance(3000);
      pauses.shift()();
      await eventually(() => pauses.length > 0);
    }
    return site.paths.filter((path) => path === "/conversation").length;
  }
  assert.equal(await pollsInHalfAMinute(), 10);
  advance(10 * MINUTE);
  assert.equal(await pollsInHalfAMinute(), 1);
});
