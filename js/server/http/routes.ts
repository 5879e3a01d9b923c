import { CONFIRMATION_KEYS, readKey } from "../calls/requests.js";
import { badRequest } from "../errors.js";
import type { CarrierParts } from "../internals.js";
import type { Requester } from "../sessions/caller.js";
import { markHeard, markUnheard } from "../sessions/inheritance.js";
import { readJson } from "./body.js";
import { type Exchange, json, type Route, requesterOf, tokenOf } from "./route.js";

/** What a page is told of its session. */
type Describe = (requester: Requester, previousId?: string) => Promise<object>;

export function coreRoutes(
  { store, sessions, calls, limits }: CarrierParts,
  describe: Describe,
): Route[] {
  const keyOf = ({ parameters }: Exchange) => readKey(parameters.key);
  const bodyOf = ({ request }: Exchange) => readJson(request, limits.bodyBytes);

  function route(
    method: Route["method"],
    path: string,
    serve: (requester: Requester, exchange: Exchange) => Promise<unknown>,
  ): Route {
    const use = { isPolling: method === "GET", isConfirming: path.endsWith("/confirm") };
    return {
      method,
      path,
      async serve(exchange) {
        const requester = await requesterOf(sessions, exchange, use);
        const value = await serve(requester, exchange);
        return value === undefined ? { status: 204 } : json(value);
      },
    };
  }

  return [
    {
      method: "POST",
      path: "/sessions",
      async serve({ caller, request }) {
        const { token, requester, previousId } = await sessions.start(caller, tokenOf(request));
        return json({ token, ...(await describe(requester, previousId)) });
      },
    },
    route("GET", "/sessions/current", (requester) => describe(requester)),
    route("POST", "/sessions/current/end", ({ sessionId }) => sessions.end(sessionId)),
    route("POST", "/calls", async (requester, exchange) =>
      markUnheard(store, requester, await calls.submit(requester, await bodyOf(exchange))),
    ),
    route("GET", "/calls/:key", async (requester, exchange) =>
      markHeard(store, requester, await calls.outcome(requester, keyOf(exchange))),
    ),
    route("POST", "/calls/:key/confirm", async (requester, exchange) => {
      const body = await bodyOf(exchange);
      // A misspelt edit must not confirm the arguments that it was meant to replace.
      if (Object.keys(body).some((member) => !CONFIRMATION_KEYS.includes(member))) {
        throw badRequest(
          `Expected a confirmation to have at most ${CONFIRMATION_KEYS.join(", ")}.`,
        );
      }
      body.language ??= exchange.request.headers.get("accept-language")?.split(/[,;]/)[0];
      return markUnheard(store, requester, await calls.confirm(requester, keyOf(exchange), body));
    }),
    route("POST", "/calls/:key/preview", async (requester, exchange) =>
      calls.preview(requester, keyOf(exchange), await bodyOf(exchange)),
    ),
    route("POST", "/calls/:key/decline", async (requester, exchange) =>
      markHeard(store, requester, await calls.decline(requester, keyOf(exchange))),
    ),
    route("POST", "/reports", async (requester, exchange) =>
      calls.report(requester, await bodyOf(exchange)),
    ),
  ];
}
