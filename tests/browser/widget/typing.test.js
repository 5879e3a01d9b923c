// Values as people really type them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { objectOf } from "../../support/server.js";
import { openCard } from "./card-support.js";
import { becomes, calling, openChat, reads, useBrowser } from "./support.js";

useBrowser();

const NUMBERS = objectOf({ count: { type: "integer" }, price: { type: "number" } });

async function retype(input, text) {
  await input.clear();
  await input.pressSequentially(text);
}

test("a number is read in the page's language, and a doubtful one is refused", async (t) => {
  const { page, ask, field, problems, confirm, answer } = await openCard(t);
  const speak = (lang) => page.evaluate((tag) => (document.documentElement.lang = tag), lang);
  await ask(NUMBERS, { count: 1, price: 1 });
  await retype(field("Count"), "2,5");
  await reads(problems, "Enter a whole number.");

  await speak("de");
  await retype(field("Count"), "1.500");
  await retype(field("Price"), "1.500");
  assert.equal(await confirm(), '{"count":1500,"price":1500}');

  await speak("fr");
  await ask(NUMBERS, { count: 1, price: 1 });
  await retype(field("Price"), "1.500");
  await field("Price").press("Enter");
  await reads(problems, "Saisissez un nombre.");
  assert.equal(await answer(), undefined);
  await retype(field("Price"), "1 234,50");
  assert.equal(await confirm(), '{"count":1,"price":1234.50}');
});

test("text is trimmed, and a missed pattern shows the schema's example", async (t) => {
  const { ask, field, problems, confirm } = await openCard(t);
  const code = { type: "string", pattern: "^[A-Z]-[0-9]+$", examples: ["A-12"] };
  await ask(objectOf({ name: { type: "string" }, code }), { name: "Ada", code: "A-1" });

  await field("Name").fill("   ");
  await field("Code").fill("12");
  await reads(problems, "This is required.", "This isn’t in the expected format. Example: A-12");
  await field("Name").fill(" Ada King\u00a0");
  await field("Code").fill(" B-2 ");
  assert.equal(await confirm(), '{"name":"Ada King","code":"B-2"}');
});

test("half a date is not left out in silence, and an hour that the clocks skip is refused", async (t) => {
  const context = { timezoneId: "Europe/Paris" };
  const { ask, card, problems, answer } = await openCard(t, { context });
  const formatted = (format) => ({ type: "string", format });
  await ask(objectOf({ day: formatted("date"), at: formatted("date-time") }, []), {});

  await card.locator("[name=day]").pressSequentially("12");
  await card.locator("[name=at]").fill("2031-03-30T02:30");
  await card.locator("[part=confirm]").press("Enter");
  await reads(problems, "Enter a valid date.", "Enter a valid date and time.");
  assert.equal(await answer(), undefined);
});

test("a contact's phone is taken as people write it, and a slip is refused in place", async (t) => {
  const tools = [{ builtin: "contact" }];
  const replies = [calling("contact", { name: "Em", email: "em@example.com" }), { text: "Sent." }];
  const { say, card, press, reply, entries } = await openChat(t, { tools, replies });
  const input = (name) => card.locator(`[name=${name}]`);
  const refused = () =>
    card.locator("[aria-invalid=true]").evaluateAll((nodes) => nodes.map(({ name }) => name));
  await say("Ring me");

  await input("name").fill("   ");
  await input("email").fill("em@gmail");
  await input("phone").fill("call me");
  await input("phone").press("Enter");
  await becomes(refused, ["name", "email", "phone"]);
  assert.match(await card.innerText(), /such as name@example\.com.*such as \+44/s);

  await input("name").fill(" Em ");
  await input("email").fill(" em@gmail.com ");
  for (const phone of [
    "06\u00a012\u202f34 56 78",
    "555\u2011123\u20114567",
    " (+33) 6 12 34 56 78 ",
  ]) {
    await input("phone").fill("0");
    await becomes(refused, ["phone"]);
    await input("phone").fill(phone);
    await becomes(refused, []);
  }
  await press("Confirm");
  await reply("Sent.");
  const [stored] = await entries({ status: "done" });
  const typed = { name: "Em", email: "em@gmail.com", phone: "(+33) 6 12 34 56 78" };
  assert.deepEqual(JSON.parse(stored.arguments), typed);
});

test("a year of five digits is refused, and not spelt out as an invalid date", async (t) => {
  const { ask, card, field, problems } = await openCard(t);
  const [day, at] = ["date", "date-time"].map((format) => ({ type: "string", format }));
  await ask(objectOf({ day, at }), { day: "2031-01-01", at: "2031-01-01T10:00:00Z" });
  await field("Day").fill("20311-01-01");
  await field("Date and time").fill("20311-01-01T10:00");
  await reads(problems, "Enter a valid date.", "Enter a valid date and time.");
  assert.doesNotMatch(await card.innerText(), /Invalid|NaN/);
});
