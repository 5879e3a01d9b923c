// `npm run bench:server -- [--calls 10000] [--growth 10] [--database postgres://...]`: journaled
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
import { printTable, rounded } from "./measure.js";

const CLIENTS = 32;

const { values: options } = parseArgs({
  options: {
    calls: { type: "string", default: "10000" },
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
        assert.equal((await post(port, "/calls", headers, call)).status, "done");
        latencies.push(performance.now() - started);
      }
    }
    await Promise.all(clients.map(client));
    return latencies.sort((left, right) => left - right);
  }

  async function usage() {
    child.send("usage");
    return (await once(child, "message"))[0];
  }

  async function measure() {
    const [earlier, before, started] = [sent, await usage(), performance.now()];
    const latencies = await send(calls);
    const [seconds, after] = [(performance.now() - started) / 1000, await usage()];
    return {
      "earlier calls": earlier,
      "calls/s": rounded(calls / seconds),
      "p50 ms": rounded(latencies[calls >> 1]),
      "p99 ms": rounded(latencies[Math.floor(calls * 0.99)]),
      "CPU µs/call": rounded((after.cpuMicroseconds - before.cpuMicroseconds) / calls),
      "resident MB": rounded(after.residentBytes / 2 ** 20),
    };
  }

  async function stop() {
    child.disconnect();
    await once(child, "exit");
  }

  // Warms the compiler, and gives the tables their first rows.
  await send(calls);
  return { send, measure, stop, sent: () => sent };
}

const folder = mkdtempSync(join(tmpdir(), "callgate-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const rows = {};

for (const [kind, label] of Object.entries({ bare: "bare route", logged: "one insert a call" })) {
  const peer = await start(kind, join(folder, `${kind}.db`));
  rows[label] = await peer.measure();
  await peer.stop();
}

const database = options.database ?? join(folder, "callgate.db");
const server = await start("callgate", database);
rows.callgate = await server.measure();
if (growth > 1) {
  // Compared at the middle of each measurement.
  await server.send(Math.ceil((1.5 * growth - 2.5) * calls));
  rows[`callgate, ${growth} times the rows`] = await server.measure();
}
await server.stop();

const journal = await openJournal({ database });
const { entries } = await journal.verify();
await journal.close();
assert.equal(entries, 2 * server.sent(), "Every call has its intent and its outcome journaled.");

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}`);
printTable(`${CLIENTS} clients, ${calls} calls a row; ${entries} entries verified`, rows);
agent.destroy();
