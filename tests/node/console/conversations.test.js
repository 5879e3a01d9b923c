// Reading a conversation at the console, and answering in it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createConsole } from "callgate/console";
import { call } from "../../support/client.js";
import { inFrench, textOf } from "../../support/console.js";
import { dump, ENGINES } from "../../support/databases.js";
import { HANDOVER, linesOf, startHelpDesk } from "../../support/handover.js";
import { clerk, PASSWORD } from "../../support/workshop.js";

const MARKUP = "<img src=x onerror=alert(1)>";

async function atConsole(t, options) {
  const replies = [
    { calls: [call("stock", { n: 99 }), call("refund")] },
    { text: "That was refused." },
    HANDOVER,
    { text: "Someone will answer." },
  ];
  const site = await startHelpDesk(t, { replies, ...options });
  const client = await site.connect();
  await site.chat(client, `${MARKUP} Write to odile@example.com`);
  await site.chat(client, "A person, please");
  const session = await site.session();
  const staffConsole = createConsole({ endpoint: site.endpoint, password: PASSWORD });
  const person = clerk(staffConsole);
  await person.signIn();
  return { site, client, session, staffConsole, person, path: `/conversation?session=${session}` };
}

test("a conversation is one click from the journal, an entry, the inbox and an approval", async (t) => {
  const { site, person, path } = await atConsole(t);
  const [{ seq }] = await site.entries({ status: "denied" });
  const page = await person.read(path);
  for (const from of ["/journal", `/journal/entry?seq=${seq}`, "/inbox", "/approvals"]) {
    const [, anchor] = (await person.read(from)).split(`href="/console${path}#`);
    assert.ok(page.includes(`id="${anchor.split('"')[0]}"`), from);
  }
  assert.ok((await person.read("/conversations")).includes(path));
});

test("the chat has its calls in place, marks the page's word, and is masked", async (t) => {
  const { person, path } = await atConsole(t);
  const page = await person.read(path);
  assert.match(
    textOf(page),
    /Write to \[hidden\].*stock Unverified Refused.*at most 9.*That was refused/,
  );
  assert.doesNotMatch(page, /<img src=x|odile@/);
  assert.match(textOf(await inFrench(person, path)), /Visiteur.*Non vérifié.*Votre message/);
  await person.post("/personal", { show: "yes" });
  assert.match(await person.read(path), /odile@example.com/);
});

test("only staff read or answer, from the console's own pages", async (t) => {
  const { site, session, staffConsole, person, path } = await atConsole(t);
  const stranger = clerk(staffConsole);
  const message = { session, text: "Forged" };
  for (const response of [
    await stranger.request(path),
    await stranger.request(`/conversation/live?session=${session}`),
    await stranger.post("/conversation", message),
  ]) {
    assert.equal(response.status, 401);
  }
  const elsewhere = { origin: "https://elsewhere.test" };
  assert.equal((await person.post("/conversation", message, elsewhere)).status, 403);
  assert.doesNotMatch(await dump(site.database), /Forged/);

  // A mail's link leads through the sign-in to the conversation.
  const [, back] = /name="back" value="(.*?)"/.exec(await stranger.read(path));
  const signedIn = await stranger.post("/sign-in", { name: "Dominique", password: PASSWORD, back });
  assert.equal(signedIn.headers.get("location"), `/console${path}`);
});

test("no other page may run a script", async (t) => {
  const { person, path } = await atConsole(t);
  const policyOf = async (page) =>
    (await person.request(page)).headers.get("content-security-policy");
  assert.match(
    await policyOf(path),
    /^default-src 'none';.*script-src 'self'; connect-src 'self'$/,
  );
  assert.doesNotMatch(await policyOf("/inbox"), /script-src/);
});

test("a conversation that was not kept has no link, and its page says so", async (t) => {
  const { site, person } = await atConsole(t);
  await (await site.visit()).call("stock", { n: 1 });
  const path = `/conversation?session=${await site.session()}`;
  assert.ok(!(await person.read("/journal")).includes(path));
  assert.match(await person.read(path), /Nothing is kept/);
});

for (const engine of ENGINES) {
  test(`staff write once however often the form is sent, and hand back (${engine})`, async (t) => {
    const { site, client, session, person, path } = await atConsole(t, { engine });
    for (const _ of ["first", "repeat"]) {
      assert.equal(await person.submit(path, { text: "Hello", key: "same" }), "sent");
    }
    const live = async () => textOf(await person.read(`/conversation/live?session=${session}`));
    await site.chat(client, "Hello, Camille");
    assert.match(await live(), /Camille .* Delivered Hello .*Hello, Camille .*With staff/);
    assert.deepEqual(linesOf(await site.staff.conversation(session)).slice(-3), [
      "assistant: Someone will answer.",
      "staff: Hello",
      "user: Hello, Camille",
    ]);
    await person.post("/conversation", { session, handBack: "yes" });
    assert.match(await live(), /The assistant is answering/);
  });

  test(`an address that was only typed in the chat finds its visitor, for staff to tick (${engine})`, async (t) => {
    const { site, client, session, person } = await atConsole(t, { engine });
    await client.close();
    const address = "odile@example.com";
    const found = await (await person.post("/erasure", { address })).text();
    const [, ticked] = /name="person" value="(.*?)"/.exec(found);
    await person.post("/journal/erase", { address, person: ticked });
    const traces = new RegExp(`odile|A person, please|Someone will|${session}`);
    assert.doesNotMatch(await dump(site.database), traces);
  });
}
