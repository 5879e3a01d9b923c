// The chat among a page's own scripts, on a slow network, and before a visitor in a hurry.
import assert from "node:assert/strict";
import { test } from "node:test";
import { latch } from "../../support/endpoint.js";
import { becomes, calling, openChat, reads, useBrowser } from "./support.js";

useBrowser();

test("the chat says that an AI answers, unless the owner words the notice", async (t) => {
  const { page } = await openChat(t);
  const notice = page.locator("[part=notice]");
  await reads(notice, "You are chatting with an AI. It can be wrong.");
  await page.evaluate(() => document.documentElement.setAttribute("lang", "fr"));
  await reads(notice, "Vous échangez avec une IA. Elle peut se tromper.");
  await page.locator("callgate-chat").evaluate((chat) => chat.setAttribute("notice", "Robot"));
  await reads(notice, "Robot");
});

test("reaching for the bubble fetches the module, and messages are taken while it loads", async (t) => {
  const { page, press, say, log, reply, requests, asked, url } = await openChat(t, {
    attributes: "",
    replies: [{ text: "Noted." }, { text: "Noted." }],
  });
  const network = latch();
  await page.route("**/callgate.wasm", (route) => network.promise.then(() => route.continue()));
  const downloads = () => requests.filter((address) => address.endsWith(".wasm")).length;

  await page.locator("[part=launcher]").hover();
  await becomes(downloads, 1);
  assert.ok(!requests.some((address) => address.startsWith(url)));

  await press("Open the chat");
  await say("First");
  await say("Second");
  await reads(log.locator(".visitor p"), "First", "Second");
  network.resolve();
  await reply("Noted.");
  await reads(log.locator(".message p"), "First", "Second", "Noted.");
  assert.match(asked.at(-1), /First.*Second/);
  assert.equal(downloads(), 1);
});

test("messages that could not be sent return to the text box, in order", async (t) => {
  const { page, say, log, composer } = await openChat(t, { noise: /./ });
  const network = latch();
  await page.route("**/callgate.wasm", (route) => network.promise.then(() => route.abort()));

  await say("First");
  await say("Second");
  network.resolve();
  await becomes(() => composer.inputValue(), "First\nSecond");
  await reads(log, "");
});

test("a double click on the bubble opens it, and one on a suggestion sends one message", async (t) => {
  const { page, log, reply, asked } = await openChat(t, {
    attributes: `suggestions='["Hello"]'`,
    replies: [{ text: "Welcome." }],
  });

  await page.locator("[part=launcher]").dblclick();
  await page.locator("[part=suggestion]").dblclick();
  await reply("Welcome.");
  await reads(log.locator(".visitor p"), "Hello");
  assert.equal(asked.length, 1);
});

test("a range keeps its tildes, a cell its line break, and each block its direction", async (t) => {
  const text =
    "2~3 days, or 5~7, ~~not 9~~\n\n| a |\n|---|\n| b<br>c<BR />d |\n\nمرحبا\n\n- one\n- اثنان";
  const { say, log, reply } = await openChat(t, { replies: [{ text }] });

  await say("When?");
  await reply("2~3 days, or 5~7");
  await reads(log.locator("del"), "not 9");
  assert.equal(await log.locator("td").innerText(), "b\nc\nd");
  const directions = await log
    .locator(".assistant :is(p, li)")
    .evaluateAll((blocks) => blocks.map((block) => getComputedStyle(block).direction));
  assert.deepEqual(directions, ["ltr", "rtl", "ltr", "rtl"]);
});

test("a page that takes over the wheel, or morphs itself, leaves the chat alone", async (t) => {
  const { page, say, press, reply, composer } = await openChat(t, {
    attributes: "",
    replies: [{ text: `${"A line.\n\n".repeat(60)}The end.` }],
    script: `addEventListener("wheel", (event) => event.preventDefault(), { passive: false });`,
  });
  await press("Open the chat");
  await say("Go on");
  await reply("The end.");

  const scroller = page.locator(".scroller");
  await becomes(() => scroller.evaluate((node) => node.scrollTop > 0), true);
  await scroller.hover();
  await page.mouse.wheel(0, -10_000);
  await becomes(() => scroller.evaluate((node) => node.scrollTop), 0);

  // What Turbo does with each attribute that the server's HTML lacks.
  await page.locator("callgate-chat").evaluate((chat) => {
    const detail = { attributeName: "open", mutationType: "remove" };
    const options = { detail, bubbles: true, cancelable: true };
    if (chat.dispatchEvent(new CustomEvent("turbo:before-morph-attribute", options))) {
      chat.removeAttribute("open");
    }
  });
  assert.ok(await composer.isVisible());
});

test("starting again asks first while a request waits for staff", async (t) => {
  const { say, press, reply, log, calls } = await openChat(t, {
    replies: [calling("notify_sales", { summary: "Ten" }), { text: "Asked." }],
  });
  await say("I want ten");
  await reply("Asked.");

  await press("Start a new conversation");
  await press("Keep this one");
  await reads(calls, "Notify sales · Waiting for our team’s approval");
  await press("Start a new conversation");
  await press("Start again");
  await reads(log.locator(".message"));
});
