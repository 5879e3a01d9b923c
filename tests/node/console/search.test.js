import assert from "node:assert/strict";
import { createConsole } from "callgate/console";
import { entriesListed, inFrench, testAtConsole, textOf } from "../../support/console.js";
import { query } from "../../support/databases.js";
import { DAY, HOUR, read, testOnBoth } from "../../support/server.js";
import { clerk, PASSWORD } from "../../support/workshop.js";

const search = (person, fields) => person.read(`/journal?${new URLSearchParams(fields)}`);

/** Adds entries by SQL. `columns` are expressions of their number, `n`. The chain is not real. */
function addEntries(database, count, columns) {
  const all = { seq: "n", event: "'call'", source: "'server'", hash: "''", ...columns };
  return query(
    database,
    `with recursive numbers(n) as (
      select cast(1 as bigint) union all select n + 1 from numbers where n < ${count})
    insert into callgate_journal (${Object.keys(all)}) select ${Object.values(all)} from numbers`,
  );
}

async function signedIn(endpoint) {
  const person = clerk(createConsole({ endpoint, password: PASSWORD }));
  await person.signIn();
  return person;
}

testAtConsole("what a page shows can be searched for", async ({ person, visit, entries }) => {
  await (await visit()).call("check_stock", { sku: "Иван" });
  const { session, callId } = (await entries()).at(-1);
  const [label] = /Visitor \S{6}/.exec(textOf(await person.read("/journal")));
  const seqs = async (filter) =>
    (await entries({ ...filter, order: "newest" })).map(({ seq }) => seq);

  for (const [fields, filter] of [
    [{ text: label }, { session }],
    [{ text: label.slice(-6) }, { session }],
    [{ session: label.replace("Visitor", "visiteur") }, { session }],
    [{ text: callId }, { callId }],
    [{ text: "иВАН" }, { callId }],
    [{ text: "User 4821" }, { user: "4821" }],
    [{ user: "User 4821" }, { user: "4821" }],
    [{ text: "Send your contact details?" }, { tool: "contact" }],
    [{ text: "vos coordonnées" }, { tool: "contact" }],
  ]) {
    const wanted = await seqs(filter);
    assert.ok(wanted.length > 0);
    assert.deepEqual(entriesListed(await search(person, fields)), wanted, JSON.stringify(fields));
  }

  for (const text of ["quill@shop.test", "+33 6 12 34 56 78"]) {
    assert.match(
      textOf(await search(person, { text })),
      /Hidden values are not searched.*No entry/,
    );
  }
  await person.post("/personal", { show: "yes" });
  for (const text of ["+33 (0)6 12 34 56 78", "06.12.34.56.78", "0033612345678"]) {
    assert.deepEqual(
      entriesListed(await search(person, { text })),
      await seqs({ tool: "book_repair" }),
    );
  }
  assert.deepEqual(entriesListed(await search(person, { text: "07 12 34 56 78" })), []);
});

testAtConsole("an export has as many entries as its button says", async ({ person }) => {
  for (const fields of [{}, { tool: "check_stock" }, { text: "Send your contact" }]) {
    const [, count] = /Export (\d+) entries as JSON/.exec(textOf(await search(person, fields)));
    const download = await person.post("/journal/export", { ...fields, format: "jsonl" });
    assert.equal((await download.text()).trimEnd().split("\n").length, Number(count));
  }
});

testAtConsole("a user id that is an email address is masked", async ({ person, fill }) => {
  await fill("", { user: { id: "gwen@example.com" } });
  const download = await person.post("/journal/export", { format: "csv" });
  const pages = await Promise.all(["/journal", "/approvals", "/webhooks"].map(person.read));
  const entry = await person.read(`/journal/entry?seq=${entriesListed(pages[0])[2]}`);
  assert.doesNotMatch([await download.text(), ...pages, entry].join(), /gwen(@|%40|&)/);
  await person.post("/personal", { show: "yes" });
  assert.match(textOf(await person.read("/approvals")), /User gwen@example\.com/);
});

testOnBoth(
  "staff read why a tool was closed to a visitor, and the model does not",
  async (start) => {
    const shop = await start({ tools: [read({ audiences: ["staff"] })] });
    const visitor = await shop.visit();
    assert.doesNotMatch(JSON.stringify(await visitor.call("look_up")), /audience/);
    const problems = (await visitor.call("invented")).problems;
    await visitor.request("POST", "/reports", {
      key: "k",
      name: "look_up",
      status: "denied",
      problems,
    });

    const reason = 'The tool is not offered to the audience "public".';
    const reasons = (await shop.entries()).map((entry) => entry.reason);
    assert.deepEqual(reasons, [reason, undefined, reason]);
    const person = await signedIn(shop.endpoint);
    assert.match(
      await person.read("/journal"),
      /The tool exists, but not for the audience “public”/,
    );
    assert.match(await inFrench(person, "/journal/entry?seq=1"), /L’outil existe/);
  },
);

testOnBoth(
  "filters and the chart are exact across stretches, under unruly clocks",
  async (start) => {
    const { endpoint, database } = await start({ tools: [read()] });
    const first = Date.now() - 9000 * 60_000;
    await addEntries(database, 9000, {
      // Two instances disagree by some minutes, and for a while one is a year ahead.
      at: `${first} + n * 60000 - n % 2 * 300000 + case when n between 100 and 110 then ${365 * DAY} else 0 end`,
      tool: "case when n % 7 = 0 then 'look_up' when n % 3 = 0 then 'other' end",
      name: "case when n % 3 > 0 and n % 7 > 0 and n % 11 = 0 then 'look_up' end",
      status: "case when n % 5 = 0 then 'denied' else 'running' end",
    });
    const [since, until] = [first + 2000.5 * 60_000, first + 7000.5 * 60_000];
    const countOf = async (condition) =>
      Number(
        (await query(database, `select count(*) as n from callgate_journal where ${condition}`))[0]
          .n,
      );

    for (const [filter, condition] of [
      [{ tool: "look_up", status: "denied" }, "'look_up' in (tool, name) and status = 'denied'"],
      [{ since, until }, `at >= ${since} and at < ${until}`],
      [{ since, until: Date.now() + 400 * DAY }, `at >= ${since} and seq > 110`],
    ]) {
      const rows = await query(
        database,
        `select seq from callgate_journal where ${condition} order by seq`,
      );
      const found = [];
      for await (const line of endpoint.journal.export(filter)) {
        found.push(JSON.parse(line).seq);
      }
      assert.deepEqual(
        found,
        rows.map(({ seq }) => Number(seq)),
        condition,
      );
      const newest = await endpoint.journal.search({ ...filter, limit: 1000 });
      assert.deepEqual(
        newest.map(({ seq }) => seq),
        found.toReversed().slice(0, 1000),
        condition,
      );
    }

    const person = await signedIn(endpoint);
    for (const pruned of [0, 2500]) {
      await query(database, `delete from callgate_journal where seq <= ${pruned}`);
      const ran = await countOf("tool = 'other' and status = 'running'");
      const refused = await countOf("tool = 'other' and status = 'denied'");
      const chart = textOf(await person.read("/?days=30")).replaceAll(",", "");
      assert.match(chart, new RegExp(` other ${ran} ${refused} `));
    }
  },
);

testOnBoth("a search that stops short says so, and can go on", async (start) => {
  const { endpoint, database } = await start({ tools: [read()] });
  const payload = `case when n = 1 then '{"error":"Иван"}' end`;
  await addEntries(database, 51_000, { at: Date.now() - HOUR, payload });
  const person = await signedIn(endpoint);

  const page = await search(person, { text: "иван" });
  assert.deepEqual(entriesListed(page), []);
  const [, link] = /stopped after 50,000 entries. <a href="\/console(.*?)"/.exec(page);
  assert.deepEqual(entriesListed(await person.read(link.replace("&#38;", "&"))), [1]);
});
