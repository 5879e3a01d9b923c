import assert from "node:assert/strict";
import { test } from "node:test";
import { createConsole } from "callgate/console";
import { marked } from "marked";
import { project } from "../../support/command.js";
import { dump, query } from "../../support/databases.js";
import { eventually, latch, startEndpoint, visit } from "../../support/endpoint.js";
import { startMailbox } from "../../support/mail.js";
import { HOUR, objectOf, stopClock, testOnBoth, tool } from "../../support/server.js";
import { reaching, reply, startService } from "../../support/services.js";
import { clerk, PASSWORD } from "../../support/workshop.js";

const consoleUrl = "https://shop.example/console";
const CONTACT = { name: "Visitor", email: "first_last@example.com" };
const BUILTINS = ["contact", "handover", "unanswered"].map((builtin) => ({ builtin }));
const text = { type: "string" };
const refund = (policy) =>
  tool("refund", {
    title: "Refund",
    inputSchema: objectOf({ order: text, iban: text }),
    personal: ["/iban"],
    ...policy,
  });

async function startMailing(t, start, { tools = BUILTINS, email, ...notify } = {}) {
  const mailbox = await startMailbox(t);
  const team = { smtp: mailbox.url, to: "team@shop.example", ...email };
  const site = await start({ tools, notify: { consoleUrl, email: team, ...notify } });
  const sent = () =>
    eventually(
      async () => (await query(site.database, "select * from callgate_outbox")).length === 0,
    );
  return { ...site, mailbox, mails: async () => (await sent()) && mailbox.mails };
}

const onSqlite = (t) => (options) => startEndpoint(t, options);

testOnBoth(
  "a handover is mailed with the contact details and a link, and journaled",
  async (start, t) => {
    const { visit, mails, entries } = await startMailing(t, start);
    const visitor = await visit();
    await visitor.run("contact", CONTACT);
    await visitor.run("unanswered", { question: "Do you ship to Malta?" });
    await mails();
    await visitor.run("handover", { summary: "Une roue voilée" });

    const [lead, handover, ...others] = await mails();
    const [{ session, callId }] = await entries({ tool: "handover" });
    assert.deepEqual(others, []);
    assert.equal(lead.subject, "A visitor left contact details");
    assert.deepEqual(handover.recipients, ["team@shop.example"]);
    assert.equal(
      handover.text,
      "A visitor asks for a person\n\nSummary: Une roue voilée\n\n" +
        `Name: Visitor\nEmail: ${CONTACT.email}\n\n${consoleUrl}/conversation?session=${session}\n`,
    );
    const [delivery] = await entries({ event: "webhook", tool: "handover" });
    assert.deepEqual([delivery.callId, delivery.status], [callId, "done"]);
  },
);

test("a call is mailed once it waits for staff, masked and in the team's language", async (t) => {
  const rules = [{ require: "args.order == 'small'", message: "Too large.", otherwise: "staff" }];
  const { visit, mails, endpoint } = await startMailing(t, onSqlite(t), {
    tools: [refund({ rules })],
    language: "fr",
  });
  const visitor = await visit({ user: { id: "u1", email: "member@example.com", tier: "gold" } });
  await visitor.run("refund", { order: "small", iban: "FR7630001" });
  const { key } = await visitor.call("refund", { order: "large", iban: "FR7630001" });
  assert.deepEqual(await mails(), []);

  await visitor.confirm(key);
  await visitor.confirm(key);
  const [{ callId, arguments: shown }] = await endpoint.staff.pending();
  await endpoint.staff.approve(callId, { by: "Staff", arguments: shown });

  const [mail, ...others] = await mails();
  assert.deepEqual(others, []);
  assert.equal(mail.subject, "Une demande attend votre accord\u00a0: Refund");
  assert.match(
    mail.text,
    /Commande\s: large\n.*member@example\.com\nCompte\s: u1\n\n.*\/approvals\n$/s,
  );
  assert.doesNotMatch(mail.text, /FR76|gold/);
});

test("nothing that a visitor writes becomes a header, a recipient, markup or a line of its own", async (t) => {
  const { visit, mails } = await startMailing(t, onSqlite(t));
  const summary = "Hi\r\nBcc: other@example.com\r\n\r\n.\r\n<b>bold</b>\u2028Email: forged\u202e";
  await (await visit()).run("handover", { summary });

  const [mail] = await mails();
  assert.deepEqual(mail.recipients, ["team@shop.example"]);
  assert.doesNotMatch(JSON.stringify(mail.headerLines), /other@|\bbold\b/);
  assert.equal(mail.html, false);
  assert.equal(
    mail.text.split("\n")[2],
    "Summary: Hi Bcc: other@example.com . <b>bold</b> Email: forged",
  );
  assert.match(mail.text, /has left no contact details yet/);
});

testOnBoth(
  "a mail that is turned away waits in the console, comes again, and can be erased",
  async (start, t) => {
    const { visit, mailbox, mails, errors, endpoint, database } = await startMailing(t, start);
    mailbox.isDown = true;
    await (await visit()).run("handover", { summary: "Kept" });
    await (await visit({ user: { id: "gone" } })).run("handover", { summary: "Forgotten" });
    await eventually(() => errors.length >= 2);
    assert.match(errors[0].error.message, /No mail could be sent through 127.0.0.1: .*451/);
    assert.equal(errors[0].tool, "handover");

    await endpoint.journal.erase({ user: "gone" });
    assert.doesNotMatch(JSON.stringify(await dump(database)), /Forgotten/);
    const person = clerk(createConsole({ endpoint, password: PASSWORD }));
    await person.signIn();
    const page = await person.read("/webhooks");
    assert.match(page, /notify\.email.*451/s);

    const callId = /name="callId" value="(\w+)"/.exec(page)[1];
    assert.equal(await person.submit("/webhooks", { callId }), "retrying");
    mailbox.isDown = false;
    assert.ok((await mails()).some((mail) => mail.text.includes("Kept")));
  },
);

test("a chat service gets a body in which no mention, link or markup of the visitor's acts", async (t) => {
  const [chat, down] = [await startService(t), await startService(t, reply(500))];
  const card = { blocks: [{ text: "{{{summary}}} {notice.link}", wrap: true }] };
  const webhook = [
    { url: `${down.origin}/T0/secret` },
    { url: `${chat.origin}/T0/secret` },
    { url: `${chat.origin}/card`, body: card, tools: ["handover"] },
  ];
  const { visit, errors } = await startEndpoint(t, {
    tools: BUILTINS,
    notify: { consoleUrl, webhook },
  });
  const visitor = await visit();
  await visitor.run("contact", CONTACT);
  const summary =
    '<!channel> <@U1> @here x.@all a@here.com ~town #tag *a* _b_ `c` [d](https://e.example) www.e.example &lt; :tada: ", "channel": "x {notice}';
  await visitor.run("handover", { summary });
  await eventually(() => chat.requests.length === 3 && errors.length > 0);

  const bodyAt = (path, marker) =>
    JSON.parse(chat.requests.find(({ url, body }) => url === path && body.includes(marker)).body);
  const { text, ...others } = bodyAt("/T0/secret", "Summary");
  const [title, details, name, email, link] = text.split("\n\n");
  assert.deepEqual([others, title], [{}, "A visitor asks for a person"]);
  assert.equal(details.normalize("NFKC"), `Summary: ${summary}`);
  assert.doesNotMatch(details, /[<>@&~#]|:tada:/);
  assert.deepEqual(
    marked.Lexer.lexInline(details).map(({ type }) => type),
    ["text"],
  );
  assert.deepEqual([name, email], ["Name: Visitor", `Email: ${CONTACT.email}`]);
  assert.deepEqual(bodyAt("/card", "blocks"), {
    blocks: [{ text: `{${details.slice("Summary: ".length)}} ${link}`, wrap: true }],
  });
  assert.doesNotMatch(errors[0].error.message, /secret/);
});

test("in a chat service a bare domain is no link, and an email address stays usable", async (t) => {
  const chat = await startService(t);
  const webhook = { url: chat.origin, body: { text: "{summary}" } };
  const { visit } = await startEndpoint(t, { tools: BUILTINS, notify: { consoleUrl, webhook } });
  const usable = "jane@all-seasons.example, j.o'neil+bike@mail.shop.example. It cost 12.50. Why?";
  const summary = `${usable} evil.example/login evil.com a@evil.example/login`;
  await (await visit()).run("handover", { summary });
  assert.equal(
    JSON.parse((await eventually(() => chat.requests[0])).body).text,
    `${usable} evil．example/login evil．com a＠evil．example/login`,
  );
});

test("mail comes from the account, is retried for one recipient, and can be answered", async (t) => {
  const busy = new Set(["joe@shop.example"]);
  const mailbox = await startMailbox(t, {
    allowInsecureAuth: true,
    onAuth: ({ username }, _, done) => done(null, { user: username }),
    onRcptTo: ({ address }, _, done) =>
      done(busy.delete(address) ? Object.assign(new Error("Later"), { responseCode: 451 }) : null),
  });
  const to = '"Doe, Jane" <jane@shop.example>, joe@shop.example';
  const senders = [];
  for (const user of ["team%2Bbot%40example.com:secret@", ""]) {
    const email = { smtp: mailbox.url.replace("//", `//${user}`), to };
    const { visit, mails } = await startMailing(t, onSqlite(t), { email });
    await (await visit()).run("contact", CONTACT);
    await mails();
    senders.push(mailbox.mails.at(-1).from.value[0]);
  }
  assert.deepEqual(senders, [
    { name: "", address: "team+bot@example.com" },
    { name: "Doe, Jane", address: "jane@shop.example" },
  ]);
  assert.deepEqual(
    mailbox.mails.map(({ recipients }) => recipients.join()),
    ["jane@shop.example", "joe@shop.example", "jane@shop.example,joe@shop.example"],
  );
  assert.equal(mailbox.mails[0].replyTo.text, CONTACT.email);
});

test("a tool's own webhook takes a body and a secret URL", async (t) => {
  const chat = await startService(t);
  const webhook = { url: { secret: "CHAT_URL" }, body: { text: "Asked: {question}" } };
  const optionsWith = (CHAT_URL) =>
    reaching(chat, [{ builtin: "unanswered", run: { webhook } }], { CHAT_URL });
  const { visit } = await startEndpoint(t, optionsWith(`${chat.origin}/T0/secret\n`));
  await (await visit()).run("unanswered", { question: "Tandems, @all?" });

  const { url, body } = await eventually(() => chat.requests[0]);
  assert.deepEqual([url, JSON.parse(body)], ["/T0/secret", { text: "Asked: Tandems, ＠all?" }]);
  await assert.rejects(startEndpoint(t, optionsWith("https://unlisted.example/T0/secret")), {
    message: 'The secret CHAT_URL must be a URL whose origin is listed in "egress".',
  });
});

test("a receiver that could never be told stops the start", async (t) => {
  const [smtp, url] = ["smtp://127.0.0.1:1", "http://127.0.0.1:1"];
  for (const [notify, message] of [
    [{ email: { smtp: "mail.example.com:587", to: "a@b.example" } }, /`notify.email.smtp`/],
    [{ email: { smtp } }, /`notify.email.to` to be the team's email address/],
    [{ email: { smtp, too: "a@b.example" } }, /"too"/],
    [{ emails: { smtp } }, /"emails"/],
    [{ webhook: [{ url }, { url: undefined }] }, /`notify.webhook\[1\].url`/],
    [{ webhook: { url, body: { text: "{sumary}" } } }, /`notify.webhook.body` has {sumary}/],
    [{ webhook: { url, tools: ["refnud"] } }, /\(contact, handover, unanswered, refund\)/],
    [{ webhook: { url }, consoleUrl: "/console" }, /`notify.consoleUrl`/],
  ]) {
    const options = { tools: [...BUILTINS, refund()], notify: { consoleUrl, ...notify } };
    await assert.rejects(startEndpoint(t, options), { message });
  }
});

test("the starter site needs only an SMTP URL to mail its account", async (t) => {
  const logins = [];
  const mailbox = await startMailbox(t, {
    allowInsecureAuth: true,
    onAuth: ({ username, password }, _, done) =>
      done(null, { user: logins.push([username, password]) }),
  });
  const site = project(t);
  await site.run("init");
  site.write(".env", "CALLGATE_SMTP_URL=smtp://127.0.0.1:1");
  assert.match((await site.run("serve --env .env")).errors, /CALLGATE_MAIL_TO/);

  const smtp = mailbox.url.replace("//", "//team%40shop.example:p%23ss@");
  site.write(".env", `CALLGATE_SMTP_URL=${smtp}\nCALLGATE_CONSOLE_PASSWORD=${PASSWORD}`);
  const { send, url } = await site.serve("--env .env");
  await (await visit(send)).run("handover", { summary: "Wants a person" });

  const mail = await eventually(() => mailbox.mails[0]);
  assert.deepEqual(logins, [["team@shop.example", "p#ss"]]);
  assert.deepEqual(mail.recipients, ["team@shop.example"]);
  assert.ok(mail.text.includes(`${url}/console/conversation?session=`));
});

test("a write that a crash left running becomes unknown, though its tool has since gone", async (t) => {
  const tick = stopClock(t);
  const never = latch();
  t.after(() => never.resolve());
  const stuck = refund({ confirm: "none", execute: () => never.promise });
  const crashed = await startEndpoint(t, { tools: [stuck] });
  const running = (await crashed.visit()).call("refund", { order: "1", iban: "FR76" });
  await eventually(() => stuck.runs.length === 1);

  const start = (options) => startEndpoint(t, { ...options, database: crashed.database });
  const { endpoint } = await startMailing(t, start);
  tick(HOUR);
  assert.equal((await endpoint.staff.unknown())[0].tool, "refund");
  never.resolve();
  await running;
});
