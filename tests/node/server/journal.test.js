import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { openJournal, ToolError } from "callgate/server";
import { dump, query } from "../../support/databases.js";
import { eventually, latch, newDatabase, startEndpoint } from "../../support/endpoint.js";
import {
  DAY,
  objectOf,
  order,
  read,
  statuses,
  stopClock,
  testOnBoth,
  times,
  tool,
} from "../../support/server.js";

async function linesOf(exported) {
  const lines = [];
  for await (const line of exported) {
    lines.push(line);
  }
  return lines;
}

/** A tool whose personal argument comes back in its result, or in an error. */
function signUp(policy) {
  const endings = {
    result: (email) => ({ sentTo: email.toUpperCase() }),
    refusal: (email) => Promise.reject(new ToolError(`${email} is known.`)),
    crash: (email) => Promise.reject(new Error(`GET /?to=${encodeURIComponent(email)}`)),
  };
  return tool("sign_up", {
    confirm: "none",
    inputSchema: objectOf({ email: { type: "string", format: "email" }, ending: {} }),
    personal: ["/email"],
    execute: ({ email, ending }) => endings[ending](email),
    ...policy,
  });
}

async function leaveTraces(visitor, name) {
  const email = `${name}@example.com`;
  for (const ending of ["result", "refusal", "crash"]) {
    await visitor.call("sign_up", { email, ending });
  }
  await visitor.call("sign_up", { email: `${name} at example.com`, ending: "result" });
  await visitor.call("sign_up", { email: `${name}${"x".repeat(5000)}`, ending: "result" });
  await visitor.call("sign_up", { email: { address: email }, ending: "result" });
  await visitor.call("sign_up", `{"email":"${email}`);
  await visitor.call("sign_up", JSON.stringify(JSON.stringify({ email })));
}

testOnBoth(
  "search is by tool, session, user, status, time and text, in pages",
  async (start, t) => {
    const tick = stopClock(t);
    const { visit, endpoint } = await start({ tools: [read(), order()] });
    await (await visit({ user: { id: "ann" } })).call("look_up", { note: "100% Wool" });
    tick(1000);
    const noon = new Date();
    const anonymous = await visit();
    await anonymous.call("order", { count: 1 });
    await anonymous.call("invented");
    const found = async (search) => (await endpoint.journal.search(search)).map(({ seq }) => seq);

    const [{ session }] = await endpoint.journal.search({ limit: 1 });
    const cases = [
      [{}, [4, 3, 2, 1]],
      [{ tool: "look_up" }, [2, 1]],
      [{ tool: "invented" }, [4]],
      [{ session }, [4, 3]],
      [{ user: "ann", status: "done" }, [2]],
      [{ since: noon }, [4, 3]],
      [{ until: noon.toISOString() }, [2, 1]],
      [{ text: "0% wool" }, [2, 1]],
      [{ text: "1%l" }, []],
      [{ user: "' or 1=1 --" }, []],
      [{ limit: 2, cursor: 4 }, [3, 2]],
      [{ order: "oldest", cursor: 2 }, [3, 4]],
    ];
    for (const [search, expected] of cases) {
      assert.deepEqual(await found(search), expected, JSON.stringify(search));
    }
    for (const wrong of [{ tol: "x" }, { status: "ok" }, { since: "1/2/2030" }, { limit: 1e6 }]) {
      await assert.rejects(found(wrong), new RegExp(Object.keys(wrong)[0]));
    }
  },
);

testOnBoth("personal values are masked everywhere unless asked for", async (start, t) => {
  const shop = await start({ tools: [signUp()] });
  await leaveTraces(await shop.visit(), "josephine");
  const journal = await openJournal({ database: shop.database });
  t.after(() => journal.close());

  const views = (options) =>
    Promise.all([
      journal.search(options).then(JSON.stringify),
      ...["jsonl", "csv"].map((format) => linesOf(journal.export({ format, ...options }))),
    ]);
  for (const view of await views({})) {
    assert.doesNotMatch(String(view), /josephine/i);
    assert.match(String(view), /is known/);
  }
  for (const view of await views({ personal: true })) {
    assert.match(String(view), /JOSEPHINE@/);
  }
});

testOnBoth("an export holds every entry, past the size of a page", async (start) => {
  const limit = { perSession: 999, perMinute: 999, perDay: 999 };
  const shop = await start({ tools: [read({ limit, execute: () => 2n ** 64n })] });
  const visitor = await shop.visit();
  await times(120, () => visitor.call("look_up"));

  const lines = await linesOf(shop.endpoint.journal.export());
  assert.deepEqual(
    lines.map((line) => JSON.parse(line).seq),
    Array.from({ length: 240 }, (_, index) => index + 1),
  );
  assert.match(lines.at(-1), /"result":18446744073709551616,.*\n$/);
});

test("no cell of a CSV export is a formula", async (t) => {
  const shop = await startEndpoint(t, { tools: [read()] });
  const visitor = await shop.visit();
  const cells = {
    "=1+1": "'=1+1",
    " @SUM(A1)": "' @SUM(A1)",
    "-2": "'-2",
    "\t+2": "'\t'+2",
    'a,"b"\nc': '"a,""b""\nc"',
    "a;=1": `"a;'=1"`,
  };
  for (const text of Object.keys(cells)) {
    await visitor.call("look_up", text);
  }
  const [header, ...rows] = await linesOf(shop.endpoint.journal.export({ format: "csv" }));
  assert.match(header, /^seq,at,.*,status,arguments,.*hash\r\n$/);
  for (const [index, cell] of Object.values(cells).entries()) {
    assert.ok(rows[index].includes(`,denied,${cell},`), rows[index]);
  }
});

const BLANK = "session_id = null, user_id = null, name = null, payload = null, salt = null";

testOnBoth("verification finds a change to any column, and a removal", async (start, t) => {
  const shop = await start({ tools: [read()] });
  const visitor = await shop.visit({ user: { id: "ann" } });
  await visitor.call("look_up");
  await visitor.call("look_up");
  await shop.endpoint.close();
  const journal = await openJournal({ database: shop.database });
  t.after(() => journal.close());
  const run = (text) => query(shop.database, text);

  await run("create table original as select * from callgate_journal");
  const [row] = await run("select * from original where seq = 2");
  const changes = Object.entries(row).map(([column, value]) =>
    typeof value === "number" || /^\d+$/.test(value) ? `${column} = 99` : `${column} = 'x'`,
  );
  const tamperings = [
    ...[...changes, BLANK].map((change) => `update callgate_journal set ${change} where seq = 2`),
    "delete from callgate_journal where seq = 2",
  ];
  for (const tampering of tamperings) {
    assert.equal((await journal.verify()).valid, true);
    await run(tampering);
    const { valid, seq } = await journal.verify();
    assert.deepEqual([valid, seq], [false, 2], tampering);
    await run("delete from callgate_journal; insert into callgate_journal select * from original");
  }
  await run("delete from callgate_journal where seq <= 2");
  assert.equal((await journal.verify()).message, "Entry 1 is missing.");
});

testOnBoth("a checkpoint shows a removed or rewritten tail", async (start) => {
  const { visit, endpoint, database } = await start({ tools: [read()] });
  const visitor = await visit();
  await visitor.call("look_up");
  const { checkpoint } = await endpoint.journal.verify();
  const holds = async () => (await endpoint.journal.verify({ checkpoint })).valid;
  await visitor.call("look_up");
  assert.equal(await holds(), true);

  await query(database, "delete from callgate_journal where seq >= 2");
  assert.equal((await endpoint.journal.verify()).valid, true);
  assert.equal(await holds(), false);
  await visitor.call("look_up");
  assert.equal(await holds(), false);
});

testOnBoth("erasure removes one person from every table, and it still verifies", async (start) => {
  const builtins = ["contact", "unanswered", "remember"].map((builtin) => ({ builtin }));
  const shop = await start({ manifest: { tools: builtins }, tools: [signUp(), tool("note")] });
  const { journal } = shop.endpoint;
  const people = {
    josephine: await shop.visit({ user: { id: "josephine-1", name: "Josephine" } }),
    balthazar: await shop.visit(),
    gwendolyn: await shop.visit({ user: { id: "gwendolyn-1" } }),
  };
  for (const [name, visitor] of Object.entries(people)) {
    await leaveTraces(visitor, name);
    await visitor.call("note", { name }, name);
    await visitor.call(`call_${name}`);
    await visitor.run("contact", { name, email: `${name}@example.com` });
    await visitor.run("unanswered", { question: `Where is ${name}?` });
    await visitor.run("remember", { fact: `Is called ${name}.` });
    await visitor.request("POST", "/reports", { key: "r", name, status: "failed", error: name });
  }
  const { checkpoint } = await journal.verify();

  const [{ session }] = await journal.search({ text: "balthazar@example.com", personal: true });
  const own = await shop.entries({ user: "josephine-1" });
  assert.equal((await journal.erase({ user: "josephine-1", by: "Desk" })).entries, own.length);
  await journal.erase({ session });

  const files = [shop.database, `${shop.database}-wal`].filter(existsSync);
  const stored = [await dump(shop.database), ...files.map((file) => readFileSync(file, "latin1"))];
  assert.doesNotMatch(stored.join(), /josephine|balthazar/i);
  assert.match(stored[0], /Is called gwendolyn/);
  assert.equal((await journal.verify({ checkpoint })).valid, true);

  const [first] = await shop.entries();
  assert.deepEqual([first.erased, first.tool, first.arguments], [true, "sign_up", undefined]);
  assert.equal((await shop.entries({ event: "erasure" }))[0].by, "Desk");
  await assert.rejects(people.josephine.get("josephine"), { status: 401 });
  await assert.rejects(journal.erase({}), /either/);
});

testOnBoth("a call that ends after its person's erasure brings nothing back", async (start) => {
  const release = latch();
  const shop = await start({
    tools: [read({ execute: (args) => release.promise.then(() => args) })],
  });
  const visitor = await shop.visit({ user: { id: "josephine" } });
  const outcome = visitor.call("look_up", { name: "Josephine" });
  await eventually(async () => (await shop.entries()).length > 0);

  await shop.endpoint.journal.erase({ user: "josephine" });
  release.resolve();
  assert.equal((await outcome).status, "done");
  assert.doesNotMatch(await dump(shop.database), /josephine/i);
  assert.deepEqual(statuses(await shop.entries({ event: "call" })), ["running", "done"]);
  assert.equal((await shop.endpoint.journal.verify()).valid, true);
});

testOnBoth("retention is on by default, and what remains verifies", async (start, t) => {
  const tick = stopClock(t);
  const options = { manifest: { tools: [{ builtin: "remember" }] }, tools: [read()] };
  const before = await start(options);
  await (await before.visit({ user: { id: "ancient" } })).run("remember", { fact: "ancient" });
  const { checkpoint } = await before.endpoint.journal.verify();
  tick(80 * DAY);
  await (await before.visit()).call("look_up", { age: "recent" });
  await before.endpoint.close();

  tick(11 * DAY);
  const { endpoint, database, entries } = await start({ ...options, database: before.database });
  await eventually(async () => !(await dump(database)).includes("ancient"));
  assert.equal((await entries({ text: "recent" })).length, 2);
  assert.equal((await endpoint.journal.verify({ checkpoint })).entries, 3);

  tick(2 * DAY);
  assert.equal((await endpoint.journal.prune({ retentionDays: 1 })).entries, 3);
  assert.equal((await endpoint.journal.verify()).entries, 1);
  assert.match((await endpoint.journal.verify({ checkpoint })).message, /retention has removed/);
});

testOnBoth(
  "openJournal refuses a database that no endpoint has used",
  async (_start, _t, engine) => {
    const database = await newDatabase(engine);
    await assert.rejects(openJournal({ database }), /no database at|No callgate endpoint/);
    assert.equal(existsSync(database), false);
  },
);
