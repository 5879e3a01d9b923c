// `npm run bench:console -- [--entries 100000,1000000] [--postgres] [--keep FOLDER] [--only PATTERN]`:
// the time of each console page, and the longest that a visitor's call takes meanwhile.
// `--keep` holds the SQLite files for the next run. Each run erases one of their ten regulars, so
// they last for ten.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { newDatabase, query } from "../support/databases.js";
import { PASSWORD, seed } from "./console-shop.js";
import { median, printTable, rounded } from "./measure.js";

const { values: options } = parseArgs({
  options: {
    entries: { type: "string", default: "100000,1000000" },
    postgres: { type: "boolean", default: false },
    keep: { type: "string" },
    only: { type: "string", default: "" },
  },
});

async function seeded(entries) {
  const isKept = options.keep && !options.postgres;
  const database = isKept
    ? join(options.keep, `console-${entries}.db`)
    : await newDatabase(options.postgres ? "postgres" : "sqlite");
  if (isKept) {
    mkdirSync(options.keep, { recursive: true });
  }
  if (!existsSync(database)) {
    await seed(database, entries);
  }
  // Seeding ends by dropping this table.
  const isPartial = await query(database, "select 1 from seeds limit 1").catch(() => false);
  assert.ok(!isPartial, `An earlier run was interrupted while it filled ${database}. Delete it.`);
  return database;
}

/** Pages are read five times, for a median. What reads or changes everything is done once. */
async function jobsOf(database) {
  const [{ session_id: session }] = await query(
    database,
    "select session_id from callgate_conversations where user_id is null limit 1",
  );
  const [{ user_id: user, arguments: text }] = await query(
    database,
    "select user_id, arguments from callgate_inbox where kind = 'contact' and user_id > '' limit 1",
  );
  const address = JSON.parse(text).email;
  const day = new Date(Date.now() - 20 * 86_400_000).toISOString().slice(0, 10);
  const pages = [
    ...["/?days=30", "/inbox?kind=contact", "/inbox?kind=unanswered"],
    ...["/inbox?kind=contact&show=handled", "/approvals", "/unknown", "/webhooks", "/journal"],
    ...["tool=check_stock", "tool=check_stock&status=failed", `since=${day}&until=${day}`]
      .concat("text=touring", "text=Иван", "text=06 12 34 56 78")
      .map((search) => `/journal?${search}`),
    ...["/journal/entry?seq=50000", "/conversations", "/conversations?text=Иван"],
  ];
  const person = Buffer.from(`user:${user}`).toString("base64url");
  return {
    "nothing, for a second": { runs: 1 },
    "first count for the chart": { path: "/", runs: 1 },
    ...Object.fromEntries(pages.map((path) => [path, { path, runs: 5 }])),
    "a conversation": { path: `/conversation?session=${session}`, runs: 5 },
    "search everything for Иван": { path: "/journal?text=Иван&whole=yes", runs: 1 },
    "export everything": { path: "/journal/export", form: { format: "csv" }, runs: 1 },
    "find an email address": { path: "/erasure", form: { address }, runs: 1 },
    "erase it, and 1% of the rows": { path: "/journal/erase", form: { address, person }, runs: 1 },
  };
}

async function measure(database) {
  const jobs = await jobsOf(database);
  const shop = fork(join(import.meta.dirname, "console-shop.js"), [database]);
  const [port] = await once(shop, "message");
  const origin = `http://127.0.0.1:${port}`;

  let cookie = "";
  async function load({ path, form }) {
    const sending = form && { method: "POST", body: new URLSearchParams(form) };
    const init = { ...sending, headers: { origin, cookie }, redirect: "manual" };
    const response = await fetch(`${origin}/console${path}`, init);
    assert.ok(response.status < 400, `${path} answered ${response.status}.`);
    await response.body?.pipeTo(new WritableStream());
    cookie ||= response.headers.get("set-cookie").split(";")[0];
  }

  const post = async (path, headers, body) => {
    const init = { method: "POST", headers: { "content-type": "application/json", ...headers } };
    return (await fetch(origin + path, { ...init, body: JSON.stringify(body) })).json();
  };
  const { token } = await post("/sessions", {}, {});
  async function timeCall() {
    const key = randomUUID();
    const call = { key, name: "add_to_cart", arguments: JSON.stringify({ note: key }) };
    const started = performance.now();
    const { status } = await post("/calls", { authorization: `Bearer ${token}` }, call);
    assert.equal(status, "done");
    return performance.now() - started;
  }

  /** A visitor calls again 10 ms after each answer, until the job is over. */
  async function beside(job) {
    const started = performance.now();
    let [milliseconds, longest] = [undefined, 0];
    const work = (job.path ? load(job) : sleep(1000)).finally(() => {
      milliseconds = performance.now() - started;
    });
    while (milliseconds === undefined) {
      await Promise.race([work, sleep(10)]);
      longest = Math.max(longest, await timeCall());
    }
    await work;
    return { milliseconds, longest };
  }

  await load({ path: "/sign-in", form: { name: "Benchmark", password: PASSWORD } });
  for (let warming = 0; warming < 100; warming++) {
    await timeCall();
  }
  const results = {};
  for (const [label, job] of Object.entries(jobs).filter(([name]) => name.match(options.only))) {
    const runs = [];
    while (runs.length < job.runs) {
      runs.push(await beside(job));
    }
    results[label] = {
      time: rounded(median(runs.map((run) => run.milliseconds))),
      wait: rounded(Math.max(...runs.map((run) => run.longest))),
    };
  }
  shop.disconnect();
  await once(shop, "exit");
  return results;
}

const rows = {};
for (const entries of options.entries.split(",").map(Number)) {
  for (const [label, { time, wait }] of Object.entries(await measure(await seeded(entries)))) {
    rows[label] = { ...rows[label], [`${entries}: ms`]: time, [`${entries}: longest call`]: wait };
  }
}
console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}`);
printTable(`The console on ${options.postgres ? "PostgreSQL" : "SQLite"}, by entries`, rows);
