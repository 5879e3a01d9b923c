import assert from "node:assert/strict";
import { test } from "node:test";
import { closeTab, seriousFindings } from "../../support/browser.js";
import { latch } from "../../support/endpoint.js";
import {
  BOOKING,
  becomes,
  heldReply,
  openChat,
  PHONE_NUMBER,
  reads,
  useBrowser,
} from "./support.js";

useBrowser();

/** Chromium itself reports each request that fails. */
const noise = /Failed to load resource/;

test("Stop ends the provider's stream, and the reply can be asked for again", async (t) => {
  const held = heldReply("Once upon a");
  const { say, press, log, alert, reply } = await openChat(t, {
    replies: [held, { text: "The whole story." }],
  });

  await say("Tell me");
  await log.getByText("Once upon a").waitFor();
  await press("Stop");
  await reads(alert.locator("p"), "You stopped this reply.");
  assert.equal(await held.cancelled, true);

  await press("Try again");
  await reply("The whole story.");
  await reads(log.locator(".message p"), "Tell me", "Once upon a", "The whole story.");
  assert.equal(await alert.count(), 0);
});

test("a double click on Send does not stop the reply", async (t) => {
  const held = heldReply("Once upon", " a time.");
  const { page, composer, log, reply } = await openChat(t, { replies: [{ text: "Hi." }, held] });
  await page.evaluate(() => document.querySelector("callgate-chat").send("Hello"));

  await composer.fill("Tell me");
  await page.locator("[part=send]").dblclick({ delay: 100 });
  await log.getByText("Once upon").waitFor();
  await held.finish();
  await reply("Once upon a time.");
});

test("messages sent in quick succession all reach the model", async (t) => {
  const replies = Array(3).fill({ text: "Noted." });
  const { page, log, asked } = await openChat(t, { replies });

  await page.evaluate(() => {
    const chat = document.querySelector("callgate-chat");
    return Promise.all(["First", "Second", "Third"].map((text) => chat.send(text)));
  });
  assert.match(asked.at(-1), /First.*Second.*Third/);
  await reads(log.locator(".visitor p"), "First", "Second", "Third");
});

test("a model's failure and a cut-off reply are told plainly, and can be retried", async (t) => {
  const refusal = () => Response.json({ error: { message: "Bad key sk-123" } }, { status: 400 });
  const { page, say, press, alert, reply } = await openChat(t, {
    replies: [refusal, { text: "Half of", cutOff: true }, { text: "All of it." }],
    noise,
  });

  await say("Hello");
  await reads(alert.locator("p"), "The assistant couldn’t answer this time.");
  assert.deepEqual(await seriousFindings(page), []);
  await press("Try again");
  await reads(alert.locator("p"), "The reply was cut off before its end.");
  await press("Try again");
  await reply("All of it.");
});

test("a call that was cut off is not blamed on its details", async (t) => {
  const { say, log, reply, runs } = await openChat(t, {
    replies: [{ ...BOOKING, cutOff: true }, { text: "Please ask again." }],
  });

  await say("Book");
  await reply("Please ask again.");
  await reads(log.locator(".call"), "Book this repair · Not run: the request was cut off");
  assert.deepEqual(runs, []);
});

test("a rate limit says when to come back", async (t) => {
  const { say, alert, reply } = await openChat(t, {
    replies: [{ text: "Hello." }],
    limits: { modelPerDay: 1 },
    noise,
  });

  await say("Hello");
  await reply("Hello.");
  await say("Again");
  await alert.getByText(/^Too many messages for now. Please try again in \d+ \w+\.$/).waitFor();
});

test("a message written offline is sent once, later, even if nothing had loaded", async (t) => {
  const { context, say, press, log, alert, reply } = await openChat(t, {
    replies: [{ text: "First answer." }, { text: "Second answer." }],
    noise,
  });

  for (const place of ["First", "Second"]) {
    await context.setOffline(true);
    await say(`${place} question`);
    await alert.getByText("The assistant can’t be reached.").waitFor();
    await context.setOffline(false);
    await press("Try again");
    await reply(`${place} answer.`);
  }
  await reads(log.locator(".visitor p"), "First question", "Second question");
});

test("a reload restores the conversation and its card, and runs nothing twice", async (t) => {
  const booking = latch();
  const chat = await openChat(t, {
    attributes: "",
    replies: [{ text: "Let me **book** it.", ...BOOKING }, { text: "Booked." }],
    handlers: { book_repair: () => booking.promise },
  });

  await chat.press("Open the chat");
  await chat.say("Book two");
  await chat.card.waitFor();
  await chat.page.reload();
  await chat.reply("Let me book it.");
  assert.equal(await chat.card.getByLabel("Quantity").inputValue(), "2");

  await chat.confirmBooking();
  await becomes(() => chat.runs.length, 1);
  await chat.page.reload();
  await chat.reply("Let me book it.");
  booking.resolve({ ok: true });
  await chat.reply("Booked.");
  await reads(chat.calls, "Book this repair · Done");
  assert.equal(chat.runs.length, 1);
  assert.equal(await chat.card.count(), 0);
});

test("a card's edits outlast a reload, and what was typed for it only in that tab", async (t) => {
  const chat = await openChat(t, { replies: [BOOKING, { text: "Booked." }] });
  const stored = (area) => chat.page.evaluate(`JSON.stringify(${area})`);
  await chat.say("Book two");
  await chat.card.getByLabel("Quantity").fill("4");
  await chat.card.getByLabel("Phone").fill("555 0100");
  assert.doesNotMatch(await stored("localStorage"), /555 0100/);

  await chat.page.reload();
  await chat.press("Confirm");
  await chat.reply("Booked.");
  assert.deepEqual(chat.runs[0].args, { quantity: 4, phone: "555 0100" });
  assert.doesNotMatch(await stored("[localStorage, sessionStorage]"), /555 0100/);
});

test("once a member has signed out, opening the bubble never shows their conversation", async (t) => {
  const { page, say, press, reply, log } = await openChat(t, {
    attributes: "open",
    replies: [{ text: "Your balance is 12." }],
    script: `chat.options = { headers: () => ({ "x-identity": window.identity ?? '{"user":{"id":2}}' }) };`,
    noise,
  });
  await say("My balance?");
  await reply("Your balance is 12.");
  await page.keyboard.press("Escape");

  const network = latch();
  await page.route("**/sessions/current", (route) => network.promise.then(() => route.continue()));
  await page.evaluate(() => Object.assign(window, { identity: "{}" }) && undefined);
  await press("Open the chat");
  assert.equal(await page.getByText("Your balance is 12.").isVisible(), false);
  network.resolve();
  await reads(log, "");
});

test("a card outlives the element being moved, or replaced by a router", async (t) => {
  const chat = await openChat(t, { replies: [BOOKING, { text: "Booked." }] });
  const element = chat.page.locator("callgate-chat");

  await chat.say("Book two");
  await chat.card.getByLabel("Quantity").fill("4");
  await element.evaluate((node) => document.body.append(node));
  assert.equal(await chat.card.getByLabel("Quantity").inputValue(), "4");

  await element.evaluate((node) => node.replaceWith(node.cloneNode()));
  await chat.confirmBooking();
  await chat.reply("Booked.");
  assert.equal(chat.runs.length, 1);
});

test("a second tab follows the conversation, and drives it only once the first is done", async (t) => {
  const first = await openChat(t, {
    replies: [BOOKING, { text: "Booked." }, { text: "At nine." }],
  });
  await first.say("Book two");
  await first.card.waitFor();

  const second = await first.newTab();
  await reads(second.calls, "Book this repair · Waiting for your confirmation");
  await second.say("When do you open?");
  await becomes(() => second.composer.inputValue(), "When do you open?");
  await second.alert.getByText("busy in another tab").waitFor();
  assert.equal(await second.card.count(), 0);
  assert.equal(first.asked.length, 1);

  await first.confirmBooking();
  await first.reply("Booked.");
  await second.reply("Booked.");
  await second.composer.press("Enter");
  await first.reply("At nine.");
  assert.equal(first.runs.length, 1);
  assert.equal(first.asked.length, 3);
});

test("once the first tab is closed, Try again in the second takes up its card", async (t) => {
  const first = await openChat(t, { replies: [BOOKING, { text: "Booked." }] });
  await first.say("Book two");
  await first.card.waitFor();
  const second = await first.newTab();
  await second.say("Hello?");
  await becomes(() => second.composer.inputValue(), "Hello?");
  await second.composer.fill("");
  await second.alert.getByText("busy in another tab").waitFor();

  await closeTab(first.page, second.page);
  await second.press("Try again");
  await second.confirmBooking();
  await second.reply("Booked.");
  assert.equal(first.runs.length, 1);
});

test("a tab that was open before the card takes it up too", async (t) => {
  const first = await openChat(t, { replies: [{ text: "Hello." }, BOOKING, { text: "Booked." }] });
  await first.say("Hi");
  await first.reply("Hello.");
  const second = await first.newTab();
  await second.reply("Hello.");
  await first.say("Book two");
  await first.card.waitFor();
  await second.alert.getByText("busy in another tab").waitFor();

  await closeTab(first.page, second.page);
  await second.press("Try again");
  await second.confirmBooking();
  await second.reply("Booked.");
});

test("a cut reply gives way to the new one as soon as that begins", async (t) => {
  const again = heldReply("It opens at nine", ".");
  const chat = await openChat(t, { replies: [{ text: "It op", cutOff: true }, again], noise });
  await chat.say("When?");
  await chat.press("Try again");
  await chat.log.getByText("It opens at nine").waitFor();
  assert.equal(await chat.log.getByText("It op", { exact: true }).count(), 0);
  await again.finish();
  await chat.reply("It opens at nine.");
});

test("an edited card that is confirmed in an outage is sent by Try again", async (t) => {
  const chat = await openChat(t, { replies: [BOOKING, { text: "Booked." }], noise });
  await chat.say("Book two");
  await chat.card.getByLabel("Quantity").fill("4");
  await chat.page.route("**/calls/**", (route) => route.abort());
  await chat.confirmBooking();
  await chat.alert.waitFor();
  await chat.page.unroute("**/calls/**");
  await chat.press("Try again");
  await chat.reply("Booked.");
  assert.deepEqual(
    chat.runs.map(({ args }) => args),
    [{ quantity: 4, phone: PHONE_NUMBER }],
  );
});

test("when another person signs in, the card expires and the conversation goes", async (t) => {
  const chat = await openChat(t, {
    replies: [BOOKING, { text: "Welcome." }],
    script: `chat.options = { headers: () => ({ "x-identity": window.identity ?? '{"user":{"id":2}}' }) };`,
    noise,
  });

  await chat.say("Book two");
  await chat.card.waitFor();
  await chat.page.evaluate(() => {
    window.identity = '{"user":{"id":1}}';
  });
  await chat.confirmBooking();
  await chat.alert.getByText("Your session has ended.").waitFor();
  await reads(chat.log, "");
  assert.equal(await chat.composer.inputValue(), "");

  await chat.say("Hello");
  await chat.reply("Welcome.");
  assert.deepEqual(chat.runs, []);
  assert.doesNotMatch(chat.asked[1], /Book two/);
});

test("starting again forgets the conversation, for the visitor and the model", async (t) => {
  const { page, say, press, card, log, reply, asked } = await openChat(t, {
    replies: [BOOKING, { text: "Hello again." }],
  });

  await say("Book two");
  await card.waitFor();
  await press("Start a new conversation");
  await reads(log, "");
  await page.reload();
  await say("Hello");
  await reply("Hello again.");
  assert.doesNotMatch(asked[1], /Book two/);
});

test("the chat works where storage is blocked", async (t) => {
  const { say, reply } = await openChat(t, {
    replies: [{ text: "Hello." }],
    script: `
      for (const name of ["localStorage", "sessionStorage"]) {
        Object.defineProperty(window, name, {
          get() { throw new DOMException("Blocked", "SecurityError"); },
        });
      }`,
  });

  await say("Hello");
  await reply("Hello.");
});
