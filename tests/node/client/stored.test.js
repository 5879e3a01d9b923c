// storage-version-1.json is what the first release left in a browser: a finished read, a request
// that waits for staff, and an open card. It is never to be written again.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  collect,
  newStorage,
  nextOutcome,
  startSite,
  statusesOf,
  textOf,
  tool,
} from "../../support/client.js";

const STORED = readFileSync(new URL("storage-version-1.json", import.meta.url), "utf8");
const tools = [tool("look", { effect: "read" }), tool("lend", { confirm: "staff" }), tool("book")];

for (const identity of [{}, { user: { id: "ann" } }]) {
  test(`a conversation stored by the first release opens whole, for ${identity.user ? "a member" : "anyone"}`, async (t) => {
    const site = await startSite(t, { tools });
    site.identity = identity;
    const session = await site.endpoint.openSession(identity);
    const items = JSON.parse(STORED.replaceAll("TOKEN", session.token));
    const storage = newStorage();
    for (const [key, item] of Object.entries(items)) {
      storage.setItem(key, JSON.stringify(item));
    }
    const { transcript, history, waiting, pending } =
      items["callgate:http://shop.test:conversation"].value;
    for (const { key, name, arguments: text } of [...waiting, ...pending.jobs]) {
      await session.submit({ key, name, arguments: text });
    }

    const client = await site.connect({ storage, confirm: () => true });
    assert.deepEqual(await client.transcript(), transcript);
    assert.equal(textOf(await collect(client.resume())), "Done.");
    assert.deepEqual(site.model.requests[0].messages.slice(0, history.length), history);

    const [{ callId, arguments: text }] = await site.endpoint.staff.pending();
    const late = nextOutcome(client);
    await site.endpoint.staff.approve(callId, { by: "clerk", arguments: text });
    await late;
    assert.deepEqual(statusesOf(await client.transcript()), ["done", "done", "done"]);
    assert.deepEqual(site.runs, [
      { name: "book", n: 3 },
      { name: "lend", n: 2 },
    ]);
  });
}

// storage-sealed.json is what 0.2.0 left for a member, sealed with this secret: a finished read,
// and an answer that was cut short.
const SEALED = readFileSync(new URL("storage-sealed.json", import.meta.url), "utf8");
const SECRET = "ab".repeat(32);

test("a conversation sealed by 0.2.0 opens, and its cut answer is asked for again", async (t) => {
  const site = await startSite(t, { tools });
  site.identity = { user: { id: "ann" } };
  site.network = async (path, pass) =>
    path.startsWith("/sessions")
      ? Response.json({ ...(await (await pass()).json()), secret: SECRET })
      : pass();
  const { token } = await site.endpoint.openSession(site.identity);
  const storage = newStorage();
  for (const [key, item] of Object.entries(JSON.parse(SEALED.replaceAll("TOKEN", token)))) {
    storage.setItem(key, JSON.stringify(item));
  }
  const client = await site.connect({ storage });
  const said = async () =>
    (await client.transcript()).map((entry) => entry.text ?? entry.outcome.status);

  assert.deepEqual(await said(), ["When does it open?", "done", "It op"]);
  await collect(client.retry());
  assert.deepEqual(await said(), ["When does it open?", "done", "Done."]);
  assert.equal(site.model.requests[0].messages.at(-1).role, "tool");
});
