// From `callgate init`, with no code: a handover becomes a chat between the widget and the console.
import assert from "node:assert/strict";
import { test } from "node:test";
import { launchBrowser, seriousFindings, visit } from "../support/browser.js";
import { call } from "../support/client.js";
import { project } from "../support/command.js";
import { HANDOVER } from "../support/handover.js";
import { startProvider } from "../support/providers.js";

const PASSWORD = "a long enough password";
const MARKUP = "<b>Hello</b>, this is **Camille**";

test("a visitor and staff chat, through a reload and a restart, until it is handed back", async (t) => {
  const provider = await startProvider("openai-chat", [
    HANDOVER,
    { calls: [call("contact", { name: "Odile", email: "odile@example.com" })] },
    { text: "Thank you." },
  ]);
  t.after(provider.close);
  const site = project(t, {
    ".env": [
      "CALLGATE_MODEL_NAME=test",
      `CALLGATE_MODEL_URL=${provider.origin}/v1`,
      `CALLGATE_CONSOLE_PASSWORD=${PASSWORD}`,
    ].join("\n"),
  });
  await site.run("init");
  const server = await site.serve("--env .env");
  const browser = await launchBrowser();
  t.after(() => browser.close());

  const { page: widget, requests } = await visit(browser, server.url);
  const notice = (text) => widget.locator("[part=notice]", { hasText: text }).waitFor();
  async function say(text) {
    await widget.locator("[part=composer] textarea").fill(text);
    await widget.keyboard.press("Enter");
  }
  await widget.locator("[part=launcher]").click();
  await notice(/It can be wrong\.$/);
  assert.ok(!requests.some((url) => url.endsWith("/conversation")));
  await say("A person, please");
  await widget.locator("[part=call]", { hasText: /answer later\. How can we reach you/ }).waitFor();
  await notice("is saved");
  await widget.getByRole("button", { name: "Confirm" }).waitFor();

  const { page: desk, violations } = await visit(browser, `${server.url}/console/inbox`);
  const shown = (text) => desk.locator("#chat li", { hasText: text }).waitFor();
  async function answer(text) {
    await desk.getByLabel("Your message").fill(text);
    await desk.getByRole("button", { name: "Send" }).click();
    await widget.locator(".staff", { hasText: text }).waitFor();
  }
  await desk.getByLabel("Name").fill("Camille");
  await desk.getByLabel("Password").fill(PASSWORD);
  await desk.getByRole("button", { name: "Sign in" }).click();
  await desk.getByRole("link", { name: "Read and answer" }).click();
  await shown("A person, please");

  // The message arrives past the open card, and what the visitor confirms reaches the open page.
  await answer(MARKUP);
  await notice("chatting with a person");
  await widget.getByRole("button", { name: "Confirm" }).click();
  await desk.getByRole("link", { name: "odile@example.com" }).waitFor();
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
  assert.deepEqual(violations, []);
});
