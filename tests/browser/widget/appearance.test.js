import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, seriousFindings } from "../../support/browser.js";
import {
  BOOKING,
  becomes,
  hasFocus,
  openChat,
  PHONE_NUMBER,
  reads,
  useBrowser,
} from "./support.js";

useBrowser();

const styleOf = (locator, name) =>
  locator.evaluate((node, property) => getComputedStyle(node)[property], name);

test("the keyboard alone opens the chat, books and closes it, and the focus is never lost", async (t) => {
  const { page, composer, card, reply, runs } = await openChat(t, {
    attributes: "",
    replies: [BOOKING, { text: "Booked." }],
    // A shortcut of the page's own, which must not take letters from the visitor.
    script: `addEventListener("keydown", (event) => event.key === "o" && event.preventDefault());`,
  });
  const { keyboard } = page;
  const launcher = page.locator("[part=launcher]");
  assert.deepEqual(await seriousFindings(page), []);

  await keyboard.press("Tab");
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await hasFocus(composer);
  assert.equal(await launcher.getAttribute("aria-expanded"), "true");
  await keyboard.type("Book");
  await keyboard.press("Shift+Enter");
  await keyboard.type("two");
  assert.equal(await composer.inputValue(), "Book\ntwo");
  await keyboard.press("Enter");

  // The card takes the focus, but a second Enter must not confirm it.
  await hasFocus(card);
  await keyboard.press("Enter");
  await page.getByRole("dialog", { name: "Assistant" }).waitFor();
  await page.getByRole("form", { name: "Book this repair?" }).waitFor();
  await keyboard.press("Tab");
  await keyboard.press("Tab");
  await keyboard.type(PHONE_NUMBER);
  await keyboard.press("Enter");
  await reply("Booked.");
  assert.equal(runs.length, 1);

  await hasFocus(composer);
  await keyboard.press("Escape");
  await hasFocus(launcher);
  assert.equal(await composer.isVisible(), false);
});

test("on a phone, in French and in the dark, the chat fills the screen and is modal", async (t) => {
  const { page, press, say, card, calls } = await openChat(t, {
    attributes: "",
    lang: "fr",
    context: { ...PHONE, colorScheme: "dark" },
    replies: [{ text: "Voir [le tarif](https://example.com).", ...BOOKING }],
    script: `chat.labels = {
      book_repair: {
        fields: { "/quantity": { fr: "Vélos" } },
        rules: { "We take nine bicycles at most.": { fr: "Neuf vélos au plus." } },
      },
    };`,
  });

  await press("Ouvrir la discussion");
  await say("Deux vélos");
  await reads(calls, "Réserver cette réparation · En attente de votre confirmation");
  await card.getByLabel("Vélos").fill("10");
  await card.getByLabel("Téléphone").fill(PHONE_NUMBER);
  await card.getByText("Neuf vélos au plus.").waitFor();

  assert.deepEqual(await page.locator("dialog:modal").boundingBox(), {
    x: 0,
    y: 0,
    ...PHONE.viewport,
  });
  assert.equal(await styleOf(card, "backgroundColor"), "rgb(25, 28, 35)");
  assert.equal(await styleOf(card.getByLabel("Vélos"), "fontSize"), "16px");
  assert.deepEqual(await seriousFindings(page), []);
});

test("a language can be added, and changed under a card without losing what was typed", async (t) => {
  const { page, say, card, calls } = await openChat(t, {
    replies: [BOOKING],
    script: `
      window.addLanguage = addLanguage;
      addLanguage("de", {
        "call.visitor": "Wartet auf Sie",
        "field.quantity": "Menge",
        "problem.minimum": "Mindestens {count}.",
      });`,
  });

  await say("Book two");
  await card.getByLabel("Quantity").fill("0");
  await page.evaluate(() => document.documentElement.setAttribute("lang", "de-AT"));
  await reads(calls, "Book this repair · Wartet auf Sie");
  await card.getByText("Mindestens 1.").waitFor();
  assert.equal(await card.getByLabel("Menge").inputValue(), "0");
  await assert.rejects(
    page.evaluate(() => addLanguage("de", { "chat.sned": "Senden" })),
    /no message "chat.sned"/,
  );
});

test("variables, parts and the theme attribute restyle the chat and its card", async (t) => {
  const { page, say, card } = await openChat(t, {
    attributes: 'inline theme="light"',
    context: { colorScheme: "dark" },
    replies: [BOOKING],
    css: `
      :root { --accent: rgb(0, 100, 0); }
      main { text-transform: uppercase; }
      callgate-chat { --callgate-accent: var(--accent); }
      callgate-chat::part(title) { color: rgb(1, 2, 3); }`,
  });

  await say("Book two");
  // The visitor's message is drawn again once the client has loaded.
  await card.waitFor();
  const styles = await Promise.all([
    styleOf(page.locator("[part~=visitor]"), "backgroundColor"),
    styleOf(card.locator("[part=confirm]"), "backgroundColor"),
    styleOf(card.locator("[part=title]"), "color"),
    styleOf(card, "backgroundColor"),
    styleOf(card, "textTransform"),
  ]);
  const green = "rgb(0, 100, 0)";
  assert.deepEqual(styles, [green, green, "rgb(1, 2, 3)", "rgb(255, 255, 255)", "none"]);
  assert.deepEqual(await seriousFindings(page), []);
});

test("the view follows a long reply to its end", async (t) => {
  const text = `${"A line.\n\n".repeat(60)}The end.`;
  const { page, say, reply } = await openChat(t, { replies: [{ text }] });

  await say("Go on");
  await reply("The end.");
  const hiddenBelow = (node) => node.scrollHeight - node.scrollTop - node.clientHeight > 1;
  await becomes(() => page.locator(".scroller").evaluate(hiddenBelow), false);
});
