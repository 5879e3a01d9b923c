// A server for the tests that need real processes. Each write appends a line to the effects file.
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { createEndpoint, toNodeListener } from "callgate/server";
import { seeded } from "../../support/random.js";

const { database, effects, hookOrigin, secret } = JSON.parse(process.argv[2]);
const random = seeded(1);
const limit = { perSession: 1e6, perMinute: 1e6, perDay: 1e6 };
const policy = { description: "A write.", inputSchema: { type: "object" }, limit };

async function write({ id }) {
  await sleep(random.below(5));
  appendFileSync(effects, `${id}\n`);
  await sleep(random.below(5));
  return id;
}

const webhook = { url: `${hookOrigin}/hook`, secret: "HOOK_SECRET" };
const endpoint = await createEndpoint({
  database,
  manifest: {
    egress: { privateOrigins: [hookOrigin] },
    tools: [
      { name: "write", ...policy, confirm: "none", timeoutMs: 3000 },
      { name: "confirmed_write", ...policy },
      { name: "notify", ...policy, confirm: "none", timeoutMs: 2000, run: { webhook } },
    ],
  },
  handlers: { write, confirmed_write: write },
  secrets: { HOOK_SECRET: secret },
  onError() {},
});

const server = createServer(toNodeListener(endpoint));
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => process.send(server.address().port));
process.on("disconnect", () => process.exit());
