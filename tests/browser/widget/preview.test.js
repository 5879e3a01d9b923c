// The card's preview, choices and fixed values. The test answers each check, and so sets their order.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, seriousFindings } from "../../support/browser.js";
import { objectOf } from "../../support/server.js";
import { openCard } from "./card-support.js";
import { becomes, calling, openChat, reads, useBrowser } from "./support.js";

useBrowser();

const text = { type: "string" };
const toolOf = (properties, rest) => ({
  name: "order",
  inputSchema: objectOf(properties),
  ...rest,
});

const priced = (value) => ({
  id: `costs-${value}`,
  lines: [
    { label: "Items", value: ["Bell", "<b>Lamp</b>"] },
    { label: { en: "Total", fr: "Prix" }, value, currency: "EUR" },
  ],
});
const ORDER = {
  tool: toolOf({ order: { ...text, readOnly: true }, quantity: { type: "integer" } }),
  arguments: '{"order":"A-1","quantity":1}',
  preview: priced(10),
};
const ordering = (quantity) => `{"order":"A-1","quantity":${quantity}}`;

test("the preview leads in the visitor's formats, and only what they must type is unfolded", async (t) => {
  const context = { timezoneId: "Europe/Paris" };
  const { page, show, judge, card, field, press, answer } = await openCard(t, {
    lang: "fr",
    context,
  });
  const moment = { label: "Retrait", value: "2031-07-01T13:30:00Z", type: "timestamp" };
  const preview = { id: "first", lines: [...priced(1234.5).lines, moment] };
  const tool = toolOf({ quantity: { type: "integer" }, phone: text }, { askVisitor: ["phone"] });
  await show({ tool, arguments: '{"quantity":1}', preview });

  await reads(card.locator("dt"), "Items", "Prix", "Retrait");
  const values = (await card.locator("dd bdi").allTextContents()).join("|").replace(/\s/g, " ");
  assert.match(values, /^Bell\|<b>Lamp<\/b>\|1 234,50 €\|mar\. 1 juil\. 2031.* 15:30 UTC\+2$/);
  assert.equal(await field("Quantité").isVisible(), false);
  assert.deepEqual(await seriousFindings(page), []);

  // One press is enough when the check leaves the preview as it reads.
  await field("Téléphone").fill("0612");
  await field("Téléphone").press("Enter");
  await judge('{"quantity":1,"phone":"0612"}', { preview: { ...preview, id: "second" } });
  await becomes(answer, { arguments: '{"quantity":1,"phone":"0612"}', preview: "second" });

  await show(ORDER);
  await press("Confirmer");
  await becomes(answer, { arguments: ORDER.arguments, preview: "costs-10" });
});

test("the preview follows an edit, and Confirm waits for the newest", async (t) => {
  const { page, show, judge, card, field, press, answer } = await openCard(t);
  const status = card.locator("[part=status]");
  await show(ORDER);
  await card.getByText("Change details").click();

  await field("Quantity").fill("2");
  await field("Quantity").press("Enter");
  await field("Quantity").fill("3");
  await field("Quantity").press("Enter");
  await reads(status, "Updating…");
  assert.deepEqual(await seriousFindings(page), []);
  await judge(ordering(3), { preview: priced(30) });
  await judge(ordering(2), { preview: priced(20) });

  await reads(card.locator("del, ins"), "€10.00", "€30.00");
  await reads(status, "Updated. Check it before you confirm.");
  assert.equal(await answer(), undefined);
  await press("Confirm");
  await becomes(answer, { arguments: ordering(3), preview: "costs-30" });
});

test("a refused edit outdates the preview, and the rule speaks the visitor's language", async (t) => {
  const { show, judge, card, field, problems, answer } = await openCard(t, { lang: "fr" });
  await show(ORDER);
  await card.getByText("Modifier les détails").click();
  await field("Quantité").fill("9");
  await field("Quantité").press("Enter");
  const messages = { en: "Too many.", fr: "C’est trop." };
  const problem = { code: "rule", path: "", message: messages.en, messages };
  await judge(ordering(9), { decision: "deny", problems: [problem] });

  await reads(problems, "C’est trop.");
  assert.match(await card.locator("[part=status]").textContent(), /ne tient pas encore compte/);
  assert.equal(await answer(), undefined);
});

test("a preview that changed under the visitor shows what it was and what it is", async (t) => {
  const { page, show, card, press, answer } = await openCard(t);
  const changed = { id: "old", lines: [...priced(8).lines, { label: "Gift", value: "Cap" }] };
  await show({ ...ORDER, changed });

  await reads(card.locator("del"), "€8.00", "Cap");
  await reads(card.locator("ins"), "€10.00");
  await card.getByText("This changed before it could be done.").waitFor();
  assert.deepEqual(await seriousFindings(page), []);
  await press("Confirm");
  await becomes(answer, { arguments: ORDER.arguments, preview: "costs-10" });
});

test("a readOnly value is shown, and nothing in it can be edited", async (t) => {
  const { ask, card, field, confirm } = await openCard(t);
  const fixed = (schema) => ({ ...schema, readOnly: true });
  const properties = {
    order: fixed(text),
    gift: fixed({ type: "boolean" }),
    skus: fixed({ type: "array", items: { enum: ["a", "b"] } }),
    absent: fixed(text),
    note: text,
  };
  await ask(objectOf(properties, ["note"]), { order: "A-1", gift: true, skus: ["a"], note: "x" });

  assert.equal(await field("Order").inputValue(), "A-1");
  const editable = await card
    .locator("[part=input], button:not([part])")
    .evaluateAll((nodes) => nodes.map((node) => !node.readOnly && !node.disabled));
  assert.deepEqual(editable, [false, false, false, true]);
  await field("Note").fill("y");
  assert.equal(await confirm(), '{"order":"A-1","gift":true,"skus":["a"],"note":"y"}');
});

test("choices are buttons, boxes or a list, and follow an edit", async (t) => {
  const context = { timezoneId: "UTC" };
  const { page, show, judge, card, field, press, answer } = await openCard(t, { context });
  const offers = (...values) => values.map((value) => ({ value }));
  const choices = {
    "/shop": [
      { value: 1, label: { en: "Lyon" } },
      { value: 2, label: "Paris" },
    ],
    "/skus/*": offers("bell", "lamp"),
    "/slot": offers("2031-07-01T09:00:00Z"),
  };
  const tool = toolOf({ shop: { type: "integer" }, skus: { type: "array" }, slot: text });
  const args = { shop: 1, skus: ["lamp"], slot: "2031-07-01T09:00:00Z" };
  await show({ tool, arguments: JSON.stringify(args), preview: priced(10), choices });

  assert.ok(await card.getByRole("radio", { name: /Jul 1, 2031.*9:00/ }).isChecked());
  assert.deepEqual(await seriousFindings(page), []);
  await card.getByRole("checkbox", { name: "bell" }).check();
  await card.getByRole("radio", { name: "Paris" }).check();
  const edited = { ...args, shop: 2, skus: ["lamp", "bell"] };
  await judge(JSON.stringify(edited), {
    decision: "deny",
    problems: [{ code: "enum", path: "/slot", message: "" }],
    choices: { ...choices, "/slot": offers(..."abcdefg") },
  });

  await card.getByText("Choose one of the options.").waitFor();
  await field("Slot").selectOption("g");
  const last = JSON.stringify({ ...edited, slot: "g" });
  await judge(last, { preview: priced(10) });
  await press("Confirm");
  await becomes(answer, { arguments: last, preview: "costs-10" });
});

test("a choice that is taken meanwhile keeps its label, as a button and in a list", async (t) => {
  const description = "Finds or books seats.";
  const labelled = (name) => `lookup('free', {}).${name}.map(n, {'value': n, 'label': 'No. ' + n})`;
  let free = { seats: [..."12"], rows: [..."12345678"] };
  const chat = await openChat(t, {
    tools: [
      { name: "free", description, effect: "read", audiences: [], inputSchema: { type: "object" } },
      toolOf(
        { seat: text, row: text },
        { description, choices: { "/seat": labelled("seats"), "/row": labelled("rows") } },
      ),
    ],
    handlers: { free: () => free },
    replies: [calling("order", { seat: "1", row: "8" })],
  });
  await chat.say("Book");
  await chat.card.waitFor();
  free = { seats: [..."23"], rows: [..."2345679"] };
  await chat.press("Confirm");

  await reads(chat.card.locator("[part=choice]"), "No. 2", "No. 3", "No. 1");
  await reads(chat.card.locator("option:checked"), "No. 8");

  await chat.card.getByRole("radio", { name: "No. 2" }).check();
  await chat.card.locator("option", { hasText: "No. 9" }).waitFor({ state: "attached" });
  await reads(chat.card.locator("option:checked"), "No. 8");
});

test("a guest is offered a record's choices once they have typed its email", async (t) => {
  const description = "Finds or changes an order.";
  const chat = await openChat(t, {
    tools: [
      { name: "find", description, effect: "read", audiences: [], inputSchema: { type: "object" } },
      toolOf(
        { email: text, slot: text },
        {
          description,
          askVisitor: ["email"],
          rules: [{ require: "lookup('find', {}).email == args.email", message: "No such order." }],
          choices: { "/slot": "lookup('find', {}).slots" },
        },
      ),
    ],
    handlers: { find: () => ({ email: "ann@example.com", slots: ["Monday", "Friday"] }) },
    replies: [calling("order", { slot: "Sunday" }), { text: "Moved." }],
  });
  await chat.say("Move my delivery");
  await chat.card.getByLabel("Email").fill("bob@example.com");
  await chat.card.getByText("No such order.").waitFor();
  assert.equal(await chat.card.getByRole("radio").count(), 0);

  await chat.card.getByLabel("Email").fill("ann@example.com");
  await chat.card.getByRole("radio", { name: "Friday" }).check();
  await chat.press("Confirm");
  await chat.reply("Moved.");
  assert.deepEqual(chat.runs.at(-1).args, { slot: "Friday", email: "ann@example.com" });
});

test("the card says why a call will go to staff, for as long as it would", async (t) => {
  const message = { en: "{total} need our agreement.", fr: "Pour {total}, il faut notre accord." };
  const policy = {
    description: "Places an order.",
    let: { total: "args.quantity" },
    rules: [{ require: "total < 5", message, otherwise: "staff", private: true }],
  };
  const { say, card } = await openChat(t, {
    lang: "fr",
    tools: [toolOf({ quantity: { type: "integer" } }, policy)],
    replies: [calling("order", { quantity: 9 })],
  });
  const note = card.locator("[part=escalation]");
  await say("Neuf");
  await reads(note, "Pour 9, il faut notre accord.");
  await card.getByLabel("Quantité").fill("7");
  await reads(note, "Pour 7, il faut notre accord.");
  await card.getByLabel("Quantité").fill("2");
  await note.waitFor({ state: "hidden" });
});

test("on a phone, a tall card's title and Confirm are both in view", async (t) => {
  const names = Array.from({ length: 23 }, (_, index) => `field${index}`);
  const each = (value) => Object.fromEntries(names.map((name) => [name, value]));
  const { say, card } = await openChat(t, {
    attributes: "open",
    context: PHONE,
    tools: [toolOf(each(text), { description: "Places an order." })],
    replies: [calling("order", each("x"))],
  });

  await say("Order");
  const isOnTop = (node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return node.getRootNode().elementFromPoint(x + width / 2, y + height - 2) === node;
  };
  for (const part of ["title", "confirm"]) {
    await becomes(() => card.locator(`[part=${part}]`).evaluate(isOnTop), true);
  }
  // Nor do the buttons hide the input that the keyboard has reached.
  await card.locator("[name=field5]").focus();
  for (const name of names.slice(6, 14)) {
    await card.page().keyboard.press("Tab");
    await becomes(() => card.locator(`[name=${name}]`).evaluate(isOnTop), true);
  }
});
