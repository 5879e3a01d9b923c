// POST /mcp: reads one message, and passes it to the code for its revision of the protocol.
//
// The official SDK (2.6) does not serve this route. It could be handed exact arguments, but it
// keeps a session and its open forms in one process's memory: a client from before 2026-07-28 could
// not confirm through another instance, nor at all in the SDK's stateless mode. It also cannot
// write a result that has an integer past 2^53. The tests use its clients.

import type { EndpointOptions } from "../../config/options.js";
import { readText } from "../../http/body.js";
import { originNotAllowed } from "../../http/origins.js";
import { type Answer, type Exchange, json } from "../../http/route.js";
import type { CarrierParts } from "../../internals.js";
import type { Plugin } from "../plugin.js";
import { ERRORS, errorMessage, type Incoming, messageSchema, readMessage } from "./messages.js";
import { SESSION_VERSIONS, SessionProtocol } from "./sessions.js";
import { claimedVersion, respondStateless, STATELESS_VERSION, VERSIONS } from "./stateless.js";

/** Hosts that nobody else's name server can point at this machine. */
const OWN_HOST = /^((.+\.)?localhost|[\d.]+|\[.*\])$/;

/**
 * A page can reach a private address under a name of its own, and then passes for the endpoint's
 * origin (DNS rebinding). It cannot do so over TLS, for which this server would need its
 * certificate.
 */
function refuseRebinding({ url, headers }: Request, allowedOrigins: readonly string[]): void {
  const origin = headers.get("origin");
  if (origin === null || allowedOrigins.some((allowed) => [origin, "*"].includes(allowed))) {
    return;
  }
  const page = URL.canParse(origin) ? new URL(origin) : undefined;
  const cameOverTls = url.startsWith("https:") || headers.get("x-forwarded-proto") === "https";
  if (!(page?.protocol === "https:" && cameOverTls) && !OWN_HOST.test(page?.hostname ?? "")) {
    throw originNotAllowed(origin);
  }
}

export async function mcpPlugin(options: EndpointOptions, parts: CarrierParts): Promise<Plugin> {
  const schema = await messageSchema(parts, options.wasm);
  const withSessions = new SessionProtocol(parts);

  async function respond(exchange: Exchange, message: Incoming): Promise<Answer> {
    const header = exchange.request.headers.get("mcp-protocol-version");
    // `initialize` negotiates its version in its own way.
    const named = claimedVersion(message) ?? (message.method === "initialize" ? null : header);
    if (named === STATELESS_VERSION || (named !== null && header === STATELESS_VERSION)) {
      return respondStateless(parts, exchange, message);
    }
    if (named === null || SESSION_VERSIONS.includes(named as string)) {
      return withSessions.respond(exchange, message);
    }
    const text = `Expected the protocol version to be one of ${VERSIONS.join(", ")}.`;
    const data = { supported: VERSIONS, requested: String(named).slice(0, 200) };
    const refusal = errorMessage(message.id ?? null, ERRORS.unsupportedVersion, text, data);
    return json(refusal, 400);
  }

  async function serve(exchange: Exchange): Promise<Answer> {
    refuseRebinding(exchange.request, options.allowedOrigins ?? []);
    const read = readMessage(schema, await readText(exchange.request, parts.limits.bodyBytes));
    return read.refusal ? json(read.refusal, 400) : respond(exchange, read.message);
  }

  return { routes: [{ method: "POST", path: "/mcp", serve }] };
}
