// One server of tests/bench/server.js. Each answers POST /calls with the same handler.
import { createServer } from "node:http";
import { createEndpoint, toNodeListener } from "callgate/server";
import Sqlite from "libsql";

const [kind, database] = process.argv.slice(2);

const addToCart = ({ sku, quantity }) => ({ sku, quantity, total: quantity * 12.5 });

/** The route with no session and no check. `record(body, result)` keeps what it likes. */
function plainRoute(record) {
  return {
    async fetch(request) {
      const body = await request.json();
      const result = addToCart(JSON.parse(body.arguments ?? "{}"));
      record(body, result);
      return Response.json({ key: body.key, status: "done", result });
    },
  };
}

/** The same write, with a rule on the record of the product that `sku` gives. */
function withLookup(sku, hold) {
  const require = `args.quantity <= lookup('get_stock', {'sku': ${sku}}).units`;
  const read = {
    name: "get_stock",
    description: "A product's stock.",
    effect: "read",
    audiences: [],
    hold,
    inputSchema: { properties: { sku: { type: "string" } } },
    execute: (args) => ({ id: args.sku, units: 20 }),
  };
  return SERVERS.callgate("none", { rules: [{ require, message: "Too few are left." }] }, [read]);
}

const SERVERS = {
  bare: () => plainRoute(() => {}),

  logged() {
    const log = new Sqlite(database);
    log.exec("pragma journal_mode = wal; pragma synchronous = full");
    log.exec("create table log (at integer, body text, result text)");
    const insert = log.prepare("insert into log values (?, ?, ?)");
    return plainRoute((body, result) =>
      insert.run([Date.now(), JSON.stringify(body), JSON.stringify(result)]),
    );
  },

  callgate: (confirm = "none", policy = {}, others = []) =>
    createEndpoint({
      database,
      limits: { confirmationsPerHour: 1e9 },
      identify: (request) => ({ user: { id: request.headers.get("x-user") } }),
      tools: [
        {
          name: "add_to_cart",
          description: "Add a product to the cart.",
          confirm,
          inputSchema: {
            type: "object",
            properties: {
              sku: { type: "string", pattern: "^[A-Z0-9-]{3,16}$" },
              quantity: { type: "integer", minimum: 1 },
            },
            required: ["sku", "quantity"],
            additionalProperties: false,
          },
          rules: [{ require: "args.quantity <= 20", message: "At most 20." }],
          limit: { perSession: 1e9, perMinute: 1e9, perDay: 1e9 },
          execute: addToCart,
          ...policy,
        },
        ...others,
      ],
    }),

  confirmed: () => SERVERS.callgate("visitor"),
  unheld: () => withLookup("args.sku", false),
  held: () => withLookup("args.sku", true),
  contended: () => withLookup("'ONE'", true),
};

const server = createServer(toNodeListener(await SERVERS[kind]()));
// Connections stay open while the other servers are measured, however long that takes.
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => process.send(server.address().port));

process.on("message", () => {
  const { user, system } = process.cpuUsage();
  process.send({ cpuMicroseconds: user + system, residentBytes: process.memoryUsage.rss() });
});
process.on("disconnect", () => process.exit());
