// `npm run bench:server -- [--calls 5000] [--growth 10] [--database postgres://...]`: journaled
// writes a second over loopback, beside the same route bare and with one durable insert a call.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { Agent, request } from "node:http";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { openJournal } from "callgate/server";
import { median, printTable, rounded } from "./measure.js";

const CLIENTS = 32;
const ROUNDS = 10;

const { values: options } = parseArgs({
  options: {
    calls: { type: "string", default: "5000" },
    growth: { type: "string", default: "10" },
    database: { type: "string" },
  },
});
const [calls, growth] = [Number(options.calls), Number(options.growth)];
const agent = new Agent({ keepAlive: true });

function post(port, path, headers, body) {
  return new Promise((resolve, reject) => {
    const target = { agent, host: "127.0.0.1", port, path, method: "POST", headers };
    request(target, (response) => {
      let text = "";
      response.on("data", (chunk) => {
        text += chunk;
      });
      response.on("end", () => resolve(JSON.parse(text)));
    })
      .on("error", reject)
      .end(JSON.stringify(body));
  });
}

/** A server in a process of its own, and a signed-in user with a session for each client. */
async function start(kind, database) {
  const child = fork(join(import.meta.dirname, "server-process.js"), [kind, database]);
  const [port] = await once(child, "message");
  const clients = [];
  for (let user = 0; user < CLIENTS; user++) {
    const { token } = await post(port, "/sessions", { "x-user": user }, {});
    clients.push({ "x-user": user, authorization: `Bearer ${token}` });
  }
  let sent = 0;

  /** Each client sends a call as soon as its last is answered. Gives their milliseconds. */
  async function send(count) {
    const [latencies, end] = [[], sent + count];
    async function client(headers) {
      while (sent < end) {
        const text = JSON.stringify({ sku: `SKU-${sent++}`, quantity: 2 });
        const call = { key: randomUUID(), name: "add_to_cart", arguments: text };
        const started = performance.now();
        let outcome = await post(port, "/calls", headers, call);
        if (kind === "confirmed") {
          assert.equal(outcome.status, "needs_confirmation");
          outcome = await post(port, `/calls/${call.key}/confirm`, headers, {});
        }
        assert.equal(outcome.status, "done");
        latencies.push(performance.now() - started);
      }
    }
    await Promise.all(clients.map(client));
    return latencies;
  }

  async function usage() {
    child.send("usage");
    return (await once(child, "message"))[0];
  }

  async function measure(count) {
    const [before, started] = [await usage(), performance.now()];
    const latencies = await send(count);
    const [seconds, after] = [(performance.now() - started) / 1000, await usage()];
    const cpu = (after.cpuMicroseconds - before.cpuMicroseconds) / count;
    return { latencies, rate: count / seconds, cpu, residentBytes: after.residentBytes };
  }

  async function stop() {
    child.disconnect();
    await once(child, "exit");
  }

  // Warms the compiler, and gives the tables their first rows.
  await send(2 * calls);
  return { send, measure, stop, sent: () => sent };
}

const folder = mkdtempSync(join(tmpdir(), "callgate-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const database = options.database ?? join(folder, "callgate.db");
const servers = {
  "bare route": await start("bare", ""),
  "one insert a call": await start("logged", join(folder, "logged.db")),
  callgate: await start("callgate", database),
  "callgate, with a card (two requests)": await start("confirmed", join(folder, "cards.db")),
  "a look-up, with hold: false": await start("unheld", join(folder, "unheld.db")),
  "a look-up, on different records": await start("held", join(folder, "held.db")),
  "a look-up, on one record": await start("contended", join(folder, "contended.db")),
};

/** The servers take turns, so that a busy spell slows them alike. A figure is a median round's. */
async function compare(labels) {
  const rounds = Object.fromEntries(labels.map((label) => [label, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const label of labels) {
      rounds[label].push(await servers[label].measure(Math.ceil(calls / ROUNDS)));
    }
  }
  const cpuOf = (label) => median(rounds[label].map(({ cpu }) => cpu));
  const rowOf = (label) => {
    const latencies = rounds[label].flatMap((round) => round.latencies).sort((a, b) => a - b);
    return {
      "calls/s": rounded(median(rounds[label].map(({ rate }) => rate))),
      "p50 ms": rounded(latencies[latencies.length >> 1]),
      "p99 ms": rounded(latencies[Math.floor(latencies.length * 0.99)]),
      "CPU µs/call": rounded(cpuOf(label)),
      "CPU / one insert's": rounded(cpuOf(label) / cpuOf("one insert a call")),
      "resident MB": rounded(rounds[label].at(-1).residentBytes / 2 ** 20),
    };
  };
  return Object.fromEntries(labels.map((label) => [label, rowOf(label)]));
}

const rows = await compare(Object.keys(servers));
if (growth > 1) {
  // The first measurement was centred on 2.5 times `calls`.
  await servers.callgate.send(Math.ceil((2.5 * growth - 3.5) * calls));
  const later = await compare(["one insert a call", "callgate"]);
  rows[`callgate, ${growth} times the rows`] = later.callgate;
}
await Promise.all(Object.values(servers).map((server) => server.stop()));

const journal = await openJournal({ database });
const { entries } = await journal.verify();
await journal.close();
assert.equal(
  entries,
  2 * servers.callgate.sent(),
  "Every call has its intent and its outcome journaled.",
);

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}`);
printTable(`${CLIENTS} clients, ${calls} calls a row; ${entries} entries verified`, rows);
agent.destroy();
