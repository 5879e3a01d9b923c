import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { openJournal } from "callgate/server";
import Sqlite from "libsql";
import { dump, query } from "../../support/databases.js";
import { latch, startEndpoint } from "../../support/endpoint.js";
import { DAY, order, read, statuses, stopClock, testOnBoth, tool } from "../../support/server.js";
import { reaching, startService, webhookTo } from "../../support/services.js";

const INBOX = { tools: [{ builtin: "contact" }, { builtin: "handover" }] };

testOnBoth("retention keeps unfinished work, until it has been finished", async (start, t) => {
  const tick = stopClock(t);
  const hanging = tool("hang", { confirm: "none", timeoutMs: 1, execute: () => latch().promise });
  const { endpoint, visit, database } = await start({ manifest: INBOX, tools: [hanging, read()] });
  const handle = (kind) =>
    query(database, `update callgate_inbox set handled_at = ${Date.now()} where kind = '${kind}'`);
  const visitor = await visit();
  await visitor.run("contact", { name: "Ada", email: "ada@shop.test" });
  await visitor.run("handover", { summary: "A refund" });
  await visitor.call("hang");
  await visitor.call("look_up", { note: "finished" });
  await handle("contact");

  tick(91 * DAY);
  await endpoint.maintain();
  assert.doesNotMatch(await dump(database), /finished/);
  assert.match(await dump(database), /ada@shop.test/);
  assert.equal((await endpoint.staff.unknown()).length, 1);

  await handle("handover");
  await endpoint.maintain();
  assert.match(await dump(database), /A refund/);
  tick(91 * DAY);
  await endpoint.maintain();
  assert.doesNotMatch(await dump(database), /ada@shop.test|A refund/);
});

testOnBoth("a start with the clock a year ahead loses and jams nothing", async (start, t) => {
  stopClock(t);
  const today = Date.now();
  const options = { tools: [read({ limit: { perDay: 1 } }), order({ confirm: "staff" })] };
  const first = await start(options);
  const { database } = first;
  const visitor = await first.visit();
  await visitor.call("order", { count: 1 });
  await first.endpoint.close();

  t.mock.timers.setTime(today + 365 * DAY);
  const ahead = await start({ ...options, database });
  const early = await ahead.visit();
  await early.call("look_up");
  await ahead.endpoint.maintain();
  await ahead.endpoint.close();
  assert.deepEqual(
    ahead.errors.map(({ error }) => /clock/.test(error.message)),
    [true],
  );

  t.mock.timers.setTime(today + 1000);
  const { endpoint, send, entries, errors } = await start({ ...options, database });
  await endpoint.maintain();
  assert.deepEqual(statuses(await entries()), ["needs_confirmation", "running", "done"]);
  assert.equal((await endpoint.staff.pending()).length, 1);
  visitor.send = early.send = send;
  assert.equal((await visitor.call("look_up")).status, "done");

  t.mock.timers.setTime(today + 91 * DAY);
  await assert.rejects(early.call("look_up"), { code: "session_ended" });
  await endpoint.maintain();
  assert.deepEqual(await entries({ tool: "look_up" }), []);
  assert.deepEqual([(await endpoint.journal.verify()).valid, errors], [true, []]);
});

test("after a long stop, retention resumes in a week", async (t) => {
  const tick = stopClock(t);
  const { endpoint, visit, entries } = await startEndpoint(t, { tools: [read()] });
  await (await visit()).call("look_up");
  for (const [days, kept] of [
    [365, 2],
    [6, 2],
    [1, 0],
  ]) {
    tick(days * DAY);
    await endpoint.maintain();
    assert.equal((await entries({ event: "call" })).length, kept);
  }
});

test("an erasure that a reader holds up says so, and is scrubbed afterwards", async (t) => {
  const { endpoint, visit, database } = await startEndpoint(t, { tools: [read()] });
  const files = () =>
    [database, `${database}-wal`].filter(existsSync).map((file) => readFileSync(file, "latin1"));
  await (await visit({ user: { id: 1 } })).call("look_up", { name: "Josephine" });
  const reader = new Sqlite(database);
  const journal = await openJournal({ database });
  t.after(() => reader.close());
  reader.exec("begin; select count(*) from callgate_journal");

  assert.equal((await journal.erase({ user: 1 })).scrubbed, false);
  await journal.close();
  assert.match(files().join(), /Josephine/);
  reader.exec("rollback");
  await endpoint.maintain();
  assert.doesNotMatch(files().join(), /Josephine/);
  assert.equal((await endpoint.journal.erase({ user: 1 })).scrubbed, undefined);
});

test("waitUntil lasts until a background call is recorded", async (t) => {
  const release = latch();
  const slow = read({ backgroundAfterMs: 1, execute: () => release.promise });
  const held = [];
  const shop = await startEndpoint(t, { tools: [slow], waitUntil: (work) => held.push(work) });
  assert.equal((await (await shop.visit()).call("look_up")).status, "running");

  const atTheEnd = Promise.all(held).then(() => shop.entries());
  setTimeout(release.resolve, 50);
  assert.deepEqual(statuses(await atTheEnd), ["running", "done"]);
});

test("waitUntil covers a webhook's first attempt, and maintain its retries", async (t) => {
  const tick = stopClock(t);
  const answers = [500, 200];
  const service = await startService(t, (response) => response.writeHead(answers.shift()).end());
  const held = [];
  const { endpoint, visit, database, entries } = await startEndpoint(t, {
    ...reaching(service, [{ builtin: "handover", run: webhookTo(service) }]),
    waitUntil: (work) => held.push(work),
  });
  await (await visit()).call("handover", { summary: "A refund" });
  await Promise.all(held);
  assert.equal((await query(database, "select * from callgate_outbox"))[0].attempts, 1);

  tick(2000);
  await endpoint.maintain();
  assert.deepEqual(statuses(await entries({ event: "webhook" })), ["done"]);
});
