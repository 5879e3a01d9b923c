import assert from "node:assert/strict";
import { test } from "node:test";
import { launchBrowser, visit } from "../support/browser.js";
import { project } from "../support/command.js";
import { startProvider } from "../support/providers.js";

test("the page that init writes takes a visitor's details through serve to the journal", async (t) => {
  const call = { name: "contact", arguments: { name: "Visitor", email: "visitor@example.com" } };
  const provider = await startProvider("openai-chat", [{ calls: [call] }, { text: "Passed on." }]);
  t.after(provider.close);
  const site = project(t, {
    ".env": `CALLGATE_MODEL_NAME=test\nCALLGATE_MODEL_URL=${provider.origin}/v1`,
  });
  await site.run("init");
  const { url } = await site.serve("--env .env");

  const browser = await launchBrowser();
  t.after(() => browser.close());
  const { page, messages } = await visit(browser, url);
  await page.locator("[part=launcher]").click();
  await page.getByRole("textbox").fill("Please contact me.");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Confirm" }).click();
  await page.getByText("Passed on.").first().waitFor();

  const { value } = await site.json("journal list --status done");
  assert.deepEqual(
    value.map(({ tool }) => tool),
    ["contact"],
  );
  assert.deepEqual(messages, []);
});
