// The site that `callgate init` writes, given a folder of pages and an SMTP URL and no code.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser, seriousFindings, visit } from "../support/browser.js";
import { project } from "../support/command.js";
import { startMailbox } from "../support/mail.js";
import { startProvider } from "../support/providers.js";
import { PASSWORD } from "../support/workshop.js";

const browser = await launchBrowser();
after(() => browser.close());

const calling = (name, args) => ({ calls: [{ name, arguments: args }] });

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
  const server = await site.serve("--env .env");

  async function open(path) {
    const { page, close } = await visit(browser, server.url + path);
    t.after(close);
    return page;
  }
  const [chat, staff] = [await open("/"), await open("/console")];
  await chat.locator("[part=launcher]").click();
  await staff.getByLabel("Name").fill("Staff");
  await staff.getByLabel("Password").fill(PASSWORD);
  await staff.keyboard.press("Enter");
  await staff.getByRole("link", { name: "Inbox" }).first().waitFor();

  async function say(text) {
    await chat.locator("[part=composer] textarea").fill(text);
    await chat.keyboard.press("Enter");
  }
  const toldLast = () => provider.requests.at(-1).body.messages.at(-1).content;
  return { site, server, provider, mailbox, chat, staff, say, toldLast };
}

const shown = (page, text) => page.getByRole("log").getByText(text).first().waitFor();

test("an answer has its source, and a question with none is found once staff answer it", async (t) => {
  const { server, chat, staff, say, toldLast } = await openStarter(t, [
    calling("documents", { query: "frame warranty" }),
    { text: "Five years." },
    calling("documents", { query: "tandem frames" }),
    calling("unanswered", { question: "Do you rent tandems?" }),
    { text: "I do not know." },
    calling("documents", { query: "tandem rental" }),
    { text: "We do." },
  ]);
  const sources = chat.locator("[part=sources]");

  await say("How long is the warranty?");
  const link = sources.getByRole("link", { name: "Returns › Warranty" });
  assert.equal(await link.getAttribute("href"), "https://shop.example/help/returns#warranty");
  assert.match(toldLast(), /covered for five years/);
  await say("Do you rent tandems?");
  await shown(chat, "I do not know.");
  assert.equal(await sources.count(), 1);

  await staff.goto(`${server.url}/console/inbox?kind=unanswered`);
  await staff.getByText("Write an answer").click();
  await staff.getByLabel("Answer", { exact: true }).fill("Yes, for 40 € a day.");
  assert.deepEqual(await seriousFindings(staff), []);
  await staff.getByRole("button", { name: "Publish" }).click();
  await staff.getByText("The assistant now finds this answer.").waitFor();

  await say("And now?");
  await sources.getByText("Do you rent tandems?").waitFor();
  assert.match(toldLast(), /40 € a day/);
  await chat.reload();
  await sources.nth(1).waitFor();
  assert.equal(await sources.getByRole("link").count(), 1);
});
