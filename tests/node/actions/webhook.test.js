import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { Webhook } from "standardwebhooks";
import { dump, query } from "../../support/databases.js";
import { eventually, startEndpoint } from "../../support/endpoint.js";
import { shortenTimers } from "../../support/pauses.js";
import { DAY, HOUR, stopClock, testOnBoth, times } from "../../support/server.js";
import {
  declared,
  HOOK_SECRET,
  reaching,
  reply,
  startService,
  webhookTo,
} from "../../support/services.js";

// The courier looks for webhooks that are due twice a second.
shortenTimers([500]);

async function startSender(t, start, respond, policy) {
  const service = await startService(t, respond);
  const options = reaching(service, [declared("notify", { run: webhookTo(service), ...policy })]);
  const sender = await start(options);
  const outbox = () => query(sender.database, "select * from callgate_outbox");
  return {
    ...sender,
    service,
    outbox,
    visitor: await sender.visit({ user: { id: "ada" } }),
    another: () => start({ ...options, database: sender.database }),
    emptied: () => eventually(async () => (await outbox()).length === 0),
    /** The outbox's row, once that many of its attempts have failed. */
    failed: (count) =>
      eventually(async () => (await outbox()).find((row) => row.attempts === count)),
  };
}

function idsOf({ requests }) {
  return requests.map((request) => request.headers["webhook-id"]);
}

testOnBoth("a webhook is signed, keeps every digit, and is journaled", async (start, t) => {
  const { service, visitor, entries, emptied } = await startSender(t, start);
  const text = '{"note":"Prêt 🚲","id":9007199254740993}';

  assert.deepEqual((await visitor.call("notify", text)).result, { queued: true });
  await emptied();
  const [{ body, headers }] = service.requests;
  const { data: _data, timestamp, ...envelope } = new Webhook(HOOK_SECRET).verify(body, headers);
  const { callId, session, status } = (await entries({ event: "webhook" }))[0];
  assert.deepEqual(envelope, { type: "notify", callId, session, user: "ada", audience: "public" });
  assert.equal(new Date(timestamp).toISOString(), timestamp);
  assert.ok(body.endsWith(`"data":${text}}`));
  assert.deepEqual([headers["webhook-id"], status], [callId, "done"]);
  assert.throws(() => new Webhook(HOOK_SECRET).verify(body.replace("ada", "eve"), headers));
});

testOnBoth("a retry survives a restart, with the same id and body", async (start, t) => {
  const advance = stopClock(t);
  const { endpoint, service, visitor, ...sender } = await startSender(t, start, reply(500));
  await visitor.call("notify");
  await sender.failed(1);
  await endpoint.close();

  service.respond = reply(204);
  advance(HOUR);
  await sender.another();
  await sender.emptied();
  const [first, second, ...others] = service.requests;
  assert.deepEqual([second.body, others], [first.body, []]);
  assert.equal(new Set(idsOf(service)).size, 1);
  // The library refuses a signature that is an hour old.
  new Webhook(HOOK_SECRET).verify(second.body, second.headers);
});

testOnBoth("closing hands back a delivery that is under way", async (start, t) => {
  const policy = { timeoutMs: HOUR };
  const { endpoint, service, visitor, ...sender } = await startSender(t, start, () => {}, policy);
  await visitor.call("notify");
  await eventually(() => service.requests.length === 1);
  await endpoint.close();
  assert.equal((await sender.outbox())[0].attempts, 0);

  service.respond = reply(200);
  await sender.another();
  await sender.emptied();
  assert.equal(service.requests.length, 2);
});

test("instances that share a database deliver each webhook once", async (t) => {
  stopClock(t);
  const start = (options) => startEndpoint(t, { engine: "postgres", ...options });
  const { service, visitor, another, emptied } = await startSender(t, start);
  const visitors = [visitor, await (await another()).visit(), await (await another()).visit()];

  await times(60, (index) => visitors[index % 3].call("notify", { index }));
  await emptied();
  assert.deepEqual([idsOf(service).length, new Set(idsOf(service)).size], [60, 60]);
});

testOnBoth("retries back off over about three days, then wait for staff", async (start, t) => {
  const advance = stopClock(t);
  const began = Date.now();
  const { visitor, failed, entries, errors } = await startSender(t, start, reply(302));
  await visitor.call("notify");

  let row = await failed(1);
  for (let pause = 0; row.due_at !== null; row = await failed(row.attempts + 1)) {
    const next = Number(row.due_at) - Date.now();
    assert.ok(next > pause / 2, "A pause is much shorter than the one before.");
    pause = next;
    advance(pause);
  }
  const days = (Date.now() - began) / DAY;
  assert.ok(days > 2.3 && days < 3.7, `It gave up after ${days} days.`);
  const [{ status, error }] = await entries({ event: "webhook" });
  assert.deepEqual([status, error], ["failed", row.error]);
  await eventually(() => errors.length === 2);
  assert.match(errors[1].error.message, /answered 302.*waits for staff/);
});

test("Retry-After is honoured up to a day, and 410 ends the retries", async (t) => {
  const advance = stopClock(t);
  const start = (options) => startEndpoint(t, options);
  const asking = (wait) => reply(429, "", { "retry-after": wait });
  const { service, visitor, failed } = await startSender(t, start, asking("3600"));
  await visitor.call("notify");
  assert.equal((await failed(1)).due_at, Date.now() + HOUR);

  const date = new Date(Date.now() + 5 * HOUR).toUTCString();
  service.respond = asking(date);
  advance(HOUR);
  assert.equal((await failed(2)).due_at, Date.parse(date));

  service.respond = asking("9".repeat(400));
  advance(5 * HOUR);
  assert.equal((await failed(3)).due_at, Date.now() + DAY);

  service.respond = reply(410);
  advance(DAY);
  assert.equal((await failed(4)).due_at, null);
});

test("a silent receiver times out, and holds up no other tool's webhooks", async (t) => {
  const service = await startService(t, (response, { url }) => url === "/hook" && response.end());
  const { visit, database } = await startEndpoint(
    t,
    reaching(service, [
      declared("stuck", { run: webhookTo(service, "/silent"), timeoutMs: HOUR }),
      declared("impatient", { run: webhookTo(service, "/silent"), timeoutMs: 100 }),
      declared("notify", { run: webhookTo(service) }),
    ]),
  );
  const visitor = await visit();
  await times(20, (index) => visitor.call("stuck", { index }));
  await visitor.call("impatient");
  await visitor.call("notify");

  await eventually(() => service.requests.some(({ url }) => url === "/hook"));
  await eventually(async () => /did not answer in time/.test(await dump(database)));
});

testOnBoth("erasure empties the outbox, and retention does not", async (start, t) => {
  const advance = stopClock(t);
  const { endpoint, visit, visitor, outbox, database } = await startSender(t, start, reply(410));
  await visitor.call("notify", { note: "from Ada" });
  await (await visit()).call("notify", { note: "from a stranger" });
  await eventually(async () => (await outbox()).every((row) => row.due_at === null));

  await endpoint.journal.erase({ user: "ada" });
  assert.doesNotMatch(await dump(database), /from Ada|"ada"/);
  assert.equal((await outbox()).length, 1);
  advance(2 * DAY);
  await endpoint.journal.prune({ retentionDays: 1 });
  assert.equal((await outbox()).length, 1);
  assert.equal((await endpoint.journal.verify()).valid, true);
});

testOnBoth("a person erased during a delivery is not written back", async (start, t) => {
  const held = [];
  const sender = await startSender(t, start, (response) => held.push(response));
  await times(2, (index) => sender.visitor.call("notify", { index }));
  await eventually(() => held.length === 2);

  await sender.endpoint.journal.erase({ user: "ada" });
  reply(200)(held[0]);
  reply(410)(held[1]);
  await sender.endpoint.close();
  assert.doesNotMatch(await dump(sender.database), /"ada"/);
});

test("a webhook passes the guard like any other request", async (t) => {
  const service = await startService(t);
  const { visit, errors } = await startEndpoint(t, {
    manifest: {
      egress: { origins: [service.origin] },
      tools: [declared("notify", { run: webhookTo(service) })],
    },
    secrets: { HOOK_SECRET },
  });
  await (await visit()).call("notify");
  assert.match((await eventually(() => errors[0])).error.message, /not a public address/);
  assert.deepEqual(service.requests, []);
});

test("two secrets both sign, and one that is short or not Base64 stops the start", async (t) => {
  const service = await startService(t);
  const tools = [declared("notify", { run: webhookTo(service) })];
  const start = (secret) => startEndpoint(t, reaching(service, tools, { HOOK_SECRET: secret }));
  const secrets = [HOOK_SECRET, `whsec_${randomBytes(24).toString("base64")}`];

  await (await (await start(`${secrets.join(" ")}\n`)).visit()).call("notify");
  const { body, headers } = await eventually(() => service.requests[0]);
  for (const secret of secrets) {
    assert.equal(new Webhook(secret).verify(body, headers).type, "notify");
  }
  await assert.rejects(start("whsec_not-base64!"), /HOOK_SECRET.*Base64/);
  await assert.rejects(start("changeme"), /HOOK_SECRET.*24 bytes/);
});
