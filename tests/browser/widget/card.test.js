// <callgate-confirm> alone, as in someone else's chat.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, seriousFindings } from "../../support/browser.js";
import { objectOf } from "../../support/server.js";
import { openCard } from "./card-support.js";
import { becomes, hasFocus, reads, useBrowser } from "./support.js";

useBrowser();

const ORDER = {
  ...objectOf(
    {
      email: { type: "string", format: "email" },
      gift: { type: "boolean" },
      speed: { enum: ["normal", "urgent"] },
      lines: { type: "array", minItems: 1, items: { $ref: "#/$defs/line" } },
      address: objectOf({ city: { type: "string", minLength: 2 } }),
    },
    ["email", "gift", "speed", "lines"],
  ),
  $defs: {
    line: objectOf({ product: { type: "string" }, quantity: { type: "integer", maximum: 5 } }),
  },
};
const PLACED = {
  email: "a@example.com",
  gift: false,
  speed: "normal",
  lines: [{ product: "Bell", quantity: 1 }],
};

test("the schema chooses the inputs, and objects and lists can be edited", async (t) => {
  const { page, ask, field, card, press, confirm } = await openCard(t);
  await ask(ORDER, PLACED);
  const types = await card
    .locator("[part=input]")
    .evaluateAll((inputs) => inputs.map((input) => input.type));
  assert.deepEqual(types, ["email", "checkbox", "select-one", "text", "text"]);

  await field("Gift").check();
  await field("Speed").selectOption("Urgent");
  await press("Add: Lines");
  await hasFocus(field("Product").last());
  await field("Product").last().fill("Lamp");
  await field("Quantity").last().fill("2");
  await press("Remove: Item 1");
  await press("Add: Address");
  await field("City").fill("Lyon");
  assert.deepEqual(await seriousFindings(page), []);

  assert.deepEqual(JSON.parse(await confirm()), {
    email: "a@example.com",
    gift: true,
    speed: "urgent",
    lines: [{ product: "Lamp", quantity: 2 }],
    address: { city: "Lyon" },
  });
});

test("the core's verdict shows as the visitor types, and a refused value is never sent", async (t) => {
  const { page, ask, field, card, press, problems, confirm } = await openCard(t);
  const rules = [{ require: "!args.gift", message: "We are out of wrapping paper." }];
  await ask(ORDER, PLACED, { rules });

  await field("Email").fill("nobody");
  await field("Quantity").fill("6");
  await reads(problems, "Enter an email address, such as name@example.com.", "Must be at most 5.");
  assert.equal(await field("Quantity").getAttribute("aria-invalid"), "true");
  assert.deepEqual(await seriousFindings(page), []);
  await card.locator("[part=confirm]").press("Enter");
  await hasFocus(field("Email"));
  assert.equal(await page.evaluate(() => window.answer), undefined);

  await field("Email").fill("");
  await field("Quantity").fill("1.5");
  await reads(problems, "This is required.", "Enter a whole number.");
  await field("Email").fill("b@example.com");
  await press("Remove: Item 1");
  await reads(problems, "Add at least 1 item.");
  await press("Add: Lines");
  await field("Product").fill("Bell");
  await field("Quantity").fill("5");
  await field("Gift").check();
  await reads(problems, "We are out of wrapping paper.");
  await field("Gift").uncheck();
  await reads(problems);
  assert.equal(JSON.parse(await confirm()).email, "b@example.com");
});

test("in French, problems are French and a decimal comma is read", async (t) => {
  const { ask, field, problems, confirm } = await openCard(t, { lang: "fr-CA" });
  const amount = { type: "number", minimum: 0.5, multipleOf: 0.01 };
  await ask(objectOf({ amount }), { amount: 19.99 });
  assert.equal(await field("Montant").inputValue(), "19,99");

  await field("Montant").fill("0,25");
  await reads(problems, "La valeur doit être d’au moins 0,5.");
  await field("Montant").fill("beaucoup");
  await reads(problems, "Saisissez un nombre.");
  await field("Montant").fill("8,20");
  assert.equal(await confirm(), '{"amount":8.20}');
});

test("everything that will be sent is shown, and what is left alone is sent as it came", async (t) => {
  const { ask, card, confirm } = await openCard(t);
  const text = String.raw`{"id":9007199254740993,"note":"one\r\ntwo","none":null,"__proto__":{"admin":true},"":[1.50,"x"]}`;
  await ask({ properties: { id: { type: "integer" } }, additionalProperties: true }, text);

  const shown = await card
    .locator("[part=input]")
    .evaluateAll((inputs) =>
      inputs.map((input) => [
        input.labels[0].textContent,
        input.type === "checkbox" ? input.checked : input.value || input.placeholder,
      ]),
    );
  assert.deepEqual(shown, [
    ["Id (optional)", "9007199254740993"],
    ["note", "one\ntwo"],
    ["none", "None"],
    ["admin", true],
    ["Item 1", "1.50"],
    ["Item 2", "x"],
  ]);
  await card.getByLabel("Item 2", { exact: true }).fill("y");
  assert.equal(await confirm(), text.replace('"x"', '"y"'));
});

test("a short value too wide for its input is also written out whole", async (t) => {
  const { ask, card, field } = await openCard(t, { context: PHONE });
  const note = `${"W".repeat(28)} 900`;
  await ask(objectOf({ note: { type: "string" } }), { note });

  await reads(card.locator(".hint"), note);
  await field("Note").fill("Short");
  await reads(card.locator(".hint"), "");
});

test("invisible characters are pointed out, and can be removed", async (t) => {
  const { ask, card, press, confirm } = await openCard(t);
  await ask(objectOf({ note: { type: "string" } }), { note: "pay \u202e01\u{e0041}" });

  await card.getByText("Contains 2 invisible characters.").waitFor();
  await press("Remove");
  assert.equal(await confirm(), '{"note":"pay 01"}');
});

test("a moment is shown and edited in the visitor's own time", async (t) => {
  const context = { timezoneId: "Europe/Paris" };
  const { ask, card, field, confirm } = await openCard(t, { lang: "fr", context });
  await ask(objectOf({ at: { type: "string", format: "date-time" } }), {
    at: "2031-01-05T09:00:00Z",
  });

  assert.equal(await field("Date et heure").inputValue(), "2031-01-05T10:00");
  await card.getByText(/dimanche 5 janvier 2031.*10:00, votre heure \(UTC\+01:00\)/).waitFor();
  await field("Date et heure").fill("2031-07-01T15:30");
  assert.equal(await confirm(), '{"at":"2031-07-01T15:30:00+02:00"}');
});

test("an askVisitor field starts empty, and is not called missing before its time", async (t) => {
  const { ask, card, field, problems, confirm } = await openCard(t);
  await ask(objectOf({ phone: { type: "string" } }), {}, { askVisitor: ["phone"] });

  await card.getByText("Not shared with the assistant").waitFor();
  await becomes(() => card.locator("[part=confirm]").getAttribute("aria-disabled"), "true");
  await reads(problems);
  await field("Phone").press("Enter");
  await reads(problems, "This is required.");
  await field("Phone").fill("0612");
  assert.equal(await confirm(), '{"phone":"0612"}');
});

test("alternatives, nullable values and tagged unions get fitting fields", async (t) => {
  const { ask, field, problems, confirm } = await openCard(t);
  const text = { type: "string" };
  const schema = {
    type: "object",
    properties: {
      email: text,
      phone: text,
      quantity: { anyOf: [{ type: "integer" }, { type: "null" }] },
      delivery: {
        oneOf: [
          objectOf({ kind: { const: "shop" }, location: text }),
          objectOf({ kind: { const: "home" }, city: text }),
        ],
      },
    },
    required: ["quantity", "delivery"],
    anyOf: [{ required: ["email"] }, { required: ["phone"] }],
  };
  const delivery = { kind: "home", city: "Lyon" };
  await ask(schema, { email: "a@example.com", quantity: 2, delivery });

  await field("Email (optional)").fill("");
  await reads(problems, "Fill in “Email” or “Phone”.");
  await field("Phone (optional)").fill("0612");
  await field("Quantity").fill("");
  assert.equal(await field("City").inputValue(), "Lyon");
  assert.deepEqual(JSON.parse(await confirm()), { quantity: null, delivery, phone: "0612" });
});

test("a recursive schema and a very long list still make a small, complete card", async (t) => {
  const { ask, card, confirm } = await openCard(t);
  const args = { numbers: Array.from({ length: 2000 }, (_, index) => index) };
  await ask({ type: "object", properties: { parent: { $ref: "#" }, numbers: {} } }, args);

  assert.equal(await card.locator("[part=input]").inputValue(), JSON.stringify(args.numbers));
  assert.equal(await confirm(), JSON.stringify(args));
});

test("a card that cannot be checked sends nothing, and cards wait their turn", async (t) => {
  const { page, card, press, problems } = await openCard(t);
  const answers = page.evaluate(() => {
    const request = (name, check) => ({ tool: { name, inputSchema: {} }, arguments: "{}", check });
    const element = document.querySelector("callgate-confirm");
    return Promise.all([
      element.confirm(request("first", () => Promise.reject(new Error("No core")))),
      element.confirm(request("second", () => ({ decision: "confirm", problems: [] }))),
    ]);
  });

  await reads(problems, "These details couldn’t be checked, so nothing can be sent.");
  await card.locator("[part=confirm]").press("Enter");
  await press("Decline");
  await reads(card.locator("[part=title]"), "Second");
  await press("Confirm");
  assert.deepEqual(await answers, [false, { arguments: "{}" }]);
});
