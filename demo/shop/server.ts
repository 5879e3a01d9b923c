// Serves the sample shop on this machine. `npm start` runs it.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Format } from "callgate";
import { toNodeListener } from "callgate/server";
import { createShop } from "./app.js";
import { openMailbox } from "./mailbox.js";
import { keepDataIn } from "./saving.js";

const {
  PORT,
  CALLGATE_DATABASE: database,
  CALLGATE_CONSOLE_PASSWORD: givenPassword,
  CALLGATE_MODEL_URL: url,
  CALLGATE_MODEL_NAME: name,
  CALLGATE_MODEL_KEY: apiKey,
  CALLGATE_MODEL_FORMAT: formatName,
  CALLGATE_MODEL_SYSTEM: system,
} = process.env;

async function serve(): Promise<void> {
  if ((url || apiKey) && !name) {
    throw new Error("Set CALLGATE_MODEL_NAME too: it says which of the server's models to ask.");
  }
  const port = Number(PORT || 3000);
  if (!Number.isInteger(port)) {
    throw new Error(`Expected PORT to be a port's number, got "${PORT}".`);
  }
  const format = (formatName || undefined) as Format | undefined;
  const consolePassword = givenPassword || randomBytes(12).toString("base64url");
  // Beside a SQLite file, so that deleting `callgate.db*` starts the whole shop afresh.
  if (database !== ":memory:") {
    keepDataIn(`${database && !database.includes("://") ? database : "callgate.db"}-shop.json`);
  }
  let origin = "";
  const shop = await createShop({
    database: database || "callgate.db",
    consolePassword,
    notify: {
      consoleUrl: () => `${origin}/console`,
      email: { smtp: await openMailbox(), to: "team@rayon.example", tools: ["handover"] },
    },
    model: name ? { format, url: url || undefined, name, apiKey, system } : undefined,
  });

  const server = createServer(toNodeListener(shop));
  await once(server.listen(port, "127.0.0.1"), "listening");
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, async () => {
      server.close();
      await shop.endpoint.close();
      server.closeAllConnections();
    });
  }

  origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  console.log(
    [
      `Shop     ${origin}/`,
      `Console  ${origin}/console${givenPassword ? "" : `  (password ${consolePassword})`}`,
      `Model    ${name || "scripted. For a real one, set CALLGATE_MODEL_URL, _NAME and _KEY."}`,
    ].join("\n"),
  );
}

await serve().catch((error) => {
  const hint = error.code === "EADDRINUSE" ? " Set PORT to another." : "";
  console.error(`The shop did not start. ${error.message}${hint}`);
  process.exit(1);
});
