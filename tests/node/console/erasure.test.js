import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { addressNeedle } from "../../../js/server/journal/needle.ts";
import { testAtConsole, textOf } from "../../support/console.js";
import { dump, query } from "../../support/databases.js";
import { PERSONAL } from "../../support/workshop.js";

/** Presses "Erase for good" on a page, as it came. */
function confirm(person, page) {
  const [, action, form] = /action="\/console(\/journal\/erase.*?)">(.*?)<\/form>/s.exec(page);
  const hidden = form.matchAll(/type="hidden" name="(\w+)" value="(.*?)"/g);
  const ticked = form.matchAll(/type="checkbox" name="(\w+)" value="([^"]*)" checked/g);
  const fields = [...hidden, ...ticked].map(([, name, value]) => [name, value]);
  return person.post(action, fields);
}

const find = async (person, address) => (await person.post("/erasure", { address })).text();

/** Every row of every table that the database has, and the bytes of SQLite's files. */
async function everything(database) {
  const files = [database, `${database}-wal`].filter(existsSync);
  return [await dump(database), ...files.map((file) => readFileSync(file, "latin1"))].join();
}

testAtConsole("an email address is enough to erase a person from every table", async (at) => {
  const { person, visit, endpoint, database, entries, refunds } = at;
  const laptop = await visit();
  await laptop.run("contact", {
    name: "I. M.",
    email: "Quill@Shop.test",
    phone: "+33 7 98 76 54 32",
  });
  await laptop.run("unanswered", { question: "Is Zanzibar served?" });
  const telephone = await visit();
  await telephone.run("book_repair", { at: "Zanzibar day", phone: "07.98.76.54.32" });
  const signingIn = await visit();
  await signingIn.call("check_stock", { sku: "ZANZIBAR-1" });
  signingIn.identity = { user: { id: "4821" } };
  await signingIn.call("check_stock", { sku: "ZANZIBAR-2" });
  const sessions = new Set((await entries({ event: "call" })).map(({ session }) => session));

  const namesake = await visit();
  await namesake.run("contact", { name: "Jonquil", email: "jonquil.l@shop.test.example" });
  const friend = await visit();
  await friend.run("contact", { name: "Balthazar", email: "balthazar@example.com" });
  await friend.run("sales_request", { kind: "other", summary: "A gift for quill@shop.test." });
  const { checkpoint } = await endpoint.journal.verify();

  const page = await find(person, " Inès <QUILL@shop.test> ");
  assert.match(textOf(page), /4 visitors were found/);
  assert.match(textOf(page), /User 4821 2 conversations \d+ journal entries .*Inès Marchand/);
  assert.match(textOf(page), /May be someone else .*Balthazar/);
  assert.doesNotMatch(page, /Jonquil/);
  assert.match((await confirm(person, page)).headers.get("location"), /notice=erased/);

  const left = await everything(database);
  assert.doesNotMatch(
    left,
    new RegExp(`${PERSONAL.source}|zanzibar|"4821"|76[ .]54[ .]32|98765432`, "i"),
  );
  assert.doesNotMatch(left, new RegExp([...sessions].join("|")));
  assert.match(await person.read("/inbox?kind=contact"), /Balthazar.*Jonquil|Jonquil.*Balthazar/s);
  assert.equal((await endpoint.journal.verify({ checkpoint })).valid, true);
  assert.match(await find(person, "quill@shop.test"), /Nothing that is held.*under their id/);
  assert.deepEqual(refunds, []);
});

testAtConsole("erasure from the inbox finds the person's other browser", async (at) => {
  const { person, visit, database, advance } = at;
  for (const name of ["Gwendolyn", "Gwen"]) {
    advance(1);
    await (await visit()).run("contact", { name, email: "gwen@example.com" });
  }
  const [, link] = /href="\/console(\/journal\/erase.*?)"/.exec(
    await person.read("/inbox?kind=contact"),
  );
  const page = await person.read(link);
  assert.match(
    textOf(page),
    /Name Gwen .* in these visitors.*1 conversation 3 journal .*Gwendolyn/,
  );

  await confirm(person, page);
  assert.doesNotMatch(await everything(database), /\bgwen(dolyn)?\b/i);
  assert.match(await dump(database), PERSONAL);
});

testAtConsole("a lead is found once the journal no longer has it", async (at) => {
  const { person, database } = at;
  await query(database, "delete from callgate_journal");
  await confirm(person, await find(person, "quill@shop.test"));
  assert.doesNotMatch(await dump(database), PERSONAL);
});

testAtConsole("what staff did or looked up is not taken for their own", async (at) => {
  const { person, visit, endpoint, entries } = at;
  const [{ callId }] = await endpoint.staff.pending();
  await endpoint.staff.reject(callId, { by: "noor@shop.test" });
  assert.match(await find(person, "noor@shop.test"), /Nothing that is held/);

  const colleague = await visit({ user: { id: "colleague" } });
  await colleague.call("check_stock", { sku: "quill@shop.test" });
  await colleague.call("check_stock", { sku: "VELO-1" });
  await confirm(person, await find(person, "quill@shop.test"));
  const kept = (await entries({ user: "colleague" })).map((entry) => entry.arguments);
  assert.deepEqual(kept, ['{"sku":"VELO-1"}', '{"sku":"VELO-1"}']);
});

testAtConsole("what is no address erases nothing, and says why", async ({ person, database }) => {
  for (const address of ["", "Marchand", "@", "%", "0612"]) {
    assert.match(await find(person, address), /Give one whole email address/, address);
    assert.equal((await person.post("/journal/erase", { address })).status, 400, address);
  }
  assert.match(await find(person, "%@%"), /Nothing that is held/);
  assert.match(await dump(database), PERSONAL);
});

test("an address is found as it may be stored, and never inside another", () => {
  const { isIn } = addressNeedle("ann+shop@example.com");
  for (const text of [
    "ANN+shop@example.com.",
    "?to=ann%2Bshop%40example.com",
    "\\nann+shop@example.com",
  ]) {
    assert.ok(isIn(text), text);
  }
  for (const text of [
    "joann+shop@example.com",
    "j.ann+shop@example.com",
    "ann+shop@example.com.au",
  ]) {
    assert.ok(!isIn(text), text);
  }
});
