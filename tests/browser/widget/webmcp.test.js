import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, openChat, PHONE_NUMBER, useBrowser } from "./support.js";

useBrowser(["--enable-experimental-web-platform-features"]);

const OFFERED = ["book_repair", "check_stock", "notify_sales"];

const toolsOf = (page) =>
  page.evaluate(async () =>
    (await document.modelContext.getTools()).map(({ name, inputSchema, annotations }) => ({
      name,
      inputSchema,
      annotations,
    })),
  );

const namesOf = async (page) => (await toolsOf(page)).map((tool) => tool.name).sort();

/** Calls a tool as a browser agent would. */
async function execute(page, name, input) {
  const text = await page.evaluate(
    async (call) => {
      const tools = await document.modelContext.getTools();
      const tool = tools.find((candidate) => candidate.name === call.name);
      return document.modelContext.executeTool(tool, call.input);
    },
    { name, input },
  );
  return JSON.parse(text);
}

test("agents are offered the visitor's tools, for as long as the element is there", async (t) => {
  const { page } = await openChat(t, { attributes: "" });
  await becomes(() => namesOf(page), OFFERED);

  const tools = Object.fromEntries((await toolsOf(page)).map((tool) => [tool.name, tool]));
  assert.deepEqual(Object.keys(tools.book_repair.inputSchema.properties), ["quantity"]);
  assert.equal(tools.book_repair.annotations.readOnlyHint, false);
  assert.equal(tools.check_stock.annotations.readOnlyHint, true);

  await page.locator("callgate-chat").evaluate((chat) => chat.remove());
  await becomes(() => namesOf(page), []);
});

test("an agent's call meets the same checks and card, and never sees what was typed", async (t) => {
  const { page, press, confirmBooking, runs } = await openChat(t, {
    attributes: "",
    handlers: { check_stock: () => ({ units: 3 }), book_repair: (args) => args },
  });
  await becomes(() => namesOf(page), OFFERED);

  assert.deepEqual(await execute(page, "check_stock", { sku: "A" }), {
    status: "done",
    result: { units: 3 },
  });
  const refused = await execute(page, "check_stock", { sku: "not a sku" });
  assert.deepEqual([refused.status, refused.problems[0].code], ["denied", "pattern"]);

  const declined = execute(page, "book_repair", { quantity: 1 });
  await press("Decline");
  assert.equal((await declined).status, "declined");
  assert.equal(runs.length, 1);

  const booked = execute(page, "book_repair", { quantity: 2 });
  await confirmBooking();
  assert.equal((await booked).status, "done");
  assert.ok(!JSON.stringify(await booked).includes(PHONE_NUMBER));
  assert.deepEqual(runs[1].args, { quantity: 2, phone: PHONE_NUMBER });
});

test("no-webmcp keeps the tools from agents, until the page registers them itself", async (t) => {
  const { page, say, reply } = await openChat(t, {
    attributes: "inline no-webmcp",
    replies: [{ text: "Hello." }],
    script: `chat.addEventListener("callgate-ready", (event) => (window.client = event.detail));`,
  });

  await say("Hello");
  await reply("Hello.");
  assert.deepEqual(await namesOf(page), []);

  await page.evaluate(async () => (await import("/dist/webmcp.js")).registerWebMcp(window.client));
  assert.deepEqual(await namesOf(page), OFFERED);
});
