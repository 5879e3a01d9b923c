// `npm run bench:races -- [--writes 10000] [--engine postgres] [--no-holds]`: the race of
// tests/support/races.js between two server processes, one of which is killed every few seconds.
import { fork } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { ToolError } from "callgate";
import { createEndpoint } from "callgate/server";
import { newDatabase, visit } from "../support/endpoint.js";
import {
  handlersOf,
  misreported,
  RACE_LIMITS,
  race,
  raceManifest,
  Shop,
} from "../support/races.js";
import { seeded } from "../support/random.js";

const CALLERS = 24;
const KILL_MS = 10_000;

const { values: options } = parseArgs({
  options: {
    writes: { type: "string", default: "10000" },
    engine: { type: "string", default: "sqlite" },
    "no-holds": { type: "boolean", default: false },
  },
});
const hold = !options["no-holds"];
const database = await newDatabase(options.engine);
const shop = new Shop();

const shopServer = createServer(async (request, response) => {
  try {
    response.end(JSON.stringify(await shop.handle(...(await json(request)))));
  } catch (error) {
    response.writeHead(error instanceof ToolError ? 409 : 500).end();
  }
});
await once(shopServer.listen(0, "127.0.0.1"), "listening");

// Staff have an instance of their own, which is never killed.
const { staff, journal, maintain } = await createEndpoint({
  database,
  manifest: raceManifest({ hold }),
  handlers: handlersOf((...call) => shop.handle(...call)),
  limits: RACE_LIMITS,
  onError() {},
});

async function launch() {
  const given = [database, `http://127.0.0.1:${shopServer.address().port}`, hold];
  const child = fork(join(import.meta.dirname, "races-process.js"), given);
  const [port] = await once(child, "message");
  return { child, port };
}

const servers = [await launch(), await launch()];
const figures = { kills: 0, "broken requests": 0 };
let sent = 0;

function send(path, init) {
  const alive = servers.filter(({ child }) => !child.killed);
  return fetch(`http://127.0.0.1:${alive[sent++ % alive.length].port}${path}`, init);
}

let isOver = false;
async function keepKilling() {
  const random = seeded(1);
  while (await sleep(random.below(KILL_MS), !isOver)) {
    const index = figures.kills++ % servers.length;
    servers[index].child.kill("SIGKILL");
    servers[index] = await launch();
  }
}

const visitors = await Promise.all(
  Array.from({ length: CALLERS }, (_, id) => visit(send, { user: { id: `u${id}` } })),
);
const started = performance.now();
const killing = keepKilling();
const run = { shop, visitors, staff, seed: 1, writes: Number(options.writes) };
const calls = await race({ ...run, tolerate: () => figures["broken requests"]++ });
isOver = true;
await killing;

// What the last kill left running passes its deadline, and staff settle it.
await sleep(2000);
await maintain();
await race({ ...run, visitors: [] });

const wrong = await misreported(journal, shop);
console.table({
  calls,
  "writes started": shop.started,
  "writes that took effect": shop.effects.size,
  ...figures,
  "writes that broke the policy": shop.wrongs.length,
  "calls journaled wrongly": wrong.length,
  "journal verifies": (await journal.verify()).valid,
  seconds: Math.round((performance.now() - started) / 1000),
});
process.exit(shop.wrongs.length + wrong.length > 0 ? 1 : 0);
