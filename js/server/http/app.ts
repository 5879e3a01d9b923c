// From a Request to a Response. Hono finds the route and writes the CORS headers.
import type { ServerResponse } from "node:http";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { type Context, Hono } from "hono";
import { closingError, EndpointError } from "../errors.js";
import type { CarrierParts } from "../internals.js";
import type { Caller } from "../sessions/caller.js";
import type { Endpoint } from "../types.js";
import { SOCKET_WRITERS } from "./node.js";
import { crossOrigin, foreignOrigin } from "./origins.js";
import { problem, publicError } from "./problems.js";
import type { Answer, Route } from "./route.js";

interface Needs extends CarrierParts {
  routes: Route[];
  basePath: string;
  allowedOrigins: readonly string[];
  /** Who sent a request from the peer `address`. */
  identify(request: Request, address: string | undefined): Promise<Caller>;
}

type Env = { Bindings: { address?: string; outgoing?: ServerResponse } };

function notFound(pathname: string, basePath: string): EndpointError {
  const option = ["model", "mcp"].find((name) => pathname === `${basePath}/${name}`);
  const hint = option
    ? `The endpoint has no \`${option}\` option.`
    : `Routes start at ${basePath}/.`;
  return new EndpointError(404, "not_found", `No route is at ${pathname.slice(0, 200)}. ${hint}`);
}

function createApp(needs: Needs): Hono<Env> {
  const { routes, basePath, revision, identify, closing } = needs;

  function headersOf({ type, headers }: Answer): Record<string, string> {
    return {
      "callgate-revision": revision,
      "cache-control": "no-store",
      "x-content-type-options": "nosniff",
      vary: "Origin",
      ...(type && { "content-type": type }),
      ...headers,
    };
  }

  function respond(answer: Answer): Response {
    return new Response(answer.body, { status: answer.status ?? 200, headers: headersOf(answer) });
  }

  async function serve(route: Route, { req, env }: Context<Env>): Promise<Response> {
    // Hono's `onError` is not called for a thrown value that is not an Error.
    try {
      if (closing.aborted) {
        throw closingError();
      }
      const caller = await identify(req.raw, env.address);
      const answer = await route.serve({ request: req.raw, caller, parameters: req.param() });
      // Only an answer to the same origin goes straight to the socket: Hono adds CORS headers to a
      // Response.
      if (env.outgoing && typeof answer.body === "string" && foreignOrigin(req.raw) === null) {
        const headers = headersOf(answer);
        headers["content-length"] = String(Buffer.byteLength(answer.body));
        env.outgoing.writeHead(answer.status ?? 200, headers).end(answer.body);
        return RESPONSE_ALREADY_SENT;
      }
      return respond(answer);
    } catch (error) {
      return respond(problem(publicError(needs, error)));
    }
  }

  const app = new Hono<Env>();
  app.onError((error) => respond(problem(publicError(needs, error))));
  app.notFound(({ req }) => respond(problem(notFound(req.path, basePath))));
  app.use(crossOrigin(needs.allowedOrigins));
  for (const route of routes) {
    app.on(route.method, basePath + route.path, (context) => serve(route, context));
  }
  for (const { path } of routes) {
    const methods = routes.filter((route) => route.path === path).map((route) => route.method);
    const allow = methods.join(", ");
    app.options(basePath + path, () => respond({ status: 204 }));
    app.all(basePath + path, () =>
      respond(
        problem(new EndpointError(405, "wrong_method", `This route takes ${allow}.`), { allow }),
      ),
    );
  }
  return app;
}

/** An endpoint's `fetch`. */
export function createFetch(needs: Needs): Endpoint["fetch"] {
  const app = createApp(needs);
  const fetch: Endpoint["fetch"] = async (request, connection) =>
    app.fetch(request, { address: connection?.address });
  SOCKET_WRITERS.set(fetch, (request, connection) => app.fetch(request, connection));
  return fetch;
}
