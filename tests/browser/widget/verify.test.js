// A guest proves an address on the card, against a real mail server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../support/endpoint.js";
import { startMailbox } from "../../support/mail.js";
import { calling, hasFocus, openChat, reads, useBrowser } from "./support.js";

useBrowser();

const TOOLS = [
  { builtin: "verify" },
  {
    name: "my_orders",
    description: "List the visitor's orders.",
    effect: "read",
    audiences: ["verified"],
    inputSchema: { type: "object" },
  },
];

async function openCard(t, options) {
  const mailbox = await startMailbox(t);
  process.env.CALLGATE_SMTP_URL = mailbox.url;
  const chat = await openChat(t, {
    tools: TOOLS,
    handlers: { my_orders: (_, { user }) => ({ of: user.email }) },
    replies: [
      calling("verify", { email: "gest@example.com" }),
      calling("my_orders"),
      { text: "One order." },
    ],
    ...options,
  });
  await chat.say("Where is my order?");
  const code = chat.card.locator("[autocomplete=one-time-code]");
  const mail = (index) => eventually(() => mailbox.mails[index]);
  const codeIn = async (index) => /\d{6}/.exec((await mail(index)).text)[0];
  return { ...chat, code, mail, codeIn };
}

test("a guest corrects the address, reloads, mistypes, pastes a new code, and signs out", async (t) => {
  const { page, card, code, press, mail, codeIn, reply, asked, calls } = await openCard(t, {
    noise: /401/,
  });
  const stored = () => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  await card.waitFor();
  assert.equal(await code.isVisible(), false);
  await press("Send the code");
  await hasFocus(code);
  assert.equal(await code.getAttribute("inputmode"), "numeric");

  await code.fill("123");
  await card.getByLabel("Email").fill("guest@example.com");
  await press("Send the code");
  assert.deepEqual((await mail(1)).recipients, ["guest@example.com"]);
  await code.waitFor();
  await page.reload();
  assert.equal(await card.getByLabel("Email").inputValue(), "guest@example.com");

  const problems = card.locator("[part=problem]:not(:empty)");
  await code.press("Enter");
  await reads(problems, "This is required.");
  await code.fill("1234567");
  assert.doesNotMatch(await stored(), /1234567/);
  await code.press("Enter");
  await reads(problems, "That isn’t the right code.");

  await press("Send a new code");
  const digits = await codeIn(2);
  await reads(problems);
  await code.fill(` ${digits.slice(0, 3)} ${digits.slice(3)} `);
  await code.press("Enter");
  await reply("One order.");
  assert.match(asked[2], /"of\\":\\"guest@example.com/);

  await page.reload();
  await reads(calls, "Verify your email address · Done", "My orders · Done");
  assert.doesNotMatch(await stored(), /guest@example/);
  await press("Sign out");
  await reads(calls);
  assert.equal(await page.getByRole("button", { name: "Sign out" }).count(), 0);
});

test("the card and the mail are in the widget's language", async (t) => {
  const { card, press, mail, codeIn, reply } = await openCard(t, {
    attributes: 'inline lang="fr"',
  });
  await press("Envoyer le code");
  assert.equal((await mail(0)).subject, "Votre code de vérification");
  await card.getByLabel("Code de vérification").fill(await codeIn(0));
  await press("Confirmer");
  await reply("One order.");
});

test("typing an address that a rule compares is one guess, and a declined refusal has its reason", async (t) => {
  const track = {
    name: "track",
    description: "Track an order.",
    inputSchema: { properties: { email: { type: "string" } }, required: ["email"] },
    askVisitor: ["email"],
    rules: [
      { require: "args.email == 'ann@example.com'", message: "No such order.", private: true },
    ],
    preview: [{ label: "Order", value: "'38'" }],
  };
  const replies = [calling("track"), { text: "Sorry." }];
  const { card, say, press, reply, entries, asked } = await openChat(t, {
    tools: [track],
    replies,
  });
  await say("Track my order");
  // The page types for itself, so that a slow machine cannot stretch a pause between two keys.
  await card.getByLabel("Email").evaluate(async (input) => {
    input.focus();
    for (const key of "bob@a.fr") {
      document.execCommand("insertText", false, key);
      await new Promise((resolve) => setTimeout(resolve, 300));
    }
  });
  await card.getByLabel("Email").blur();
  await card.getByText("No such order.").waitFor();
  await press("Decline");
  await reply("Sorry.");
  assert.equal((await entries({ status: "denied" })).length, 1);
  assert.match(asked[1], /No such order/);
  assert.doesNotMatch(asked[1], /bob@/);
});
