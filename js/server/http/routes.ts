// The endpoint's routes.
import { stringifyJson } from "../../core/json.js";
import { confirm, decline } from "../calls/confirm.js";
import { report } from "../calls/reports.js";
import { readKey } from "../calls/requests.js";
import { lookUp, submit } from "../calls/submit.js";
import { badRequest, EndpointError } from "../errors.js";
import type { Runtime } from "../runtime.js";
import type { Caller } from "../sessions/caller.js";
import { authenticate, type Requester, recall, startSession } from "../sessions/sessions.js";
import { readJson } from "./body.js";

/** One request, with the caller that `identify` gave for it. */
export interface Exchange {
  request: Request;
  caller: Caller;
  /** What the route's path captured. */
  parameter: string;
}

export interface Answer {
  status?: number;
  type?: string;
  body?: string | ReadableStream<Uint8Array>;
  headers?: Record<string, string>;
}

export interface Route {
  method: "GET" | "POST";
  /** Matches the path below `basePath`. */
  path: RegExp;
  serve(exchange: Exchange): Promise<Answer>;
}

/** Keeps proxies and compression middleware from holding a stream back. */
export const UNBUFFERED = { "cache-control": "no-store, no-transform", "x-accel-buffering": "no" };

export function json(value: unknown): Answer {
  return { type: "application/json", body: stringifyJson(value) };
}

export function requesterOf(runtime: Runtime, { request, caller }: Exchange): Promise<Requester> {
  const token = /^Bearer +(\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
  if (!token) {
    const message = "Send the token from POST /sessions as `Authorization: Bearer <token>`.";
    throw new EndpointError(401, "no_token", message);
  }
  return authenticate(runtime, token, caller);
}

function keyOf({ parameter }: Exchange): string {
  // Of the characters of a key, only the colon is commonly escaped.
  return readKey(parameter.replace(/%3a/gi, ":"));
}

async function describeSession(runtime: Runtime, requester: Requester): Promise<object> {
  const { model } = runtime.options;
  const memory = model ? [] : await recall(runtime, requester, Date.now() + 1);
  return {
    manifest: runtime.gate.publicManifest(requester.audience),
    revision: runtime.revision,
    expiresAt: new Date(requester.sessionEnd).toISOString(),
    model: model && { format: model.format, strict: model.strict ?? false },
    memory: memory.length > 0 ? memory : undefined,
  };
}

export function coreRoutes(runtime: Runtime): Route[] {
  const bodyOf = ({ request }: Exchange) => readJson(request, runtime.limits.bodyBytes);

  function route(
    method: Route["method"],
    path: RegExp,
    serve: (requester: Requester, exchange: Exchange) => Promise<unknown>,
  ): Route {
    return {
      method,
      path,
      async serve(exchange) {
        const value = await serve(await requesterOf(runtime, exchange), exchange);
        return value === undefined ? { status: 204 } : json(value);
      },
    };
  }

  return [
    {
      method: "POST",
      path: /^\/sessions$/,
      async serve({ caller }) {
        const { token, requester } = await startSession(runtime, caller);
        return json({ token, ...(await describeSession(runtime, requester)) });
      },
    },
    route("GET", /^\/sessions\/current$/, (requester) => describeSession(runtime, requester)),
    route("POST", /^\/calls$/, async (requester, exchange) =>
      submit(runtime, requester, await bodyOf(exchange)),
    ),
    route("GET", /^\/calls\/([^/]+)$/, (requester, exchange) =>
      lookUp(runtime, requester, keyOf(exchange)),
    ),
    route("POST", /^\/calls\/([^/]+)\/confirm$/, async (requester, exchange) => {
      const body = await bodyOf(exchange);
      // A misspelt edit must not confirm the arguments that it was meant to replace.
      if (Object.keys(body).some((member) => member !== "arguments")) {
        throw badRequest('Expected a confirmation to be {} or { "arguments": "..." }.');
      }
      return confirm(runtime, requester, keyOf(exchange), body);
    }),
    route("POST", /^\/calls\/([^/]+)\/decline$/, (requester, exchange) =>
      decline(runtime, requester, keyOf(exchange)),
    ),
    route("POST", /^\/reports$/, async (requester, exchange) =>
      report(runtime, requester, await bodyOf(exchange)),
    ),
  ];
}
