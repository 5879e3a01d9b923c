import assert from "node:assert/strict";
import { test } from "node:test";
import { createConsole } from "callgate/console";
import { startOfDay } from "../../../js/console/time.ts";
import { entriesListed, inFrench, testAtConsole, textOf } from "../../support/console.js";
import { dump, query } from "../../support/databases.js";
import { eventually, startEndpoint } from "../../support/endpoint.js";
import { DAY, HOUR, times } from "../../support/server.js";
import { declared, reaching, reply, webhookTo } from "../../support/services.js";
import { clerk, LISTS, PASSWORD, PERSONAL, startWorkshop } from "../../support/workshop.js";

testAtConsole("personal data shows only for a while, to who asked", async (at) => {
  const { person, staffConsole, entries, advance } = at;
  const details = (await entries()).map(({ seq }) => `/journal/entry?seq=${seq}`);
  // An open lead is not masked.
  const lists = LISTS.map((path) => (path.startsWith("/inbox") ? `${path}&show=handled` : path));
  for (const path of LISTS.filter((list) => list.startsWith("/inbox"))) {
    await person.submit(path, { handled: "yes" });
  }
  async function everything(reader) {
    const pages = await Promise.all([...lists, ...details].map(reader.read));
    // Nor is who asked for an approval.
    const approvals = lists.indexOf("/approvals");
    pages[approvals] = pages[approvals].replace(/<h3>Contact details.*?<\/section>/s, "");
    const shown = /name="shown" value="(.*?)"/.exec(pages.join())[1];
    const exported = await reader.post("/journal/export", { format: "jsonl" });
    return [...pages, Buffer.from(shown, "base64url"), await exported.text()].join();
  }
  assert.doesNotMatch(await everything(person), PERSONAL);

  await person.post("/personal", { show: "yes" });
  const [{ by, reason }] = await entries({ order: "newest" });
  assert.deepEqual([by, reason], ["Camille", "Asked to see personal data."]);
  for (const path of lists.filter((list) => !list.includes("unanswered"))) {
    assert.match(await person.read(path), PERSONAL, path);
  }
  const colleague = clerk(staffConsole);
  await colleague.signIn();
  assert.doesNotMatch(await everything(colleague), PERSONAL);

  advance(HOUR / 4);
  assert.doesNotMatch(await everything(person), PERSONAL);
});

testAtConsole("an approval runs what was shown, once, under a name", async (at) => {
  const { person, visitor, refunds, entries } = at;
  const approve = { decision: "approve", reason: "Parcel came back" };
  assert.equal(await person.submit("/approvals", { ...approve, shown: "e30" }), 409);
  assert.equal(await person.submit("/approvals", {}), 400);
  assert.deepEqual(refunds, []);

  assert.equal(await person.submit("/approvals", approve), "approved");
  const { by, reason, callId } = (await entries({ tool: "refund_order", status: "running" }))[0];
  assert.deepEqual([by, reason], ["Camille", "Parcel came back"]);
  await person.post("/approvals", { ...approve, callId });
  assert.deepEqual(refunds, [
    { order: "A-1042", amount: 89.9, iban: "FR7630006000011234567890189" },
  ]);

  const { key } = await visitor.call("refund_order", { order: "B-7" });
  assert.equal(await person.submit("/approvals", { decision: "reject" }), "rejected");
  assert.equal((await visitor.get(key)).status, "declined");
  assert.equal(refunds.length, 1);
});

testAtConsole("staff settle an unknown outcome", async ({ person, entries }) => {
  assert.equal(await person.submit("/unknown", { status: "maybe" }), 400);
  assert.equal(await person.submit("/unknown", { status: "done" }), "settled");
  const { status, by } = (await entries({ tool: "book_repair" })).at(-1);
  assert.deepEqual([status, by], ["done", "Camille"]);
  assert.match(await person.read("/unknown"), /Every outcome is known/);
});

testAtConsole("failed webhooks are retried singly or together, under their ids", async (at) => {
  const { person, crm, fill } = at;
  await fill(" again");
  await fill(" once more");
  const ids = crm.requests.splice(0).map(({ headers }) => headers["webhook-id"]);
  const listed = async () => (await person.read("/webhooks")).split("answered 410").length - 1;
  crm.respond = reply(200);

  await person.post("/webhooks", { callId: ids[0] });
  await eventually(async () => (await listed()) === 2);
  assert.equal(await person.submit("/webhooks", { all: "yes" }), "retrying");
  await eventually(async () => (await listed()) === 0);
  assert.deepEqual(crm.requests.map(({ headers }) => headers["webhook-id"]).sort(), ids.sort());
});

testAtConsole("an untried webhook is shown once the manifest has dropped its tool", async (at) => {
  const { database, crm, person, t } = at;
  await query(database, `update callgate_outbox set error = null, due_at = ${Date.now() + HOUR}`);
  assert.doesNotMatch(await person.read("/webhooks"), /notify_crm/);

  for (const tool of [declared("renamed", { run: webhookTo(crm) }), { builtin: "contact" }]) {
    const { endpoint } = await startEndpoint(t, { database, ...reaching(crm, [tool]) });
    const later = clerk(createConsole({ endpoint, password: PASSWORD }));
    await later.signIn();
    assert.match(textOf(await later.read("/webhooks")), /notify_crm.*cannot be sent/);
    assert.match(textOf(await later.read("/")), /1 Failed webhooks/);
  }
});

testAtConsole("repeats of a question are one item, counted and handled together", async (at) => {
  const { person, visit, endpoint, advance } = at;
  const path = "/inbox?kind=unanswered";
  const ask = async (question) => {
    advance(1);
    await (await visit()).call("unanswered", { question });
  };
  await ask("do you rent TANDEMS");
  await ask("Do you rent tandems ?");
  await ask("Is there a café?");
  assert.match(textOf(await person.read(path)), /tandems \? Asked 3 times.*café\? Asked once/);

  await endpoint.journal.erase({ user: "4821" });
  const through = Date.now();
  await ask("Do you rent tandems!");
  assert.equal(await person.submit(path, { handled: "yes", through }), "handled");
  assert.match(textOf(await person.read(path)), /tandems! Asked once/);
  assert.match(await person.read(`${path}&show=handled`), /Asked 2 times/);

  assert.equal(await person.submit(`${path}&show=handled`, { handled: "no" }), "reopened");
  assert.match(await person.read(path), /Asked 3 times/);
});

testAtConsole("a handover shows its own visitor's contact details", async (at) => {
  const { person, visit, advance } = at;
  advance(1);
  await (await visit()).call("handover", { summary: "Left no details" });
  await person.post("/personal", { show: "yes" });
  const [, stranger, customer] = (await person.read("/inbox?kind=handover")).split("<article");
  assert.match(stranger, /Left no details/);
  assert.doesNotMatch(stranger, PERSONAL);
  assert.match(customer, /quill@shop\.test/);
});

testAtConsole("the chart counts each call once, within its period", async (at) => {
  const { person, visit, advance } = at;
  advance(2 * DAY);
  const visitor = await visit();
  await times(3, (index) => visitor.call("check_stock", { sku: `${index}` }));
  await visitor.request("POST", "/reports", { key: "k", name: "check_stock", status: "denied" });
  await person.signIn();

  const week = textOf(await person.read("/"));
  assert.match(week, /4 In the inbox 1 To approve 1 Unknown outcomes 1 Failed webhooks/);
  assert.match(week, /Refused check_stock 4 2 .*Undeclared tools 0 1 /);
  assert.match(week, / contact 1 0 /);
  assert.match(textOf(await person.read("/?days=1")), /Refused check_stock 3 1 Camille/);
});

testAtConsole("the journal is searched, paged and exported by one filter", async (at) => {
  const { person, visitor, entries } = at;
  await times(60, (index) => visitor.call("check_stock", { sku: `Vélo ${index}` }));
  const today = new Date().toISOString().slice(0, 10);
  const filter = { tool: "check_stock", status: "done", text: "vélo", since: today, until: today };
  const wanted = await entries({
    tool: "check_stock",
    status: "done",
    text: "Vélo",
    order: "newest",
  });
  const seqs = wanted.map(({ seq }) => seq);
  const list = async (more) =>
    entriesListed(await person.read(`/journal?${new URLSearchParams({ ...filter, ...more })}`));

  assert.equal(seqs.length, 60);
  assert.deepEqual(await list(), seqs.slice(0, 50));
  assert.deepEqual(await list({ before: seqs[49] }), seqs.slice(50));
  assert.deepEqual(await list({ after: seqs[50] }), seqs.slice(0, 50));
  assert.deepEqual(await list({ until: "2001-01-01" }), []);

  const download = await person.post("/journal/export", { ...filter, format: "csv" });
  const lines = Buffer.from(await download.arrayBuffer())
    .toString()
    .trimEnd()
    .split("\r\n");
  assert.match(lines[0], /^\uFEFFseq,/);
  assert.deepEqual(
    lines.slice(1).map((line) => Number.parseInt(line, 10)),
    seqs.toReversed(),
  );
  assert.equal((await entries()).at(-1).reason, "Exported the journal, masked.");
});

testAtConsole("an address that makes no sense is refused, not a failure", async (at) => {
  const { person, errors } = at;
  for (const [path, status] of [
    ["/journal?status=constructor", 400],
    ["/journal?since=2030-02-30", 400],
    ["/journal?before=-1", 400],
    [`/journal?user=${"x".repeat(300)}`, 400],
    ["/journal?text=%00%ff&notice=toString&until=9999-12-31&since=0001-01-01", 200],
    ["/inbox?kind=__proto__&from=999999999999999", 200],
    ["/journal/entry?seq=999999999999999", 404],
    ["/journal/entry", 404],
    ["/journal/erase", 400],
    ["/nowhere", 404],
  ]) {
    assert.equal((await person.request(path)).status, status, path);
  }
  assert.deepEqual(
    errors.filter(({ during }) => during === "console"),
    [],
  );
});

testAtConsole("after an erasure the journal verifies, and after tampering not", async (at) => {
  const { person, database } = at;
  await person.read("/journal/erase?user=4821");
  assert.match(await dump(database), PERSONAL);
  await person.post("/journal/erase?user=4821");
  assert.doesNotMatch(await dump(database), PERSONAL);
  assert.match(await person.read("/journal/entry?seq=1"), /was erased/);
  assert.match(await person.read("/journal/verify"), /The chain is whole/);

  await query(database, "update callgate_journal set status = 'done' where seq = 3");
  assert.match(await person.read("/journal/verify"), /broken at entry 3/);
});

test("a day starts at midnight in the console's zone, even as the clocks change", () => {
  for (const [day, zone, daysLater, start] of [
    ["2030-03-31", "Europe/Paris", 0, "2030-03-30T23:00Z"],
    ["2030-03-31", "Europe/Paris", 1, "2030-03-31T22:00Z"],
    ["2030-04-07", "Australia/Sydney", 0, "2030-04-06T13:00Z"],
    ["2030-01-31", "America/St_Johns", 1, "2030-02-01T03:30Z"],
    ["2030-01-31", "UTC", 0, "2030-01-31T00:00Z"],
  ]) {
    assert.equal(startOfDay(day, zone, daysLater), Date.parse(start), `${day} ${zone}`);
  }
});

test("in French, a problem is in the widget's words, and the model's text is marked as English", async (t) => {
  const tool = declared("reserve", {
    inputSchema: { type: "object", properties: { units: { type: "integer", maximum: 5 } } },
    coerce: true,
    rules: [{ require: "args.units != 4", message: "Jamais quatre." }],
  });
  const { endpoint, visit, entries } = await startEndpoint(t, {
    manifest: { tools: [tool] },
    handlers: { reserve: () => "ok" },
  });
  const visitor = await visit();
  await visitor.call("reserve", { units: "9" });
  await visitor.call("reserve", { units: 4 });
  const person = clerk(createConsole({ endpoint, password: PASSWORD }));
  await person.signIn();

  const list = await inFrench(person, "/journal");
  assert.match(textOf(list), /\/units La valeur ne doit pas dépasser 5\./);
  assert.match(list, /<div><bdi class="foreign">Jamais quatre\./);
  assert.doesNotMatch(list, /Expected/);

  const [{ seq }] = await entries({ status: "denied" });
  const entry = await inFrench(person, `/journal/entry?seq=${seq}`);
  assert.match(entry, /pour le modèle, en anglais\s: <span lang="en"><bdi[^>]*>Expected at most 5/);
  assert.match(entry, /converti dans le type déclaré/);
  assert.match(textOf(await person.read("/journal")), /Expected at most 5 at \/units, got 9\./);
});

test("an approval is headed by its tool's title, in the reader's language", async (t) => {
  const title = { en: "Test ride", fr: "Essai <b>" };
  const { endpoint, visit } = await startEndpoint(t, {
    manifest: { tools: [declared("lend", { title, confirm: "staff" })] },
    handlers: { lend: () => "ok" },
  });
  await (await visit()).call("lend", {});
  const person = clerk(createConsole({ endpoint, password: PASSWORD }));
  await person.signIn();

  assert.match(textOf(await person.read("/approvals")), /Test ride lend/);
  const french = await person.request("/approvals", { headers: { "accept-language": "fr" } });
  assert.match(await french.text(), /<h2>Essai &#60;b&#62; <code/);
});

test("in French, a problem whose path is masked is listed without one", async (t) => {
  const { staffConsole, fill } = await startWorkshop(t);
  await fill();
  const person = clerk(staffConsole);
  await person.signIn();
  const list = await person.request("/journal", { headers: { "accept-language": "fr" } });
  assert.match(await list.text(), /<div>Cette action n’est pas disponible\./);
});
