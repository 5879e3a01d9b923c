// A day at the console: leads, approvals, and what has waited too long.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createConsole } from "callgate/console";
import { inFrench, testAtConsole, textOf } from "../../support/console.js";
import { dump } from "../../support/databases.js";
import { startEndpoint } from "../../support/endpoint.js";
import { DAY, HOUR, objectOf } from "../../support/server.js";
import { declared } from "../../support/services.js";
import { clerk, PASSWORD } from "../../support/workshop.js";

/** Posts the first form of a page as each person saw it, and gives the page that each gets next. */
async function race(path, answers) {
  const page = await answers[0][0].read(path);
  const [, form] = page.split(`action="/console${path}"`);
  const hidden = form.split("</form>")[0].matchAll(/type="hidden" name="(\w+)" value="(.*?)"/g);
  const shown = Object.fromEntries([...hidden].map(([, name, value]) => [name, value]));
  return Promise.all(
    answers.map(async ([person, fields]) => {
      const response = await person.post(path, { ...shown, ...fields });
      return textOf(await person.read(response.headers.get("location").slice("/console".length)));
    }),
  );
}

testAtConsole(
  "open leads can be read and answered all day, and the journal says by whom",
  async (at) => {
    const { person, visit, entries, advance } = at;
    const path = "/inbox?kind=contact";
    advance(1);
    await (await visit()).run("contact", { name: "Gwen", phone: "+33 (0)7 98 76 54 32" });
    await person.read(path);
    advance(8 * HOUR);
    assert.match(
      await person.read(path),
      /href="tel:\+33798765432".*href="mailto:quill@shop\.test"/s,
    );

    const readings = (await entries({ event: "staff" })).filter(({ reason }) =>
      /^Read/.test(reason),
    );
    const leads = await entries({ tool: "contact", status: "done" });
    assert.deepEqual(
      readings.map(({ by, callId }) => [by, callId]).sort(),
      leads.map(({ callId }) => ["Camille", callId]).sort(),
    );

    await person.submit(path, { handled: "yes" });
    const handled = await person.read(`${path}&show=handled`);
    assert.match(textOf(handled), /Handled by Camille/);
    assert.doesNotMatch(handled, /\bGwen\b|tel:/);
  },
);

for (const [path, tool, answer, other] of [
  ["/approvals", "refund_order", { decision: "approve" }, { decision: "approve" }],
  ["/approvals", "refund_order", { decision: "reject" }, { decision: "approve" }],
  ["/unknown", "book_repair", { status: "done" }, { status: "failed" }],
]) {
  const answers = [answer, other].flatMap(Object.values).join(" and ");
  testAtConsole(`of two who answer ${answers}, the second is told who was first`, async (at) => {
    const { person, staffConsole, entries, refunds, endpoint, database } = at;
    const noor = clerk(staffConsole);
    await noor.signIn("Noor");
    const pages = await race(path, [
      [person, { ...answer, reason: "Note of Camille" }],
      [noor, { ...other, reason: "Note of Noor" }],
    ]);

    const { by: first, callId } = (await entries({ tool })).find(({ by }) => by);
    const [winner, loser] = first === "Camille" ? pages : pages.toReversed();
    assert.doesNotMatch(winner, /Nothing changed/);
    assert.match(
      loser,
      new RegExp(`someone else answered first.*first by ${first} .*Note of ${first}`),
    );
    assert.ok(refunds.length <= 1);
    const notes = (await entries({ callId })).flatMap(
      ({ reason }) => /Note of \w+/.exec(reason) ?? [],
    );
    assert.deepEqual(notes.sort(), ["Note of Camille", "Note of Noor"]);

    await endpoint.journal.erase({ user: "4821" });
    assert.doesNotMatch(await dump(database), /Note of/);
  });
}

testAtConsole("unfinished work shows its age", async ({ person, advance }) => {
  advance(94 * DAY);
  await person.signIn();
  const overview = textOf(await person.read("/"));
  assert.match(overview, /Longest wait: Inbox 94 days .*Unknown 94 days Webhooks 94 days/);
  for (const path of ["/inbox", "/unknown", "/webhooks"]) {
    assert.match(textOf(await person.read(path)), /Waiting for 94 days/, path);
  }
});

testAtConsole("a webhook that was given up can be discarded", async ({ person, entries }) => {
  const [{ callId }] = await entries({ event: "webhook" });
  assert.equal(await person.submit("/webhooks", { discard: callId }), "discarded");
  assert.match(await person.read("/webhooks"), /No webhook is failing/);
  assert.equal((await entries({ callId })).at(-1).by, "Camille");
});

testAtConsole("an approval says who asked, and the journal who read that", async (at) => {
  const page = await at.person.read("/approvals");
  assert.match(page, /4821.*Inès Marchand.*mailto:quill@shop\.test/s);
  assert.doesNotMatch(page, /FR7630/);
  const [reading, [contact]] = [(await at.entries()).at(-1), await at.entries({ tool: "contact" })];
  assert.deepEqual([reading.by, reading.callId], ["Camille", contact.callId]);
});

test("an approval reads as the visitor's card, in the reader's language", async (t) => {
  const inputSchema = objectOf({
    amount: { type: "number" },
    at: { type: "string", format: "date-time" },
    frame_size: { enum: ["s", "m"] },
    riders: { type: "array", items: objectOf({ first_name: {}, helmet: { title: "Casque" } }) },
  });
  const description = "Lend a bicycle. Ask the visitor first.";
  const { endpoint, visit } = await startEndpoint(t, {
    manifest: { tools: [declared("lend", { description, inputSchema, confirm: "staff" })] },
    handlers: { lend: () => "ok" },
  });
  const riders = [{ first_name: "Zoé", helmet: true }];
  await (await visit()).call("lend", {
    amount: 89.9,
    at: "2030-01-31T09:00:00Z",
    frame_size: "m",
    riders,
  });
  const labels = { lend: { fields: { "/frame_size": { fr: "Cadre" } }, choices: { m: "Moyen" } } };
  const person = clerk(
    createConsole({ endpoint, password: PASSWORD, timeZone: "Europe/Paris", labels }),
  );
  await person.signIn();

  const page = textOf(await inFrench(person, "/approvals"));
  assert.match(page, /Montant 89,9 Date et heure jeu\. 31 janv\. 2030, 10:00 .*Cadre Moyen/);
  assert.match(page, /Prénom Zoé Casque Oui/);
  assert.doesNotMatch(page, /Ask the visitor/);
});
