// Choosing another branch of an anyOf or oneOf on the card.
import assert from "node:assert/strict";
import { test } from "node:test";
import { seriousFindings } from "../../support/browser.js";
import { objectOf } from "../../support/server.js";
import { openCard } from "./card-support.js";
import { HOSTILE, hasFocus, reads, useBrowser } from "./support.js";

useBrowser();

const TEXT = { type: "string" };
const AMOUNT = { type: "number", maximum: 50 };
const PICKUP = objectOf({ kind: { const: "pickup" }, name: TEXT, amount: AMOUNT, location: TEXT });
const HOME = objectOf({ kind: { const: "home" }, name: TEXT, amount: AMOUNT, city: TEXT });
const DELIVERY = objectOf({ delivery: { oneOf: [{ title: "Collect it", ...PICKUP }, HOME] } });
const COLLECTED = '{"delivery":{"kind":"pickup","name":"Ada","amount":1.50,"location":"Quay"}}';

const optionsOf = (select) => select.locator("option").allTextContents();

test("the keyboard switches a tagged union, and shared properties keep what was typed", async (t) => {
  const { page, ask, card, field, problems, confirm } = await openCard(t);
  await ask(DELIVERY, COLLECTED);
  const list = card.getByRole("group", { name: "Delivery" }).getByRole("combobox");
  assert.deepEqual(await optionsOf(list), ["Collect it", "home"]);

  await field("Name").fill("Ada Lovelace");
  await field("Type").press("ArrowDown");
  await hasFocus(list);
  await reads(card.locator("[part=label]"), "Type", "Name", "Amount", "City");
  await reads(problems);
  await card.locator("[part=confirm]").press("Enter");
  await reads(problems, "This is required.");
  await hasFocus(field("City"));
  assert.deepEqual(await seriousFindings(page), []);

  await field("City").fill("Lyon");
  assert.equal(
    await confirm(),
    '{"delivery":{"kind":"home","name":"Ada Lovelace","amount":1.50,"city":"Lyon"}}',
  );
});

test("if the code for unions cannot be fetched, the card still shows and sends every value", async (t) => {
  const { page, ask, field, confirm } = await openCard(t, { noise: /Failed to load/ });
  await page.route("**/union-*.js", (route) => route.abort());
  await ask(DELIVERY, COLLECTED);
  assert.deepEqual(await optionsOf(field("Type")), ["pickup"]);
  await field("Location").fill("Pier");
  assert.equal(await confirm(), COLLECTED.replace("Quay", "Pier"));
});

test("a nullable value, or one of two required names, fetches no code for unions", async (t) => {
  const { ask, requests } = await openCard(t);
  const properties = { email: { anyOf: [TEXT, { type: "null" }] }, phone: TEXT };
  const anyOf = [{ required: ["email"] }, { required: ["phone"] }];
  await ask({ type: "object", properties, anyOf }, { phone: "1" });
  assert.ok(requests.some((url) => url.includes("/dist/chat-")));
  assert.ok(!requests.some((url) => url.includes("/dist/union-")));
});

test("a branch that was left comes back as it was, however often, and sends nothing meanwhile", async (t) => {
  const { ask, field, confirm } = await openCard(t);
  await ask(DELIVERY, COLLECTED);
  await field("Type").selectOption("home");
  await field("City").fill("Lyon");
  await field("Type").evaluate((select) => {
    for (let turn = 0; turn < 200; turn++) {
      select.selectedIndex = turn % 2;
      select.dispatchEvent(new Event("change"));
    }
  });
  assert.equal(await field("City").inputValue(), "Lyon");
  await field("Type").selectOption("Collect it");
  assert.equal(await confirm(), COLLECTED);
});

test("a refused or an emptied value stays so in the next branch, and rules judge the choice", async (t) => {
  const { ask, field, problems, confirm } = await openCard(t);
  const rules = [{ require: "args.delivery.kind == 'pickup'", message: "The van is away." }];
  await ask(DELIVERY, COLLECTED, { rules });
  await field("Amount").fill("lots");
  await field("Name").fill("");
  await field("Type").selectOption("home");
  assert.equal(await field("Amount").inputValue(), "lots");
  assert.equal(await field("Name").inputValue(), "");
  await reads(problems, "Enter a number.");

  await field("Amount").fill("2");
  await field("Name").fill("Bo");
  await field("City").fill("Lyon");
  await reads(problems, "The van is away.");
  await field("Type").selectOption("Collect it");
  assert.deepEqual(JSON.parse(await confirm()), {
    delivery: { kind: "pickup", name: "Bo", amount: 2, location: "Quay" },
  });
});

test("in French, untagged branches are named by their properties, and what is missing is marked", async (t) => {
  const { page, ask, card, field, problems, confirm } = await openCard(t, { lang: "fr" });
  const anyOf = [objectOf({ location: TEXT }), objectOf({ address: TEXT, city: TEXT })];
  await ask(objectOf({ to: { anyOf } }), { to: { location: "Quai" } });
  assert.deepEqual(await optionsOf(field("Option")), ["Lieu", "Adresse, Ville"]);

  await field("Option").selectOption("Adresse, Ville");
  await field("Adresse").fill("1 rue Neuve");
  await reads(problems);
  await card.locator("[part=confirm]").press("Enter");
  await reads(problems, "Ce champ est obligatoire.");
  await hasFocus(field("Ville"));
  assert.deepEqual(await seriousFindings(page), []);
  await field("Ville").fill("Lyon");
  assert.equal(await confirm(), '{"to":{"address":"1 rue Neuve","city":"Lyon"}}');
});

test("at the top level, the visitor's own field and an undeclared one survive a switch", async (t) => {
  const { ask, field, confirm } = await openCard(t);
  const schema = {
    type: "object",
    properties: { kind: { enum: ["pickup", "home"] }, phone: TEXT },
    required: ["kind", "phone"],
    additionalProperties: true,
    oneOf: [
      { properties: { kind: { const: "pickup" }, location: TEXT } },
      { properties: { kind: { const: "home" }, city: TEXT, location: false }, required: ["city"] },
    ],
  };
  await ask(schema, { kind: "pickup", location: "Quay", extra: 1 }, { askVisitor: ["phone"] });
  await field("Phone").fill("0612");
  await field("Type").selectOption("home");
  await field("City").fill("Lyon");
  assert.deepEqual(JSON.parse(await confirm()), {
    kind: "home",
    extra: 1,
    phone: "0612",
    city: "Lyon",
  });
});

test("a constant, a formatted text, a number and a list can stand for one value", async (t) => {
  const { page, ask, card, field, press, confirm } = await openCard(t);
  const anyOf = [
    { const: "soon", title: HOSTILE },
    { type: "string", format: "email" },
    { type: "string", format: "date" },
    { type: "integer" },
    { type: "array", items: TEXT },
  ];
  await ask(objectOf({ when: { anyOf } }), { when: "2031-01-05" });
  const names = [HOSTILE, "Email address", "Date", "Number", "Several items"];
  assert.deepEqual(await optionsOf(field("Option")), names);
  assert.equal(await field("When").getAttribute("type"), "date");
  assert.deepEqual(await seriousFindings(page), []);

  await field("Option").selectOption("Number");
  await field("When").fill("3");
  await field("Option").selectOption("Several items");
  await press("Add: When");
  await field("Item 1").fill("Monday");
  await field("Option").selectOption("Date");
  assert.equal(await field("When").inputValue(), "2031-01-05");
  await field("Option").selectOption({ index: 0 });
  assert.equal(await card.locator("[part=input]").count(), 1);
  assert.equal(await confirm(), '{"when":"soon"}');
});

test("a new item starts on the first branch, and a branch may hold a union of its own", async (t) => {
  const { ask, card, field, press, confirm } = await openCard(t);
  const tagged = (kind) => objectOf({ kind: { const: kind } });
  const oneOf = [{ title: "Sent", oneOf: [tagged("post"), tagged("van")] }, { type: "integer" }];
  await ask(objectOf({ parcels: { type: "array", items: { oneOf } } }), { parcels: [7] });
  await field("Option").selectOption("Sent");
  await field("Type").selectOption("van");
  await press("Add: Parcels");
  await hasFocus(field("Option").last());
  await press("Add: Parcels");
  await field("Option").last().selectOption("Number");
  await card.getByRole("textbox").last().fill("2");
  assert.equal(await confirm(), '{"parcels":[{"kind":"van"},{"kind":"post"},2]}');
});

test("null can be chosen and left, and an absent union stays out until it is added", async (t) => {
  const { ask, field, press, confirm } = await openCard(t);
  const orNull = (...branches) => ({ anyOf: [...branches, { type: "null" }] });
  const either = [{ const: "none" }, objectOf({ city: TEXT })];
  const properties = {
    address: orNull(objectOf({ city: TEXT })),
    speed: orNull({ enum: ["slow", "fast"] }),
    gift: orNull({ type: "boolean" }),
    back: orNull(...either),
    spare: { anyOf: either },
  };
  await ask(objectOf(properties, ["address", "speed", "gift", "back"]), {
    address: { city: "Lyon" },
    speed: "fast",
    gift: true,
    back: null,
  });
  await press("Remove: Address");
  await field("Speed").selectOption("None");
  await field("Gift").selectOption("None");
  await press("Add: Back (None)");
  assert.equal(await confirm(), '{"address":null,"speed":null,"gift":null,"back":"none"}');
});

test("branches that need the same input share it, with no list", async (t) => {
  const { ask, card, field, confirm } = await openCard(t);
  const anyOf = ["^A", "^B"].map((pattern) => ({ type: "string", pattern }));
  await ask(objectOf({ order: { anyOf } }), { order: "A1" });
  assert.equal(await card.getByRole("combobox").count(), 0);
  await field("Order").fill("B2");
  assert.equal(await confirm(), '{"order":"B2"}');
});
