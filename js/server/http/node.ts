import type { IncomingMessage, ServerResponse } from "node:http";
import { type ParsedUrlQueryInput, stringify } from "node:querystring";
import { getRequestListener } from "@hono/node-server";
import { badRequest } from "../errors.js";
import { mayBeRounded } from "./body.js";
import { problem } from "./problems.js";

/** An endpoint, a console, or anything else that answers requests. */
export interface Fetcher {
  fetch(request: Request, connection: { address?: string }): Response | Promise<Response>;
  readonly basePath?: string;
}

type SocketWriter = (
  request: Request,
  connection: { address?: string; outgoing: ServerResponse },
) => Response | Promise<Response>;

/**
 * Maps an endpoint's `fetch` to a version that can write straight to the socket, which saves making
 * a Response and reading it back. Code that wraps `fetch` is not in this map, and gets a Response.
 */
export const SOCKET_WRITERS = new WeakMap<object, SocketWriter>();

/** What Express adds to a request. */
interface ExpressRequest extends IncomingMessage {
  originalUrl?: string;
  body?: unknown;
  rawBody?: Buffer;
}

const ROUNDED =
  "A body parser ahead of the endpoint may have rounded a large whole number in this message. " +
  "Mount the endpoint before that parser.";

/** Only MCP has arguments as JSON values. The other routes carry them in a string. */
function refuseRounded(_key: string, value: unknown): unknown {
  if (mayBeRounded(value)) {
    throw new RangeError(ROUNDED);
  }
  return value;
}

function serializedBody({ body, headers, url = "" }: ExpressRequest): string | Buffer {
  if (typeof body === "string" || Buffer.isBuffer(body)) {
    return body;
  }
  const isForm = headers["content-type"]?.startsWith("application/x-www-form-urlencoded");
  return isForm
    ? stringify(body as ParsedUrlQueryInput)
    : JSON.stringify(body, /\/mcp(\?|$)/.test(url) ? refuseRounded : undefined);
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
      const write = SOCKET_WRITERS.get(target.fetch);
      return write
        ? write(request, { address, outgoing: outgoing as ServerResponse })
        : target.fetch(request, { address });
    },
    { overrideGlobalObjects: false },
  );

  return async (request: ExpressRequest, response) => {
    // Express strips the path that it mounted at, which `basePath` expects to find.
    if (target.basePath && request.originalUrl?.startsWith(target.basePath)) {
      request.url = request.originalUrl;
    }
    // A body parser ahead of the listener has drained the stream.
    if (request.readableEnded && request.body !== undefined) {
      try {
        request.rawBody ??= Buffer.from(serializedBody(request));
      } catch (error) {
        const { status = 400, type, body } = problem(badRequest((error as Error).message));
        response.writeHead(status, { "content-type": type }).end(body);
        return;
      }
    }
    return listener(request, response);
  };
}
