// The site that `callgate init` writes, given a folder of pages and an SMTP URL and no code.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser, seriousFindings, visit } from "../support/browser.js";
import { call } from "../support/client.js";
import { project } from "../support/command.js";
import { eventually } from "../support/endpoint.js";
import { HANDOVER } from "../support/handover.js";
import { startMailbox } from "../support/mail.js";
import { freePort } from "../support/ports.js";
import { startProvider } from "../support/providers.js";
import { PASSWORD } from "../support/workshop.js";

const browser = await launchBrowser();
after(() => browser.close());

const calling = (name, args) => ({ calls: [call(name, args)] });
const CONTACT = calling("contact", { name: "Odile", email: "odile@example.com" });

/** `widget` is a visitor's page with the chat open, and `openDesk(url)` signs staff in there. */
async function openStarter(t, replies) {
  const [provider, mailbox] = [await startProvider("openai-chat", replies), await startMailbox(t)];
  t.after(provider.close);
  const site = project(t);
  await site.run("init");
  site.write(
    "documents/returns.md",
    "# Returns\n\n## Warranty\n\nFrames are covered for five years.",
  );
  const settings = {
    MODEL_NAME: "test",
    MODEL_URL: `${provider.origin}/v1`,
    CONSOLE_PASSWORD: PASSWORD,
    DOCUMENTS_URL: "https://shop.example/help",
    SMTP_URL: mailbox.url,
    MAIL_TO: "team@shop.example",
  };
  const lines = Object.entries(settings).map(([name, value]) => `CALLGATE_${name}=${value}\n`);
  site.write(".env", lines.join(""));
  const server = await site.serve(`--env .env --port=${await freePort()}`);

  const { page: widget, messages, requests, close } = await visit(browser, server.url);
  t.after(close);
  await widget.locator("[part=launcher]").click();

  async function say(text) {
    await widget.locator("[part=composer] textarea").fill(text);
    await widget.keyboard.press("Enter");
  }

  async function openDesk(url) {
    const { page: desk, violations, close } = await visit(browser, url);
    t.after(close);
    await desk.getByLabel("Name").fill("Camille");
    await desk.getByLabel("Password").fill(PASSWORD);
    await desk.getByRole("button", { name: "Sign in" }).click();
    return { desk, violations };
  }
  return { site, server, provider, mailbox, widget, messages, requests, say, openDesk };
}

const replied = (widget, text) => widget.getByRole("log").getByText(text).first().waitFor();

test("a visitor's details go through the card to the journal", async (t) => {
  const { site, widget, messages, say } = await openStarter(t, [CONTACT, { text: "Passed on." }]);
  await say("Please contact me.");
  await widget.getByRole("button", { name: "Confirm" }).click();
  await replied(widget, "Passed on.");

  const { value } = await site.json("journal list --status done");
  const calls = value.filter(({ event }) => event === "call");
  assert.deepEqual([calls.map(({ tool }) => tool), messages], [["contact"], []]);
});

test("an answer has its source, and a question with none is found once staff answer it", async (t) => {
  const { server, provider, widget, say, openDesk } = await openStarter(t, [
    calling("documents", { query: "frame warranty" }),
    { text: "Five years." },
    calling("documents", { query: "tandem frames" }),
    calling("unanswered", { question: "Do you rent tandems?" }),
    { text: "I do not know." },
    calling("documents", { query: "tandem rental" }),
    { text: "We do." },
  ]);
  const sources = widget.locator("[part=sources]");
  const toldLast = () => provider.requests.at(-1).body.messages.at(-1).content;

  await say("How long is the warranty?");
  await replied(widget, "Five years.");
  const link = sources.getByRole("link", { name: "Returns › Warranty" });
  assert.equal(await link.getAttribute("href"), "https://shop.example/help/returns#warranty");
  assert.match(toldLast(), /covered for five years/);
  await say("Do you rent tandems?");
  await replied(widget, "I do not know.");
  assert.equal(await sources.count(), 1);

  const { desk } = await openDesk(`${server.url}/console/inbox?kind=unanswered`);
  await desk.getByText("Write an answer").click();
  await desk.getByLabel("Answer", { exact: true }).fill("Yes, for 40 € a day.");
  assert.deepEqual(await seriousFindings(desk), []);
  await desk.getByRole("button", { name: "Publish" }).click();
  await desk.getByText("The assistant now finds this answer.").waitFor();

  await say("And now?");
  await replied(widget, "We do.");
  await sources.getByText("Do you rent tandems?").waitFor();
  assert.match(toldLast(), /40 € a day/);
  await widget.reload();
  await sources.nth(1).waitFor();
  assert.equal(await sources.getByRole("link").count(), 1);
});

test("a handover is mailed, and becomes a chat that outlasts a reload and a restart", async (t) => {
  const { site, server, provider, mailbox, widget, requests, say, openDesk } = await openStarter(
    t,
    [HANDOVER, CONTACT, { text: "Thank you." }],
  );
  const notice = (text) => widget.locator("[part=notice]", { hasText: text }).waitFor();
  await notice(/It can be wrong\.$/);
  assert.ok(!requests.some((url) => url.endsWith("/conversation")));
  await say("A person, please");
  await widget.locator("[part=call]", { hasText: /answer later\. How can we reach you/ }).waitFor();
  await notice("is saved");
  await widget.getByRole("button", { name: "Confirm" }).waitFor();

  const mail = await eventually(() => mailbox.mails[0]);
  assert.deepEqual(
    [mail.recipients, mail.subject],
    [["team@shop.example"], "A visitor asks for a person"],
  );
  assert.match(mail.text, /A broken wheel/);
  const { desk, violations } = await openDesk(/^http\S+/m.exec(mail.text)[0]);
  const shown = (text) => desk.locator("#chat li", { hasText: text }).waitFor();
  async function answer(text) {
    await desk.getByLabel("Your message").fill(text);
    await desk.getByRole("button", { name: "Send" }).click();
    await widget.locator(".staff", { hasText: text }).waitFor();
  }
  await shown("A person, please");

  // The message arrives past the open card, and what the visitor confirms reaches the open page.
  await answer("<b>Hello</b>, this is **Camille**");
  await notice("chatting with a person");
  await widget.getByRole("button", { name: "Confirm" }).click();
  await desk.getByRole("link", { name: "odile@example.com" }).waitFor();
  assert.match((await eventually(() => mailbox.mails[1])).text, /odile@example\.com/);
  await desk.getByLabel("Your message").fill("A draft");
  await say("My rear wheel is bent");
  await shown("My rear wheel is bent");
  assert.equal(await desk.getByLabel("Your message").inputValue(), "A draft");
  assert.deepEqual([await seriousFindings(widget), await seriousFindings(desk)], [[], []]);

  server.child.kill();
  await server.closed;
  await desk.getByText("New messages cannot be fetched").waitFor();
  await site.serve(`--env .env --port=${new URL(server.url).port}`);
  await widget.reload();
  await notice("chatting with a person");
  await answer("Bring it in tomorrow");
  await say("At nine?");
  await shown("At nine?");
  assert.deepEqual(await widget.locator(".staff b").allTextContents(), [
    "Camille · A person on our team",
    "Camille · A person on our team",
  ]);
  assert.equal(provider.requests.length, 2);

  await widget.locator("[part=launcher]").click();
  await widget.reload();
  await desk.getByLabel("Your message").fill("Nine is fine");
  await desk.keyboard.press("Control+Enter");
  await widget.getByRole("button", { name: "Open the chat (new message)" }).click();

  await desk.getByRole("button", { name: "Hand back" }).click();
  await notice("chatting with an AI");
  await say("Goodbye");
  await shown("Thank you.");
  assert.match(
    JSON.stringify(provider.requests.at(-1)),
    /rear wheel.*Bring it in.*At nine.*Goodbye/,
  );
  assert.deepEqual([violations, mailbox.mails.length], [[], 2]);
});
