import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { STRICT_CSP, seriousFindings } from "../../support/browser.js";
import { latch } from "../../support/endpoint.js";
import { providerReply } from "../../support/provider-streams.js";
import { objectOf } from "../../support/server.js";
import {
  BOOKING,
  becomes,
  calling,
  HOSTILE,
  heldReply,
  openChat,
  openSite,
  PHONE_NUMBER,
  pageOf,
  reads,
  TOOLS,
  useBrowser,
} from "./support.js";

useBrowser();

test("a reply shows as it streams, and reaches the live region once, whole", async (t) => {
  const held = heldReply("We have **three**", " in stock.");
  const { say, log, reply } = await openChat(t, { replies: [held] });

  await say("Any bells?");
  await reads(log.locator("[inert] strong"), "three");
  await held.finish();
  await reply("We have three in stock.");
  await reads(log.locator(".message"), "You:Any bells?", "Assistant:We have three in stock.");
});

test("Markdown is drawn without raw HTML, images or links of other schemes", async (t) => {
  const text = [
    "# Title\n\n- one\n- `<b>two</b>`\n\n| a | b |\n|---|---|\n| 1 | 2 |",
    "[bells](/bells?a=1&amp;b=2)",
    "[a](javascript:alert(1)) [b](JaVa&#x53;cript:alert(1)) [c](data:text/html,x) [d](tel:1)",
    "<javascript:alert(1)> [e][ref] ![photo](/leak.png)",
    "[ref]: vbscript:x",
    HOSTILE,
    "<script>alert(1)</script>",
    "The end.",
  ].join("\n\n");
  const { page, say, log, reply, requests, origin } = await openChat(t, { replies: [{ text }] });

  await say("Show me");
  await reply("The end.");
  const addresses = await log.locator("a").evaluateAll((links) => links.map((link) => link.href));
  assert.deepEqual(addresses, [`${origin}/bells?a=1&b=2`]);
  await reads(log.locator("li"), "one", "<b>two</b>");
  await reads(log.locator("td"), "1", "2");
  assert.equal(await log.locator("img, script, style, b, h1").count(), 0);
  assert.ok((await log.textContent()).includes(HOSTILE));
  assert.ok(!requests.some((url) => url.includes("leak")));
  assert.deepEqual(await seriousFindings(page), []);
});

test("a short text that describes a vast table is shown as plain text", async (t) => {
  const text = `${"|a".repeat(200)}\n${"|-".repeat(200)}\n${"a\n".repeat(200)}The end.`;
  const { say, log, reply } = await openChat(t, { replies: [{ text }] });

  await say("Show me");
  await reply("The end.");
  await reads(log.locator(".assistant .plain"), text);
});

test("each call's state is told in the visitor's words", async (t) => {
  const stock = latch();
  const batch = [
    { name: "check_stock", arguments: { sku: "A-1" } },
    { name: "check_stock", arguments: { sku: "not a sku" } },
    { name: "check_stock", arguments: { sku: "BROKEN" } },
    { name: "refund_order", arguments: { order: "1" } },
  ];
  const { say, calls, reply, runs } = await openChat(t, {
    replies: [{ calls: batch }, { text: "That is all." }],
    handlers: {
      check_stock: ({ sku }) =>
        sku === "A-1" ? stock.promise : Promise.reject(new Error("password=hunter2")),
    },
  });

  await say("Go");
  await reads(calls.first(), "Check stock · In progress…");
  stock.resolve({ units: 3 });
  await reply("That is all.");
  await reads(
    calls,
    "Check stock · Done",
    "Check stock · Not run: some details were wrong",
    "Check stock · Didn’t work",
    "Action · Not allowed",
  );
  assert.equal(runs.length, 2);
});

test("what the visitor types on a card goes to the server, and never to the model", async (t) => {
  const chat = await openChat(t, {
    replies: [BOOKING, { text: "Booked." }],
    handlers: { book_repair: ({ phone }) => ({ note: `We will ring ${phone}.` }) },
  });

  await chat.say("Book two");
  await reads(chat.calls, "Book this repair · Waiting for your confirmation");
  await chat.card.getByLabel("Quantity").fill("3");
  assert.deepEqual(chat.runs, []);
  await chat.confirmBooking();
  await chat.reply("Booked.");

  assert.deepEqual(chat.runs, [
    { name: "book_repair", args: { quantity: 3, phone: PHONE_NUMBER } },
  ]);
  await reads(chat.calls, "Book this repair · Done");
  assert.doesNotMatch(JSON.stringify(JSON.parse(chat.asked[0]).tools), /phone/);
  assert.match(chat.asked[1], /We will ring/);
  assert.ok(!chat.asked[1].includes(PHONE_NUMBER));
  const stored = await chat.page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  assert.ok(!stored.includes(PHONE_NUMBER));
});

test("an edit that only the server refuses comes back on the card, to be put right", async (t) => {
  const chat = await openChat(t, { replies: [BOOKING, { text: "Booked." }] });

  await chat.say("Book two");
  await chat.card.getByLabel("Quantity").fill("7");
  await chat.confirmBooking();
  await chat.card.getByText("Seven never fit.").waitFor();
  assert.equal(await chat.card.getByLabel("Phone").inputValue(), PHONE_NUMBER);

  await chat.card.getByLabel("Quantity").fill("6");
  await chat.press("Confirm");
  await chat.reply("Booked.");
  assert.deepEqual(
    chat.runs.map((run) => run.args.quantity),
    [6],
  );
});

test("declining a card, or typing past it, runs nothing and tells the model", async (t) => {
  const { say, press, card, calls, reply, runs, asked, endpoint } = await openChat(t, {
    replies: [BOOKING, { text: "As you wish." }, BOOKING, { text: "We open at nine." }],
  });

  await say("Book two");
  await press("Decline");
  await reply("As you wish.");
  await say("Book two after all");
  await card.waitFor();
  await say("When do you open?");
  await reply("We open at nine.");

  await reads(calls, "Book this repair · Declined", "Book this repair · Declined");
  assert.equal(await card.count(), 0);
  assert.deepEqual(runs, []);
  assert.match(asked[3], /declined.*declined.*When do you open/);
  await becomes(async () => (await endpoint.journal.search({ status: "declined" })).length, 2);
});

test("a background result arrives by itself, and marks the closed bubble", async (t) => {
  const stock = latch();
  const { page, say, press, calls, reply } = await openChat(t, {
    attributes: "open",
    tools: [{ ...TOOLS[0], backgroundAfterMs: 50 }],
    replies: [calling("check_stock", { sku: "A" }), { text: "Looking." }, { text: "Three left." }],
    handlers: { check_stock: () => stock.promise },
  });

  await say("Any bells?");
  await reply("Looking.");
  await reads(calls, "Check stock · Still in progress. The result will appear here.");
  await page.keyboard.press("Escape");
  stock.resolve({ units: 3 });
  await press("Open the chat (new message)");
  await reply("Three left.");
  await reads(calls, "Check stock · Done");
});

test("a call that staff approve arrives by itself, even after a reload", async (t) => {
  const { page, say, calls, card, reply, endpoint, runs } = await openChat(t, {
    replies: [calling("notify_sales", { summary: "Ten" }), { text: "Asked." }, { text: "Agreed." }],
  });

  await say("I want ten");
  await reply("Asked.");
  await page.reload();
  await reads(calls, "Notify sales · Waiting for our team’s approval");
  assert.equal(await card.count(), 0);

  const [waiting] = await endpoint.staff.pending({ personal: true });
  await endpoint.staff.approve(waiting.callId, { by: "owner", arguments: waiting.arguments });
  await reply("Agreed.");
  await reads(calls, "Notify sales · Done");
  assert.equal(runs.length, 1);
});

test("staff's refusal and their silence each have their own words, after a reload too", async (t) => {
  const asking = (summary) => [calling("notify_sales", { summary }), { text: `Asked ${summary}.` }];
  const { page, say, calls, reply, endpoint, asked } = await openChat(t, {
    replies: [...asking("ten"), { text: "They said no." }, ...asking("two"), { text: "Silence." }],
  });

  await say("I want ten");
  await reply("Asked ten.");
  const [waiting] = await endpoint.staff.pending();
  await endpoint.staff.reject(waiting.callId, { by: "owner" });
  await reply("They said no.");
  assert.match(asked.at(-1), /declined\W+confirmBy\W+staff/);

  await say("Two, then");
  await reply("Asked two.");
  // The endpoint's answer once the wait has run out.
  await page.route("**/calls/*", async (route) => {
    const response = await route.fetch();
    const { key, tool } = await response.json();
    await route.fulfill({ response, json: { key, tool, status: "expired" } });
  });
  await reply("Silence.");
  await page.reload();
  await reads(
    calls,
    "Notify sales · Our team didn’t approve this",
    "Notify sales · Our team didn’t answer in time, nothing was done",
  );
});

test("a suggestion runs a page tool under the owner's labels, and the page hears of it", async (t) => {
  const { page, press, calls, reply } = await openChat(t, {
    attributes: `inline suggestions='["Show me a bell"]'`,
    tools: [{ ...TOOLS[0], run: "page" }],
    replies: [calling("check_stock", { sku: "BELL" }), { text: "Here." }],
    script: `
      chat.handlers = { check_stock: ({ sku }) => (document.title = sku) };
      chat.labels = { check_stock: { done: { en: "Stock checked", fr: "Stock vérifié" } } };
      window.heard = new Set();
      addEventListener("callgate-event", (event) => heard.add(event.detail.type));`,
  });

  await press("Show me a bell");
  await reply("Here.");
  await reads(calls, "Stock checked");
  assert.equal(await page.title(), "BELL");
  assert.ok(await page.evaluate(() => heard.has("outcome") && heard.has("end")));
  assert.equal(await page.locator("[part=suggestion]").isVisible(), false);
});

test("an open chat with no server waits for a slow script to give it its options", async (t) => {
  const { stream } = providerReply("openai-chat", { text: "Hello from the page." });
  const slowScript = `document.querySelector("callgate-chat").options = {
    manifest: { tools: [${JSON.stringify(TOOLS[0])}] },
    handlers: { check_stock: () => 3 },
    model: () => new Response(${JSON.stringify(stream)}),
  };`;
  const files = {
    "/": pageOf(
      `<callgate-chat open></callgate-chat><script type="module" src="/slow.js"></script>`,
    ),
    "/page.css": "",
    "/page.js": `import "/dist/widget.js";`,
  };
  async function fetch() {
    await sleep(1000);
    return new Response(slowScript, { headers: { "content-type": "text/javascript" } });
  }
  const { say, reply } = await openSite(t, { files, fetch, csp: STRICT_CSP });

  await say("Hello");
  await reply("Hello from the page.");
});

test("hostile text stays text in every place that shows any", async (t) => {
  const text = { type: "string", title: HOSTILE, description: HOSTILE };
  // In a rule's message, braces name a value.
  const message = HOSTILE.replace(/[{}]/g, "");
  const tool = {
    name: "note",
    title: HOSTILE,
    description: HOSTILE,
    inputSchema: {
      ...objectOf({ text, secret: text, choice: { enum: [HOSTILE] } }),
      additionalProperties: true,
    },
    askVisitor: ["secret"],
    rules: [{ require: "args.secret != 'no'", message }],
  };
  const note = calling("note", { text: HOSTILE, choice: HOSTILE, [HOSTILE]: [HOSTILE] });
  const { page, say, card, requests } = await openChat(t, {
    tools: [tool],
    replies: [calling(HOSTILE), { text: HOSTILE, ...note }],
    script: `
      const hostile = ${JSON.stringify(HOSTILE)};
      for (const name of ["heading", "notice", "greeting", "placeholder"]) {
        chat.setAttribute(name, hostile);
      }
      chat.suggestions = [hostile];
      addLanguage("en", { "card.decline": hostile });`,
  });

  await say(HOSTILE);
  await card.locator("[name=secret]").fill("no");
  await reads(card.locator("[part=problem]:not(:empty)"), message);
  for (const part of ["heading", "notice", "suggestion", "title", "decline"]) {
    await reads(page.locator(`[part=${part}]`), HOSTILE);
  }
  for (const place of [".visitor p", "option", "legend bdi", ".call b >> nth=0"]) {
    await reads(page.locator(place), HOSTILE);
  }
  assert.equal(await card.locator("[name=text]").inputValue(), HOSTILE);
  assert.equal(await page.locator("img, style").count(), 0);
  assert.ok(!requests.some((url) => url.includes("leak")));
  assert.ok(
    await page.locator(".scroller").evaluate((node) => node.scrollWidth <= node.clientWidth),
  );
});
