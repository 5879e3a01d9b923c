import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { TLSSocket } from "node:tls";
import Sqlite from "libsql";
import { betweenTransactions, query } from "../../support/databases.js";
import { eventually, latch, newDatabase, startEndpoint } from "../../support/endpoint.js";
import { startPostgres } from "../../support/postgres.js";
import { order, read, statuses, testOnBoth, times, tool } from "../../support/server.js";

testOnBoth("instances that start at once migrate once", async (start, _t, engine) => {
  const database = await newDatabase(engine);
  await times(4, () => start({ tools: [read()], database }));
  assert.deepEqual(await query(database, "select * from callgate_migrations"), [
    { version: 1 },
    { version: 2 },
    { version: 3 },
  ]);
});

testOnBoth("a database from a newer version is refused", async (start) => {
  const { database } = await start({ tools: [read()] });
  await query(database, "insert into callgate_migrations values (99)");
  await assert.rejects(start({ tools: [read()], database }), /version 99.*Upgrade callgate/);
});

test("a SQLite file that cannot be opened is refused with the cause", async (t) => {
  const folder = dirname(await newDatabase());
  const start = (database) => startEndpoint(t, { tools: [read()], database });
  await assert.rejects(start(join(folder, "data/callgate.db")), /There is no folder at .*data\.$/);
  await assert.rejects(start(folder), /Expected a file/);
});

test("a new SQLite file and its log are for their owner alone", async (t) => {
  const { database } = await startEndpoint(t, { tools: [read()] });
  const modes = [database, `${database}-wal`].map((file) => statSync(file).mode & 0o777);
  assert.deepEqual(modes, [0o600, 0o600]);
});

test("a PostgreSQL certificate that nobody vouches for is refused, with the remedy", async (t) => {
  const command = "req -x509 -newkey ed25519 -nodes -subj /CN=db -keyout - -out -";
  const pem = execFileSync("openssl", command.split(" "), { stdio: "pipe" });
  const server = createServer((socket) =>
    // "S" agrees to the client's request for TLS.
    socket.once("data", () => {
      socket.write("S");
      new TLSSocket(socket, { isServer: true, key: pem, cert: pem }).on("error", () => {});
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());

  const database = `postgres://shop@127.0.0.1:${server.address().port}/shop?sslmode=require`;
  await assert.rejects(startEndpoint(t, { tools: [read()], database }), /self-signed.*sslrootcert/);
});

test("closing lets go of SQLite's files", async (t) => {
  const { endpoint, database, visit } = await startEndpoint(t, { tools: [read()] });
  await (await visit()).call("look_up");
  assert.ok(existsSync(`${database}-wal`));
  await endpoint.close();
  // SQLite deletes these as its last connection closes.
  assert.deepEqual([`${database}-wal`, `${database}-shm`].filter(existsSync), []);
});

testOnBoth("a request that fails leaves the others in its commit whole", async (start) => {
  const shop = await start({ tools: [read()] });
  const visitor = await shop.visit();
  await visitor.call("look_up", {}, "used");

  const answers = await times(10, (index) =>
    visitor.call("look_up", { index }, index % 2 ? "used" : `k${index}`).catch((error) => error),
  );
  assert.deepEqual(statuses(answers), Array(5).fill(["done", 422]).flat());
  assert.equal((await shop.endpoint.journal.verify()).entries, 12);
});

testOnBoth("if the intent cannot be journaled, nothing runs or is counted", async (start) => {
  const ordering = order({ confirm: "none", limit: { perSession: 1 } });
  const shop = await start({ tools: [ordering] });
  const visitor = await shop.visit();

  await query(shop.database, "alter table callgate_journal rename to elsewhere");
  await assert.rejects(visitor.call("order", { count: 1 }, "k"), { status: 503 });
  assert.equal(ordering.runs.length, 0);
  await query(shop.database, "alter table elsewhere rename to callgate_journal");
  assert.equal((await visitor.call("order", { count: 1 }, "k")).status, "done");
});

/** For each engine, a database of the test's own that it can take away and bring back. */
const OUTAGES = {
  async sqlite(t) {
    const database = await newDatabase();
    const other = new Sqlite(database);
    t.after(() => other.close());
    return {
      database,
      stop: () => betweenTransactions().then(() => other.exec("begin immediate")),
      start: () => other.exec("rollback"),
    };
  },
  async postgres() {
    const cluster = await startPostgres();
    return { ...cluster, database: await cluster.newDatabase() };
  },
};

for (const [engine, prepare] of Object.entries(OUTAGES)) {
  test(`an outage gives 503s, then recovery with every outcome (${engine})`, async (t) => {
    const { database, stop, start } = await prepare(t);
    const release = latch();
    const slow = tool("slow", {
      confirm: "none",
      timeoutMs: 120_000,
      execute: () => release.promise,
    });
    const ordering = order({ confirm: "none" });
    const shop = await startEndpoint(t, { tools: [slow, ordering], database });
    const visitor = await shop.visit();
    const underWay = visitor.call("slow", {}, "slow");
    await eventually(() => slow.runs.length > 0);

    await stop();
    release.resolve("saved");
    const call = { key: "k", name: "order", arguments: '{"count":1}' };
    const [refused] = await Promise.all([
      visitor.request("POST", "/calls", call),
      assert.rejects(underWay, { status: 503 }),
      assert.rejects(shop.visit(), { status: 503 }),
    ]);
    assert.deepEqual([refused.status, refused.headers.get("retry-after")], [503, "1"]);
    assert.equal(ordering.runs.length, 0);

    await start();
    assert.equal((await visitor.call("order", { count: 1 }, "k")).status, "done");
    await eventually(async () => (await visitor.call("slow", {}, "slow").catch(String)).result);
    assert.deepEqual([slow.runs.length, ordering.runs.length], [1, 1]);
    assert.equal((await shop.endpoint.journal.verify()).entries, 4);
  });
}

test("a write waits for SQLite's lock while timers and reads go on", async (t) => {
  const { database, stop, start } = await OUTAGES.sqlite(t);
  const shop = await startEndpoint(t, { tools: [read()], database });
  const visitor = await shop.visit();

  // This thread frees the lock, so a wait that blocked it would end in 503. There are enough
  // rounds, of two commits each, for a checkpoint to fall due.
  for (let round = 0; round < 60; round++) {
    await stop();
    const call = visitor.call("look_up", { round });
    await sleep(10);
    assert.equal((await shop.entries()).length, 2 * round);
    start();
    assert.equal((await call).status, "done");
  }
  assert.deepEqual(shop.errors, []);
});
