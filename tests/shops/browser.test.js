// Follows docs/shop.md: the Vendure example under `callgate serve`, with no code, in Chromium. Only
// the model is a stand-in.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser, visit } from "../support/browser.js";
import { project } from "../support/command.js";
import { eventually } from "../support/endpoint.js";
import { startMailbox } from "../support/mail.js";
import { startProvider } from "../support/providers.js";
import { startVendure } from "./vendure.js";

const [vendure, browser] = await Promise.all([startVendure(), launchBrowser()]);
after(() => Promise.all([vendure.close(), browser.close()]));

test("guests prove their address, and two browsers get one refund", async (t) => {
  const order = await vendure.order("guest@example.com");
  const mailbox = await startMailbox(t);
  const replies = [];
  const provider = await startProvider("openai-chat", replies);
  t.after(provider.close);

  const site = project(t);
  await site.run("init --example vendure");
  const settings = {
    CALLGATE_MODEL_NAME: "test",
    CALLGATE_MODEL_URL: `${provider.origin}/v1`,
    CALLGATE_SMTP_URL: mailbox.url,
    CALLGATE_MAIL_FROM: "shop@example.com",
    VENDURE_URL: vendure.origin,
    VENDURE_KEY: (await vendure.newKey()).apiKey,
  };
  const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
  site.write(".env", site.read(".env") + lines.join(""));
  const { url } = await site.serve("--env .env");

  /** Sends a message, to which the model answers with these calls, one a turn. */
  async function say(page, message, ...calls) {
    replies.length = provider.requests.length;
    replies.push(...calls.map(([name, args = {}]) => ({ calls: [{ name, arguments: args }] })));
    replies.push({ text: `About: ${message}` });
    await page.getByRole("textbox").last().fill(message);
    await page.keyboard.press("Enter");
  }

  /** A new browser, whose guest asks for their orders and proves `email` on the way. */
  async function guest(email) {
    const { page, close } = await visit(browser, url);
    t.after(close);
    const sent = mailbox.mails.length;
    await page.locator("[part=launcher]").click();
    await say(page, "My orders?", ["verify", { email }], ["list_orders"]);
    await page.locator("[part~=confirm]").click();
    const mail = await eventually(() => mailbox.mails[sent]);
    await page.locator("[autocomplete=one-time-code]").fill(/\d{6}/.exec(mail.text)[0]);
    await page.locator("[part~=confirm]").click();
    await page.getByText("About: My orders?").first().waitFor();
    return page;
  }

  const other = await guest("other@example.com");
  await say(other, "That order?", ["track_order", { order: order.code }]);
  await other.getByText("About: That order?").first().waitFor();
  assert.equal(await other.getByText(/Bowl|164\.78/).count(), 0);

  const pages = [];
  for (const _ of [1, 2]) {
    const page = await guest("guest@example.com");
    await page.getByText(order.code).first().waitFor();
    await say(page, "Cancel it.", ["cancel_order", { order: order.code }]);
    await page.locator("[part~=card]").getByText("2 × Bowl").waitFor();
    pages.push(page);
  }
  await Promise.all(pages.map((page) => page.locator("[part~=confirm]").click()));

  for (const page of pages) {
    await page.getByText("still to be paid").first().waitFor();
  }
  assert.deepEqual(await vendure.recordOf(order), ["Cancelled", 16478]);
  assert.equal(mailbox.mails.length, 3);
});
