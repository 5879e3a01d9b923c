// The one way out of the server for executors. Each request passes the guard and gets a connection
// of its own, to the addresses that the guard just checked. No redirect is followed and no proxy
// is used. A fresh connection also keeps `sent` exact: a pooled socket that turns out to be dead
// cannot say whether the request was read.
import http, { type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import https from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { unlessAborted } from "../../../calls/deadline.js";
import { ACCEPT_ENCODING, readBody } from "./body.js";
import { OutboundError } from "./error.js";
import type { Guard } from "./guard.js";

export interface OutboundRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string | undefined;
  /** The deadline, which covers DNS, the connection and the whole response. */
  signal: AbortSignal;
  /** The cap on the response. Without one, the body is not read. */
  maxBytes?: number;
}

export interface OutboundResponse {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** Gives the response, whatever its status, or rejects with an `OutboundError`. */
export async function send(guard: Guard, request: OutboundRequest): Promise<OutboundResponse> {
  const { signal, maxBytes } = request;
  const url = new URL(request.url);
  let connected = false;
  let response: IncomingMessage | undefined;

  try {
    // The system's resolver cannot be cancelled, only abandoned.
    const addresses = await unlessAborted(signal, () => guard(url));
    response = await exchange(url, addresses, request, () => {
      connected = true;
    });
    const body = maxBytes === undefined ? Buffer.alloc(0) : await readBody(response, maxBytes);
    // A body that is delimited by the connection's end looks complete when the deadline cuts it.
    signal.throwIfAborted();
    return { status: response.statusCode ?? 0, headers: response.headers, body };
  } catch (error) {
    if (error instanceof OutboundError) {
      throw error;
    }
    if (signal.aborted) {
      throw new OutboundError("timeout", `${url.origin} did not answer in time.`, connected);
    }
    // Only the code: Node's messages can quote a header's value.
    const cause = (error as NodeJS.ErrnoException).code ?? "no error code";
    throw connected
      ? new OutboundError("interrupted", `The exchange with ${url.origin} broke (${cause}).`, true)
      : new OutboundError("unreachable", `Nothing could be sent to ${url.origin} (${cause}).`);
  } finally {
    response?.destroy();
  }
}

function exchange(
  url: URL,
  addresses: readonly string[],
  { method, headers, body, signal }: OutboundRequest,
  onConnected: () => void,
): Promise<IncomingMessage> {
  const secure = url.protocol === "https:";
  return new Promise((resolve, reject) => {
    const outgoing = (secure ? https : http).request(url, {
      method,
      headers: {
        "user-agent": "callgate",
        "accept-encoding": ACCEPT_ENCODING,
        ...headers,
        // Node frames no body for DELETE or GET unless it is told the length.
        ...(body === undefined ? {} : { "content-length": Buffer.byteLength(body) }),
      },
      agent: false,
      lookup: pinnedTo(addresses),
      signal,
    });
    outgoing.on("socket", (socket) => {
      socket.once(secure ? "secureConnect" : "connect", onConnected);
    });
    outgoing.on("response", resolve);
    outgoing.on("error", reject);
    // An upgrade closes the request with neither a response nor an error.
    outgoing.on("close", () => reject(new Error("closed")));
    outgoing.end(body);
  });
}

/** Stands in for DNS with the checked addresses, so that a name cannot change its answer. */
function pinnedTo(addresses: readonly string[]): LookupFunction {
  const all = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_hostname, options, callback) => {
    // Deferred, since a connection that failed at once would have no error listener yet.
    setImmediate(() =>
      options.all ? callback(null, all) : callback(null, all[0]?.address ?? "", all[0]?.family),
    );
  };
}
