import assert from "node:assert/strict";
import { test } from "node:test";
import { IDENTITY_SECRET, inSeconds, signed } from "../../support/identity.js";
import { BOOKING, calling, openChat, openOrigin, useBrowser } from "./support.js";

useBrowser();

const ann = (seconds) => signed({ sub: "ann", exp: inSeconds(seconds) });

test("a renewed identity keeps the conversation, and another person's does not see it", async (t) => {
  const { page, say, reply, alert, entries } = await openChat(t, {
    identitySecret: IDENTITY_SECRET,
    attributes: `inline identity="${ann(600)}"`,
    replies: [calling("check_stock", { sku: "A" }), { text: "One." }, { text: "Two." }],
    noise: /status of 401/,
  });
  const chat = page.locator("callgate-chat");
  await say("First");
  await reply("One.");
  assert.equal((await entries({ user: "ann", status: "done" })).length, 1);

  await chat.evaluate((node, token) => node.setAttribute("identity", token), ann(-1));
  await alert.getByText("Your sign-in needs renewing").waitFor();
  await chat.evaluate(
    (node, token) => Object.assign(node, { identity: async () => token }),
    ann(900),
  );
  await reply("One.");
  await alert.waitFor({ state: "detached" });
  await say("Second");
  await reply("Two.");

  await chat.evaluate(
    (node, identity) => Object.assign(node, { identity }),
    signed({ sub: "bob" }),
  );
  await page.getByText("First").waitFor({ state: "detached" });
});

test("one person's identical cards in two browsers run once, and the second says why", async (t) => {
  const first = await openChat(t, {
    identitySecret: IDENTITY_SECRET,
    attributes: `inline identity="${ann(600)}"`,
    replies: [BOOKING, BOOKING, { text: "Booked." }, { text: "Booked." }],
  });
  const chats = [first, await openOrigin(t, first.origin)];
  for (const chat of chats) {
    await chat.say("Book two");
    await chat.card.waitFor();
  }
  await Promise.all(chats.map((chat) => chat.confirmBooking()));
  await Promise.all(chats.map((chat) => chat.reply("Booked.")));

  const receipts = await Promise.all(
    chats.map(({ page }) => page.locator("[part=receipt]").textContent()),
  );
  assert.equal(first.runs.length, 1);
  assert.doesNotMatch(receipts[0], /already/);
  assert.match(receipts[1], /Done.*already asked for this, so it counts only once/);
});
