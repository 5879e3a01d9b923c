import type { IncomingMessage, ServerResponse } from "node:http";
import { type ParsedUrlQueryInput, stringify } from "node:querystring";
import { getRequestListener } from "@hono/node-server";

/** An endpoint, a console, or anything else that answers requests. */
export interface Fetcher {
  fetch(request: Request, connection: { address?: string }): Response | Promise<Response>;
  readonly basePath?: string;
}

type Writer = (
  request: Request,
  connection: { address?: string; outgoing: ServerResponse },
) => Response | Promise<Response>;

/**
 * For an endpoint's own `fetch`, a twin that may write its answer to the socket. Making a Response
 * and reading it back is a notable part of a call's cost. Whatever wraps `fetch` still gets one.
 */
export const WRITERS = new WeakMap<object, Writer>();

/** What Express adds to a request. */
interface Mounted extends IncomingMessage {
  originalUrl?: string;
  body?: unknown;
  rawBody?: Buffer;
}

function unparse({ body, headers }: Mounted): string | Buffer {
  if (typeof body === "string" || Buffer.isBuffer(body)) {
    return body;
  }
  const isForm = headers["content-type"]?.startsWith("application/x-www-form-urlencoded");
  return isForm ? stringify(body as ParsedUrlQueryInput) : JSON.stringify(body);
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
    (request, { incoming, outgoing }) => {
      const address = incoming.socket.remoteAddress;
      return (
        WRITERS.get(target.fetch)?.(request, { address, outgoing: outgoing as ServerResponse }) ??
        target.fetch(request, { address })
      );
    },
    { overrideGlobalObjects: false },
  );

  return (request: Mounted, response) => {
    // Express strips the path that it mounted at, which `basePath` expects to find.
    if (target.basePath && request.originalUrl?.startsWith(target.basePath)) {
      request.url = request.originalUrl;
    }
    // A body parser ahead of the listener has drained the stream.
    if (request.readableEnded && request.body !== undefined) {
      request.rawBody ??= Buffer.from(unparse(request));
    }
    return listener(request, response);
  };
}
