// What staff see of a write that waits behind an unknown one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createConsole } from "callgate/console";
import { inFrench, textOf } from "../../support/console.js";
import { eventually, startEndpoint } from "../../support/endpoint.js";
import { startMailbox } from "../../support/mail.js";
import { cardOf, turnsShop } from "../../support/turns.js";
import { clerk, PASSWORD } from "../../support/workshop.js";

async function behindUnknown(t, options) {
  const shop = turnsShop();
  const { manifest, handlers } = shop;
  const site = await startEndpoint(t, { manifest, handlers, ...options });
  const giveBack = async (skus) =>
    (await cardOf(site, "return_items", { order_id: "1", skus })).confirm();
  shop.before = () => Promise.reject(new Error("The line dropped."));
  await giveBack(["A"]);
  shop.before = undefined;
  await giveBack(["A", "B"]);
  const person = clerk(createConsole({ endpoint: site.endpoint, password: PASSWORD }));
  await person.signIn();
  return { ...site, shop, person };
}

test("an approval links to the write that it waits behind, and runs once that is settled", async (t) => {
  const { endpoint, shop, person } = await behindUnknown(t);
  const [{ callId }] = await endpoint.staff.unknown();
  const page = await person.read("/approvals");
  assert.ok(page.includes(`/unknown#${callId}">Settle this unknown outcome first`));
  assert.ok((await person.read("/unknown")).includes(`id="${callId}"`));
  assert.match(textOf(await inFrench(person, "/approvals")), /même dossier était incertain/);

  const approve = () => person.submit("/approvals", { decision: "approve" });
  assert.equal(await approve(), "unsettled");
  await person.submit("/unknown", { status: "failed" });
  assert.equal(await approve(), "approved");
  assert.equal(shop.cents, 7990);
});

test("an erased person's unknown write can still be settled", async (t) => {
  const { endpoint, person } = await behindUnknown(t);
  await endpoint.journal.erase({ user: "sam" });
  assert.match(textOf(await person.read("/unknown")), /Return these items.*Erased person/);
  await person.submit("/unknown", { status: "done" });
  assert.deepEqual(await endpoint.staff.unknown(), []);
});

test("the team is mailed of an unknown write, and of the one behind it", async (t) => {
  const { url: smtp, mails } = await startMailbox(t);
  const consoleUrl = "https://shop.example/console";
  await behindUnknown(t, { notify: { consoleUrl, email: { smtp, to: "team@shop.example" } } });
  await eventually(() => mails.length === 2);
  const linkOf = (start) => mails.find(({ subject }) => subject.startsWith(start)).text;
  assert.match(linkOf("Please check whether this happened"), /console\/unknown\n/);
  assert.match(linkOf("A request waits for your approval"), /console\/approvals\n/);
});
