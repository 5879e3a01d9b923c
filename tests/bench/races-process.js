// One server of tests/bench/races.js. Its handlers ask the parent process, which has the shop.
import { createServer } from "node:http";
import { ToolError } from "callgate";
import { createEndpoint, toNodeListener } from "callgate/server";
import { identify } from "../support/endpoint.js";
import { handlersOf, RACE_LIMITS, raceManifest } from "../support/races.js";

const [database, shopUrl, hold] = process.argv.slice(2);

async function askShop(name, args, { callId, values }) {
  const body = JSON.stringify([name, args, { callId, values }]);
  const response = await fetch(shopUrl, { method: "POST", body });
  if (!response.ok) {
    throw response.status === 409 ? new ToolError("Not now.") : new Error("The shop failed.");
  }
  return response.json();
}

const endpoint = await createEndpoint({
  database,
  identify,
  manifest: raceManifest({ hold: hold === "true" }),
  handlers: handlersOf(askShop),
  limits: RACE_LIMITS,
  onError() {},
});
const server = createServer(toNodeListener(endpoint));
server.listen(0, "127.0.0.1", () => process.send(server.address().port));
process.on("disconnect", () => process.exit());
