// What is kept of a conversation, how it is masked and bounded, and how it goes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { call, listModel } from "../../support/client.js";
import { dump, ENGINES, query } from "../../support/databases.js";
import { startEndpoint } from "../../support/endpoint.js";
import { HANDOVER, linesOf, startHelpDesk } from "../../support/handover.js";
import { hello, startRelay } from "../../support/relay.js";
import { stopClock } from "../../support/server.js";

const DAY = 86_400_000;
const CONTACT = {
  calls: [call("contact", { name: "Odile Marchand", email: "odile@example.com" })],
};

async function tell(visitor, texts, more) {
  const said = texts.map((text) => (typeof text === "string" ? { type: "user", text } : text));
  return visitor.request("POST", "/conversation", { conversation: "c", said, ...more });
}

async function keptSession(database) {
  return (await query(database, "select session_id from callgate_conversations"))[0].session_id;
}

for (const engine of ENGINES) {
  test(`a handover brings its conversation, which was not stored before (${engine})`, async (t) => {
    const replies = [
      { calls: [call("stock", { n: 1 }), call("stock", { n: 99 })] },
      { text: "We have one." },
      HANDOVER,
      { text: "Someone will answer." },
    ];
    const site = await startHelpDesk(t, { engine, replies });
    const client = await site.connect();
    await site.chat(client, "Any wheels?");
    const session = await site.session();
    assert.deepEqual(await site.staff.conversation(session), []);
    assert.doesNotMatch(await dump(site.database), /Any wheels|We have one/);
    assert.ok(!site.paths.includes("/conversation"));
    assert.equal(client.standing().isKept, false);

    await site.chat(client, "A person, please");
    const entries = await site.staff.conversation(session);
    assert.deepEqual(linesOf(entries), [
      "user: Any wheels?",
      "stock done",
      "stock denied",
      "assistant: We have one.",
      "user: A person, please",
      "handover done",
      "assistant: Someone will answer.",
    ]);
    const sources = ["client", "server", "client", "client", "client", "server", "server"];
    assert.deepEqual(
      entries.map(({ source }) => source),
      sources,
    );
    assert.equal(client.standing().isKept, true);

    await client.reset();
    await site.chat(client, "Something else");
    assert.doesNotMatch(await dump(site.database), /Something else|Done\./);
    assert.deepEqual(site.errors, []);
  });

  test(`erasure by session or user leaves no trace of a conversation (${engine})`, async (t) => {
    for (const by of ["session", "user"]) {
      const site = await startHelpDesk(t, { engine, replies: [HANDOVER, { text: "Noted." }] });
      const client = await site.connect();
      await site.chat(client, "Before signing in");
      site.identity = { audience: "member", user: { id: "user-77" } };
      const session = await site.session();
      await site.staff.reply(session, { by: "Camille", text: "A private answer" });
      await site.chat(client, "After signing in");
      await client.close();

      await site.endpoint.journal.erase(by === "user" ? { user: "user-77" } : { session });
      const traces = new RegExp(`signing in|Noted|private answer|Camille|user-77|${session}`);
      assert.doesNotMatch(await dump(site.database), traces);
      assert.equal((await site.endpoint.journal.verify()).valid, true);
      await assert.rejects(site.staff.reply(session, { by: "Camille", text: "Hi" }), {
        status: 404,
      });
    }
  });

  test(`a conversation expires, unless it still waits for staff (${engine})`, async (t) => {
    const advance = stopClock(t);
    const site = await startHelpDesk(t, { engine, transcripts: true });
    const [idle, waiting] = [await site.visit(), await site.visit()];
    await tell(idle, ["Only looking"]);
    await waiting.call("handover", { summary: "Help" });
    await tell(waiting, ["Still waiting"]);
    advance(91 * DAY);
    await site.endpoint.maintain();
    const left = await dump(site.database);
    assert.doesNotMatch(left, /Only looking/);
    assert.match(left, /Still waiting/);
    assert.equal((await query(site.database, "select * from callgate_conversations")).length, 1);
  });

  test(`a page's lines are bounded, stored once, and never staff's (${engine})`, async (t) => {
    const site = await startHelpDesk(t, { engine, transcripts: true });
    const visitor = await site.visit();
    const said = ["a\0b", "x".repeat(9000), { type: "staff", text: "You get a refund" }];
    await tell(visitor, said);
    await tell(visitor, said);
    const session = await keptSession(site.database);
    const texts = async () => (await site.staff.conversation(session)).map(({ text }) => text);
    assert.deepEqual(await texts(), ["a\uFFFDb", `${"x".repeat(7999)}…`]);

    for (let from = 3; from < 1200; from += 200) {
      const lines = Array.from({ length: 200 }, (_, index) => `line ${from + index}`);
      await tell(visitor, lines, { from });
    }
    const kept = await texts();
    assert.deepEqual([kept[0], kept.at(-1)], ["line 203", "line 1202"]);
    assert.equal((await query(site.database, "select id from callgate_lines")).length, 1000);
    assert.equal((await tell(visitor, Array(201).fill("a"))).status, 400);
    assert.equal((await tell(visitor, [{ type: "user", text: 3 }])).status, 400);
  });
}

test("a call that waits for staff brings its conversation", async (t) => {
  const site = await startHelpDesk(t, {
    replies: [{ calls: [call("refund")] }, { text: "Asked." }],
  });
  await site.chat(await site.connect(), "Refund me");
  assert.deepEqual(linesOf(await site.staff.conversation(await site.session())), [
    "user: Refund me",
    "refund needs_confirmation",
    "assistant: Asked.",
  ]);
});

test("without transcripts, a page cannot have an ordinary conversation stored", async (t) => {
  const site = await startHelpDesk(t);
  const answer = await (await tell(await site.visit(), ["Keep this"])).json();
  assert.equal(answer.isKept, false);
  assert.doesNotMatch(await dump(site.database), /Keep this/);
});

test("with transcripts every message is kept once, and the page never polls", async (t) => {
  const replies = [{ text: "Yes?" }, { text: "Yes?" }];
  const site = await startHelpDesk(t, { transcripts: true, replies });
  const client = await site.connect();
  assert.equal(client.standing().isKept, true);
  await site.chat(client, "Hello");
  await site.chat(client, "Hello");
  const entries = await site.staff.conversation(await keptSession(site.database));
  assert.deepEqual(
    entries.map(({ type, text, source }) => [type, text, source].join(" ")),
    ["user Hello client", "assistant Yes? server", "user Hello client", "assistant Yes? server"],
  );
  assert.equal(site.paths.filter((path) => path === "/conversation").length, 2);
});

test("the replies of a page's own model are kept as the page's word", async (t) => {
  const site = await startHelpDesk(t, { transcripts: true, model: undefined });
  await site.chat(await site.connect({ model: listModel([{ text: "Mine." }]) }), "Hello");
  const entries = await site.staff.conversation(await keptSession(site.database));
  assert.deepEqual(linesOf(entries), ["user: Hello", "assistant: Mine."]);
  assert.equal(entries[1].source, "client");
});

test("a page that speaks only to the relay is kept too, in every format", async (t) => {
  for (const format of ["openai-chat", "openai-responses", "anthropic", "gemini"]) {
    const relay = await startRelay(t, { format }, undefined, { transcripts: true });
    await relay.ask({ messages: hello(format) });
    await relay.endpoint.maintain();
    const entries = await relay.endpoint.staff.conversation(await keptSession(relay.database));
    assert.deepEqual(linesOf(entries), ["user: Hello", "assistant: Hi"], format);
  }
});

test("addresses, and the personal values of its calls, are masked unless asked for", async (t) => {
  const said = "I am Odile Marchand, odile@example.com or +33 6 12 34 56 78";
  const retold = { calls: [call("handover", { summary: "My wheel is broken" })] };
  const replies = [retold, { text: "Who are you?" }, CONTACT, { text: "Thanks, Odile Marchand." }];
  const site = await startHelpDesk(t, { replies });
  const client = await site.connect({ confirm: () => true });
  await site.chat(client, "My wheel is broken");
  await site.chat(client, said);
  const session = await site.session();

  const masked = await site.staff.conversation(session);
  assert.doesNotMatch(JSON.stringify(masked), /\bodile\b|12 34/i);
  assert.deepEqual(
    masked.filter(({ type }) => type === "user").map(({ text }) => text),
    ["My wheel is broken", "I am [hidden] or [hidden]"],
  );
  const whole = await site.staff.conversation(session, { personal: true });
  assert.ok(whole.some(({ text }) => text === said));
});

test("past the site's budget the chat goes on unkept, and the owner hears once", async (t) => {
  const serverLimits = { siteConversationBytesPerDay: 100 };
  const site = await startHelpDesk(t, { transcripts: true, serverLimits });
  const client = await site.connect();
  await site.chat(client, "First");
  assert.equal((await site.chat(client, "Second")).at(-1).reason, "complete");
  assert.doesNotMatch(await dump(site.database), /Second/);
  assert.equal(site.errors.length, 1);
  assert.match(site.errors[0].error.message, /siteConversationBytesPerDay/);
});

test("a site that keeps no conversation has no route for them", async (t) => {
  const site = await startEndpoint(t, { manifest: { tools: [{ builtin: "contact" }] } });
  const visitor = await site.visit();
  assert.equal(visitor.conversation, undefined);
  assert.equal((await tell(visitor, ["Hello"])).status, 404);
  assert.deepEqual(await site.endpoint.staff.conversation("ses_none"), []);
  await assert.rejects(startEndpoint(t, { tools: [], transcripts: "yes" }), /`transcripts`/);
});
