// A day's ordinary work at the console: late messages, stale pages and other people's addresses.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createConsole } from "callgate/console";
import { inFrench, testAtConsole, textOf } from "../../support/console.js";
import { dump, ENGINES } from "../../support/databases.js";
import { startEndpoint } from "../../support/endpoint.js";
import { HANDOVER, linesOf, startHelpDesk } from "../../support/handover.js";
import { stopClock } from "../../support/server.js";
import { clerk, PASSWORD } from "../../support/workshop.js";

const HOUR = 3_600_000;
const REPLY = { by: "Camille", text: "What is your order number?" };

async function signedIn({ endpoint }) {
  const person = clerk(createConsole({ endpoint, password: PASSWORD }));
  await person.signIn();
  return person;
}

async function handedOver(t, engine, opening = "My wheel is bent") {
  const advance = stopClock(t);
  const replies = [HANDOVER, ...Array(4).fill({ text: "Noted." })];
  const site = await startHelpDesk(t, { engine, replies, transcripts: true });
  const client = await site.connect();
  await site.chat(client, opening);
  return { site, client, advance, session: await site.session(), person: await signedIn(site) };
}

for (const engine of ENGINES) {
  test(`a visitor who writes to staff reopens their handled item (${engine})`, async (t) => {
    const { site, client, session, person, advance } = await handedOver(t, engine);
    const reopens = async (text) => {
      assert.equal(await person.submit("/inbox", { handled: "yes" }), "handled");
      await site.chat(client, text);
      return /Mark as handled/.test(await person.read("/inbox?kind=handover"));
    };
    await site.staff.reply(session, REPLY);
    assert.ok(await reopens("One more thing"));

    await site.staff.reply(session, REPLY);
    advance(HOUR / 2);
    assert.ok(await reopens("A late answer"));

    await site.staff.reply(session, REPLY);
    await site.staff.handBack(session, { by: "Camille" });
    assert.ok(!(await reopens("A question for the assistant")));
  });

  test(`conversations are listed by activity, with first words and what is unread (${engine})`, async (t) => {
    const { site, client, session, person, advance } = await handedOver(t, engine);
    const list = async (text = "") =>
      textOf(await person.read(`/conversations?${new URLSearchParams({ text })}`));
    advance(1000);
    await site.chat(await site.connect(), "Write to odile@example.com about vélos");
    assert.match(
      await list(),
      /Write to \[hidden\] about vélos 1 unread .* My wheel is bent 1 unread/,
    );

    await person.read(`/conversation?session=${session}`);
    assert.match(await list(), /My wheel is bent Handover/);
    advance(1000);
    await site.chat(client, "So is the 100% steel fork");
    assert.match(await list(), /My wheel is bent 1 unread .* Write to/);
    const [, latest] = /Last seen <time datetime="(.*?)"/.exec(await person.read("/conversations"));
    assert.equal(Date.parse(latest), Date.now());

    assert.match(await list("100% STEEL"), /My wheel is bent .* So is the 100% steel fork/);
    assert.doesNotMatch(await list("VÉLOS"), /wheel|No conversation/);
    assert.match(await list("odile"), /No conversation matches/);
    await person.post("/personal", { show: "yes" });
    assert.match(await list("odile"), /Write to odile@example.com/);
  });

  test(`a visitor who only mentioned an address is not ticked, and keeps the rest (${engine})`, async (t) => {
    const opening = "It is a gift for tom@example.com, my brother";
    const { site, session, person } = await handedOver(t, engine, opening);
    await (await site.visit()).run("contact", { name: "Tom", email: "tom@example.com" });
    const page = await (await person.post("/erasure", { address: "tom@example.com" })).text();
    const ticked = [...page.matchAll(/name="person" value="([^"]*)" checked/g)];
    assert.equal(ticked.length, 1);
    assert.match(textOf(page), new RegExp(`May be someone else .* The address is in ${opening}`));

    await person.post("/journal/erase", { address: "tom@example.com", person: ticked[0][1] });
    assert.doesNotMatch(await dump(site.database), /tom@/);
    assert.deepEqual(linesOf(await site.staff.conversation(session)), [
      "handover done",
      "assistant: Noted.",
    ]);
  });
}

test("a page stops polling an hour after staff hand back, until someone writes", async (t) => {
  const advance = stopClock(t);
  const site = await startHelpDesk(t);
  const visitor = await site.visit();
  await visitor.run("handover", { summary: "A broken wheel" });
  const session = await site.session();
  let heard = 0;
  const isPolling = async (...said) => {
    const sent = { conversation: "c", said, heard };
    const news = await (await visitor.request("POST", "/conversation", sent)).json();
    heard = news.messages.at(-1)?.seq ?? heard;
    return news.messages.length > 0 ? isPolling() : news.isOpen;
  };
  advance(2 * HOUR);
  assert.ok(await isPolling(), "nobody has answered yet");

  await site.staff.reply(session, REPLY);
  await site.staff.handBack(session, { by: "Camille" });
  assert.ok(await isPolling());
  advance(20 * HOUR);
  assert.equal(await isPolling(), false);
  assert.ok(await isPolling({ type: "user", text: "Hello again" }));
});

test("a guest is ticked for the address that they proved, and not for one that they tried", async (t) => {
  const sent = [];
  const site = await startEndpoint(t, {
    tools: [{ builtin: "verify" }],
    handlers: { verify: ({ code }) => sent.push(code) },
  });
  const email = "tom@example.com";
  const [stranger, tom] = [await site.visit(), await site.visit()];
  await stranger.call("verify", { email });
  await tom.call("verify", { email }, "key");
  await tom.confirm("key");
  await tom.confirm("key", { email, code: sent[0] });

  const page = await (await (await signedIn(site)).post("/erasure", { address: email })).text();
  const ticked = [...page.matchAll(/name="person" value="([^"]*)" checked/g)];
  assert.match(ticked.map(([, key]) => atob(key)).join(), /^user:guest_[\w-]+$/);
  assert.match(page, /2 visitors were found/);
});

testAtConsole("an answer is published once, and a stale page is told the truth", async (at) => {
  const { person } = at;
  const form = { item: "x", through: 1, question: "Tandems?", answer: "Yes." };
  for (const change of [{}, {}, { question: "Any tandems?" }]) {
    await person.post("/answers", { ...form, ...change });
  }
  const stale = await person.read("/answers");
  const [[, id], ...others] = stale.matchAll(/<article class="card" id="(.*?)"/g);
  assert.deepEqual(others, []);

  await person.submit("/answers", { question: "Any tandems?", answer: "No longer." });
  const remove = async () => (await person.post("/answers", { id, remove: "yes" })).headers;
  assert.match((await remove()).get("location"), /notice=unpublished/);
  assert.match(await person.read("/answers"), /No question has been answered/);
  assert.match((await remove()).get("location"), /notice=answerGone/);
});

testAtConsole("erasure lists a published answer that holds the address", async (at) => {
  const { person, database } = at;
  const address = "tom@example.com";
  await person.post("/answers", { question: "Who fits tyres?", answer: `Ask ${address}.` });
  const page = await (await person.post("/erasure", { address })).text();
  assert.match(textOf(page), /Who fits tyres\? Published answer/);
  const [, answer] = /name="answer" value="([^"]*)" checked/.exec(page);
  await person.post("/journal/erase", { address, answer });
  assert.doesNotMatch(await dump(database), /tom@/);
});

testAtConsole("retention takes open questions, but no open lead", async (at) => {
  at.advance(200 * 24 * HOUR);
  await at.endpoint.journal.prune({ retentionDays: 90 });
  assert.doesNotMatch(await dump(at.database), /tandems/);
  assert.match(await dump(at.database), /Bicycles for Marchand/);
});

test("an approval shows the labels of its choices, and why it waits", async (t) => {
  const items = { type: "array", items: { type: "integer" } };
  const tool = {
    name: "take_back",
    description: "Take items back.",
    confirm: "staff",
    inputSchema: { type: "object", properties: { items, card: { type: "integer" } } },
    personal: ["/card"],
    choices: {
      "/items":
        "[{'value': 38, 'label': {'en': 'Helmet', 'fr': 'Casque'}}, {'value': 39, 'label': 'Bell'}]",
      "/card": "[{'value': 1, 'label': 'Visa 4242'}]",
    },
  };
  const site = await startEndpoint(t, {
    manifest: { tools: [tool] },
    handlers: { take_back() {} },
  });
  await (await site.visit()).call("take_back", { items: [38], card: 1 });
  const person = await signedIn(site);
  const page = textOf(await person.read("/approvals"));
  assert.match(page, /always needs the approval of staff.* Items Helmet 38 Card Hidden/);
  assert.match(textOf(await inFrench(person, "/approvals")), /toujours l’accord.* Casque/);
  assert.doesNotMatch(JSON.stringify(await site.endpoint.staff.pending()), /\bVisa\b/);
});
