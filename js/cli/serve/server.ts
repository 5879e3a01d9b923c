// One HTTP server for the endpoint, the console, the health route and files.
import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { type Fetcher, toNodeListener } from "../../server/http/node.js";
import type { Endpoint } from "../../server/types.js";
import { errorDetails, type Log } from "./log.js";

export interface Parts {
  endpoint: Endpoint;
  staff: Fetcher | undefined;
  files: Pick<Fetcher, "fetch">;
  log: Log;
}

export interface Running {
  url: string;
  /** Takes no more connections, lets calls and answers under way end, and closes the database. */
  stop(): Promise<void>;
}

const HEALTH_PATH = "/health";

/** How long answers still being written have, once every call has ended. */
const LINGER_MS = 5000;
const IDLE_POLL_MS = 25;

/** Healthy means that the database answers. */
async function health({ endpoint, log }: Parts): Promise<Response> {
  const headers = { "cache-control": "no-store" };
  try {
    await endpoint.journal.search({ limit: 1 });
    return Response.json({ status: "ok" }, { headers });
  } catch (error) {
    log("error", "failure", { during: "health", ...errorDetails(error) });
    return Response.json({ status: "unavailable" }, { status: 503, headers });
  }
}

function routerOf(parts: Parts): Fetcher {
  const { endpoint, staff, files } = parts;
  return {
    fetch(request, connection) {
      const { pathname } = new URL(request.url);
      const isUnder = (part?: Fetcher) => part && `${pathname}/`.startsWith(`${part.basePath}/`);
      if (pathname === HEALTH_PATH) {
        return health(parts);
      }
      return ([staff, endpoint].find(isUnder) ?? files).fetch(request, connection);
    },
  };
}

/** The query and the address are left out, since both can be personal. */
function logged(listener: RequestListener, log: Log): RequestListener {
  return (request, response) => {
    const start = performance.now();
    const path = request.url?.split("?")[0]?.slice(0, 200);
    response.once("close", () => {
      if (path !== HEALTH_PATH) {
        log("info", "request", {
          method: request.method,
          path,
          status: response.headersSent ? response.statusCode : undefined,
          aborted: response.writableFinished ? undefined : true,
          durationMs: Math.round(performance.now() - start),
        });
      }
    });
    listener(request, response);
  };
}

async function stop(server: Server, endpoint: Endpoint): Promise<void> {
  const closed = new Promise((resolve) => server.close(resolve));
  // Node closes only the connections that are idle now, not those that become so.
  const closingIdle = setInterval(() => server.closeIdleConnections(), IDLE_POLL_MS);
  await endpoint.close();
  await Promise.race([closed, sleep(LINGER_MS)]);
  clearInterval(closingIdle);
  server.closeAllConnections();
}

export async function listen(parts: Parts, host: string, port: number): Promise<Running> {
  const server = createServer(logged(toNodeListener(routerOf(parts)), parts.log));
  try {
    await once(server.listen(port, host), "listening");
  } catch (cause) {
    const isTaken = (cause as NodeJS.ErrnoException).code === "EADDRINUSE";
    throw isTaken ? new Error(`Port ${port} is in use. Choose another with --port.`) : cause;
  }
  const name = host.includes(":") ? `[${host}]` : host;
  return {
    url: `http://${name}:${(server.address() as AddressInfo).port}`,
    stop: () => stop(server, parts.endpoint),
  };
}
