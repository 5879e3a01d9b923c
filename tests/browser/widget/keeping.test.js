// What the visitor has typed is not lost, and a card that can no longer go on says so.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE } from "../../support/browser.js";
import { objectOf } from "../../support/server.js";
import {
  BOOKING,
  becomes,
  calling,
  hasFocus,
  openChat,
  PHONE_NUMBER,
  reads,
  TOOLS,
  useBrowser,
} from "./support.js";

useBrowser();

const noise = /Failed to load resource/;
const PRICED = {
  ...TOOLS[1],
  preview: [{ label: "Price", value: "args.quantity * 35", currency: "EUR" }],
};
const HANDOVER = calling("handover", { summary: "Help" });

test("ticking and unticking a choice keeps the list's order", async (t) => {
  const tool = {
    name: "swap",
    description: "Swaps items.",
    inputSchema: objectOf({ skus: { type: "array" }, sizes: { type: "array" } }),
    choices: { "/skus": "['a', 'b', 'c']" },
  };
  const args = { skus: ["c", "a"], sizes: ["L", "S"] };
  const { say, card, press, reply, runs } = await openChat(t, {
    tools: [tool],
    replies: [calling("swap", args), { text: "Swapped." }],
  });
  await say("Swap");
  for (const name of ["b", "b", "c", "c"]) {
    await card.getByRole("checkbox", { name, exact: true }).click();
  }
  await press("Confirm");
  await reply("Swapped.");
  assert.deepEqual(runs[0].args, args);
});

test("on a phone, the field that must be typed is in sight on a tall card", async (t) => {
  const preview = Array.from({ length: 20 }, (_, line) => ({ label: `Line ${line}`, value: line }));
  const { page, say, card } = await openChat(t, {
    attributes: "open",
    context: PHONE,
    tools: [{ ...TOOLS[1], preview }],
    replies: [BOOKING],
  });
  const isOnTop = (node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return node.getRootNode().elementFromPoint(x + width / 2, y + height - 2) === node;
  };
  await say("Book two");
  await becomes(() => card.getByLabel("Phone").evaluate(isOnTop), true);
  await card.getByLabel("Phone").fill(PHONE_NUMBER);
  await page.reload();
  await becomes(() => card.getByLabel("Phone").evaluate(isOnTop), true);
  assert.equal(await card.getByLabel("Phone").inputValue(), PHONE_NUMBER);
});

test("an edit during an outage offers to try again, and one of an expired card says so", async (t) => {
  const { page, say, card, press, calls } = await openChat(t, {
    tools: [PRICED],
    replies: [BOOKING, { text: "Too late." }],
    noise,
  });
  await say("Book two");
  await page.route("**/preview", (route) => route.abort());
  await card.getByLabel("Phone").fill(PHONE_NUMBER);
  await card.getByText("Change details").click();
  await card.getByLabel("Quantity").fill("3");
  await card.getByText("couldn’t be checked").waitFor();
  await page.unroute("**/preview");
  await press("Try again");
  await reads(card.locator("ins"), "€105.00");

  t.mock.timers.enable({ apis: ["Date"], now: Date.now() + 45 * 60_000 });
  await card.getByLabel("Quantity").fill("4");
  await card.waitFor({ state: "detached" });
  await reads(calls, "Book this repair · Expired, nothing was done");
});

test("setting suggestions leaves the focus in a card", async (t) => {
  const { page, say, card } = await openChat(t, { replies: [BOOKING] });
  await say("Book two");
  await card.getByLabel("Phone").fill("06 12");
  await page.evaluate(() => {
    document.querySelector("callgate-chat").suggestions = ["Anything else?"];
  });
  await page.keyboard.type(" 34");
  await hasFocus(card.getByLabel("Phone"));
  assert.equal(await card.getByLabel("Phone").inputValue(), "06 12 34");
});

test("a card stays through an answer to staff, and the model answers what they hand back", async (t) => {
  const { say, card, press, log, calls, reply, endpoint, runs } = await openChat(t, {
    tools: [TOOLS[1], { builtin: "handover" }],
    replies: [HANDOVER, BOOKING, { text: "We close at six." }],
  });
  await say("A person, and book two");
  await card.getByLabel("Phone").fill(PHONE_NUMBER);
  const [{ session }] = await endpoint.journal.search({ tool: "handover" });
  await endpoint.staff.reply(session, { by: "Camille", text: "Which day?" });
  await log.getByText("Which day?").waitFor();
  await calls.getByText("Passed on to our team").waitFor();

  await say("Monday. When do you close?");
  await becomes(
    async () => (await endpoint.staff.conversation(session)).at(-1).text,
    "Monday. When do you close?",
  );
  await press("Confirm");
  await log.locator("[part=receipt]", { hasText: "Done" }).waitFor();
  assert.deepEqual(runs[0].args, { quantity: 2, phone: PHONE_NUMBER });

  await endpoint.staff.handBack(session, { by: "Camille" });
  await log.getByText("Our team has left the conversation.").waitFor();
  await reply("We close at six.");
});

test("an unsent message outlasts a reload, sealed, and goes when its member signs out elsewhere", async (t) => {
  const first = await openChat(t, {
    script: `chat.options = { headers: () => ({ "x-identity": localStorage.who ?? '{"user":{"id":2}}' }) };`,
    noise,
  });
  const stored = () => first.page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  await first.composer.fill("My address is 5 Rue Neuve");
  await becomes(async () => /:unsent/.test(await stored()), true);
  assert.doesNotMatch(await stored(), /Rue Neuve/);
  await first.page.reload();
  await becomes(() => first.composer.inputValue(), "My address is 5 Rue Neuve");

  const second = await first.newTab();
  await second.page.evaluate(() => localStorage.setItem("who", "{}"));
  await second.composer.focus();
  await becomes(() => first.composer.inputValue(), "");
});
