// From a Request to a Response: origin, route, caller, and errors as problem+json.
import { STATUS_CODES } from "node:http";
import { EndpointError, unavailable } from "../errors.js";
import type { Runtime } from "../runtime.js";
import { callerOf, clientAddress } from "../sessions/caller.js";
import { DatabaseError } from "../store/connection.js";
import { admitOrigin } from "./origins.js";
import type { Answer, Route } from "./routes.js";

export function basePathOf({ options }: Runtime): string {
  return (options.basePath ?? "").replace(/\/$/, "");
}

async function dispatch(
  runtime: Runtime,
  routes: Route[],
  request: Request,
  address: string | undefined,
): Promise<Answer> {
  const basePath = basePathOf(runtime);
  const { pathname } = new URL(request.url);
  const path = pathname.startsWith(basePath) ? pathname.slice(basePath.length) : "";
  const route = routes.find((candidate) => candidate.path.test(path));
  if (!route) {
    const hint = ["/model", "/mcp"].includes(path)
      ? `The endpoint has no \`${path.slice(1)}\` option.`
      : `Routes start at ${basePath}/.`;
    throw new EndpointError(404, "not_found", `No route is at ${pathname.slice(0, 200)}. ${hint}`);
  }
  if (request.method === "OPTIONS") {
    return { status: 204 };
  }
  if (request.method !== route.method) {
    const error = new EndpointError(405, "wrong_method", `This route takes ${route.method}.`);
    return problem(error, { allow: route.method });
  }
  if (runtime.closing.aborted) {
    throw unavailable("The endpoint is closing.");
  }

  const { identify, trustProxy } = runtime.options;
  const caller = callerOf(await identify?.(request), clientAddress(request, address, trustProxy));
  return route.serve({ request, caller, parameter: route.path.exec(path)?.[1] ?? "" });
}

function problem(error: EndpointError, headers: Record<string, string> = {}): Answer {
  const { status, code, message: detail, retryAfter } = error;
  if (retryAfter !== undefined) {
    headers["retry-after"] = String(retryAfter);
  }
  if (status === 401) {
    headers["www-authenticate"] = "Bearer";
  }
  const body = JSON.stringify({ title: STATUS_CODES[status], status, code, detail });
  return { status, type: "application/problem+json", body, headers };
}

/** What the caller is told of an exception. The details go to the owner alone. */
export function publicError(runtime: Runtime, error: unknown): EndpointError {
  if (error instanceof EndpointError) {
    return error;
  }
  if (runtime.closing.aborted) {
    return unavailable("The endpoint is closing.");
  }
  runtime.report(error, "request");
  return error instanceof DatabaseError
    ? unavailable("The database is not available. Send the same request again.")
    : new EndpointError(500, "internal", "The endpoint failed.");
}

export async function serve(
  runtime: Runtime,
  routes: Route[],
  request: Request,
  address: string | undefined,
): Promise<Response> {
  const headers: Record<string, string> = {
    "callgate-revision": runtime.revision,
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
    vary: "Origin",
  };

  let answer: Answer;
  try {
    admitOrigin(request, runtime.options.allowedOrigins ?? [], headers);
    answer = await dispatch(runtime, routes, request, address);
  } catch (error) {
    answer = problem(publicError(runtime, error));
  }

  if (answer.type) {
    headers["content-type"] = answer.type;
  }
  const init = { status: answer.status ?? 200, headers: { ...headers, ...answer.headers } };
  return new Response(answer.body, init);
}
