import type { IncomingMessage, ServerResponse } from "node:http";
import { getRequestListener } from "@hono/node-server";

/** An endpoint, a console, or anything else that answers requests. */
export interface Fetcher {
  fetch(request: Request, connection: { address?: string }): Response | Promise<Response>;
  readonly basePath?: string;
}

/** What Express adds to a request. */
interface Mounted extends IncomingMessage {
  originalUrl?: string;
  body?: unknown;
  rawBody?: Buffer;
}

/**
 * A listener for `node:http` and Express. It streams answers, aborts the request when the client
 * leaves, and passes the client's address.
 *
 * @example
 * createServer(toNodeListener(endpoint)).listen(3000);
 * app.use("/api/assistant", toNodeListener(endpoint));
 */
export function toNodeListener(
  target: Fetcher,
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  if (typeof target?.fetch !== "function") {
    throw new TypeError("Expected something with a `fetch` method. Is an `await` missing?");
  }
  const listener = getRequestListener(
    (request, { incoming }) => target.fetch(request, { address: incoming.socket.remoteAddress }),
    { overrideGlobalObjects: false },
  );

  return (request: Mounted, response) => {
    // Express strips the path that it mounted at, which `basePath` expects to find.
    if (target.basePath && request.originalUrl?.startsWith(target.basePath)) {
      request.url = request.originalUrl;
    }
    // A body parser ahead of the listener has drained the stream.
    const { body } = request;
    if (request.readableEnded && body !== undefined) {
      const isRaw = typeof body === "string" || Buffer.isBuffer(body);
      request.rawBody ??= Buffer.from(isRaw ? body : JSON.stringify(body));
    }
    return listener(request, response);
  };
}
