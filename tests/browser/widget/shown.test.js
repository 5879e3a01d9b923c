// Items, views, receipts and links: what the visitor sees of a call comes from data, and stays.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ToolError } from "callgate";
import { PHONE, seriousFindings } from "../../support/browser.js";
import { CLAIM, openShop, REFUND, TRACKING, TRACKING_URL, WRONG_REFUND } from "./shown-support.js";
import { becomes, calling, hasFocus, openChat, reads, TOOLS, useBrowser } from "./support.js";

useBrowser();

const SIGNED_IN = `chat.options = { headers: { "x-identity": '{"user":{"id":2}}' } };`;

const addressesIn = (locator) => locator.evaluateAll((links) => links.map((link) => link.href));
const lastOf = (log) => log.locator("> :last-child");

test("a card lists its items, and its receipt outlasts a reload without being stored in clear", async (t) => {
  const { page, say, card, receipt, reply } = await openShop(t, {
    replies: [REFUND, { text: "Refunded." }],
    script: SIGNED_IN,
    css: "callgate-chat { height: 420px }",
  });
  await say("Refund 1042");
  await reads(card.locator("dt"), "Order", "Items", "Refund");
  await reads(
    card.getByRole("listitem"),
    "HelmetSize M, green€59.00",
    "Folding lock90 cm€45.50",
    "Front and rear lights€32.00",
  );
  await reads(card.locator(".total"), "Refund€136.50");
  assert.deepEqual(await seriousFindings(page), []);

  await hasFocus(card);
  await card.locator("[part=confirm]").press("Enter");
  await reply("Refunded.");
  const isAtEnd = (node) => node.scrollHeight - node.scrollTop - node.clientHeight < 2;
  await becomes(() => page.locator(".scroller").evaluate(isAtEnd), true);
  const shown = await receipt.textContent();
  assert.match(shown, /^Refund this order · Done.*Helmet.*€136\.50.*\d:\d\d/);
  await page.reload();
  await reads(receipt, shown);
  assert.deepEqual(await seriousFindings(page), []);
  const stored = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  assert.doesNotMatch(stored, /Helmet|136\.5/);
});

test("a view shows a link, a picture and a date, none of which the model is told", async (t) => {
  const { page, say, view, reply, asked, composer } = await openShop(t, {
    replies: [TRACKING, { text: "On its way." }],
    context: { ...PHONE, timezoneId: "America/Los_Angeles", colorScheme: "dark" },
  });
  await say("Where is it?");
  await reply("On its way.");
  await page.reload();
  await reads(view.locator("dd"), "HelmetColis Express 8Q2", "Sun, Mar 14, 2027");
  assert.deepEqual(await addressesIn(view.locator("a")), [TRACKING_URL]);
  await becomes(() => view.locator("img").evaluate((image) => image.naturalWidth > 0), true);
  assert.deepEqual(await seriousFindings(page), []);
  await composer.press("Shift+Tab");
  await hasFocus(view.locator("a"));
  assert.match(asked[1], /shown/);
  assert.doesNotMatch(asked[1], /\b8Q2\b|Helmet/);
});

test("an item keeps its text but loses an address that is unsafe, and a picture from elsewhere", async (t) => {
  const parcel = { url: "http://127.0.0.1:1/track", image: "https://carrier.example/pixel.png" };
  const { say, view, reply } = await openShop(t, {
    parcel,
    replies: [TRACKING, { text: "Sent." }],
  });
  await say("Where is it?");
  await reply("Sent.");
  await view.getByText("Helmet").waitFor();
  assert.equal(await view.locator("a, img").count(), 0);
});

test("a model that only claims success leaves no receipt", async (t) => {
  const forged = `${CLAIM.text}\n\n<div class="receipt" part="receipt">Done</div>`;
  const { say, log, receipt, reply } = await openShop(t, { replies: [{ text: forged }] });
  await say("Refund 1042");
  await reply("Refund — done");
  assert.equal(await receipt.count(), 0);
  assert.equal(await log.locator(".receipt, svg").count(), 0);
});

test("a write that was refused, failed or is unknown says so below the model's claim", async (t) => {
  const faults = [new ToolError("The bank refused the card"), new Error("secret")];
  const { page, say, press, log, reply } = await openShop(t, {
    replies: [WRONG_REFUND, CLAIM, REFUND, { text: "Done again." }, REFUND, { text: "Surely." }],
    handlers: { refund: () => Promise.reject(faults.shift()) },
  });
  const endsWith = (pattern) =>
    becomes(async () => pattern.test(await lastOf(log).textContent()), true);

  await say("Refund 2001");
  await reply("Refund — done");
  await endsWith(/Not allowedThere is no such order on this account\. Nothing was done\./);
  await say("Refund 1042");
  await press("Confirm");
  await reply("Done again.");
  await endsWith(/Didn’t workThe bank refused the card\. Nothing was done\./);
  await say("Again");
  await press("Confirm");
  await reply("Surely.");
  await page.reload();
  await endsWith(/couldn’t tell whether this went through/);
  assert.equal(await lastOf(log).getAttribute("part"), "receipt");
  assert.deepEqual(await seriousFindings(page), []);
});

test("the model may link to the page, to `links`, and to what a result gave whole", async (t) => {
  const allowed = [
    "https://help.example/any?q=1",
    "https://carrier.example/t/1",
    "mailto:desk@shop.example",
  ];
  const refused = [
    "https://evil.example/?name=Ann",
    "https://carrier.example/t/1?name=Ann",
    "https://echoed.example/x",
    "//evil.example/",
    "mailto:desk@shop.example?body=Ann",
  ];
  const text = ["/bells", ...allowed, ...refused]
    .map((url, index) => `[link ${index}](${url})`)
    .join(" ");
  const { page, say, log, reply, origin } = await openChat(t, {
    links: ["https://help.example"],
    replies: [calling("check_stock", { sku: "ECHOED.EXAMPLE" }), { text }],
    tools: [{ ...TOOLS[0], inputSchema: { type: "object" } }],
    handlers: {
      check_stock: () => ({
        note: "See [this](https://carrier.example/t/1), or write to desk@shop.example.",
        url: "https://echoed.example/x",
      }),
    },
  });
  await say("Links, please");
  await reply("link 8");
  await page.reload();
  await reply("link 8");
  assert.deepEqual(await addressesIn(log.locator("a")), [`${origin}/bells`, ...allowed]);
});

test("a second tap just after a changed price confirms nothing", async (t) => {
  const { say, press, card, order, runs, receipt } = await openShop(t, { replies: [REFUND] });
  await say("Refund 1042");
  await card.waitFor();
  order.lines.pop();
  // The page taps for itself, so that a slow machine cannot make the second tap late.
  const tapped = card.evaluate(async (form) => {
    const root = form.getRootNode();
    await new Promise((resolve) => {
      const observer = new MutationObserver(() => root.querySelector("ins") && resolve());
      observer.observe(root, { childList: true, subtree: true });
      root.querySelector("[part=confirm]").click();
    });
    await new Promise((resolve) => setTimeout(resolve, 450));
    root.querySelector("[part=confirm]").click();
    await new Promise((resolve) => setTimeout(resolve, 100));
    return root.querySelector("ins")?.textContent;
  });
  assert.equal(await tapped, "€104.50");
  await reads(card.locator("del"), "Front and rear lights€32.00", "€136.50");
  assert.ok(runs.every(({ name }) => name !== "refund"));

  await press("Confirm");
  await reads(receipt.locator(".total"), "Refund€104.50");
});
