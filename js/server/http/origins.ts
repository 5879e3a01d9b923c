// Which pages may call the endpoint, and the CORS headers that tell their browsers so.
import type { MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import { EndpointError } from "../errors.js";

/** `Sec-Fetch-Site` decides where it is sent, since a proxy may change the URL's scheme or host. */
export function isOwnOrigin(request: Request, origin: string): boolean {
  const site = request.headers.get("sec-fetch-site");
  if (site !== null) {
    return site === "same-origin";
  }
  return URL.canParse(origin) && new URL(origin).host === new URL(request.url).host;
}

/** The origin of the page that sent a request, or null if it is the endpoint's own or no page. */
export function foreignOrigin(request: Request): string | null {
  const origin = request.headers.get("origin");
  return origin === null || isOwnOrigin(request, origin) ? null : origin;
}

export function originNotAllowed(origin: string): EndpointError {
  const message = `The origin ${origin.slice(0, 200)} is not in the endpoint's allowedOrigins.`;
  return new EndpointError(403, "origin_not_allowed", message);
}

/** With no `allowHeaders`, any are allowed: the site's own credentials may travel in any header. */
const CORS = {
  allowMethods: ["GET", "POST"],
  exposeHeaders: ["Callgate-Revision", "Date", "Mcp-Session-Id", "Retry-After"],
  maxAge: 7200,
};

/** Throws 403 for a page that is not allowed. With CORS alone its request would still run. */
export function crossOrigin(allowedOrigins: readonly string[]): MiddlewareHandler {
  const forListed = cors({ ...CORS, origin: [...allowedOrigins], credentials: true });
  const forAny = cors({ ...CORS, origin: "*" });

  return (context, next) => {
    const request = context.req.raw;
    const origin = foreignOrigin(request);
    if (origin === null) {
      return next();
    }
    if (origin !== "*" && allowedOrigins.includes(origin)) {
      return forListed(context, next);
    }
    if (!allowedOrigins.includes("*")) {
      throw originNotAllowed(origin);
    }
    if (request.headers.has("cookie")) {
      // Otherwise any site could act as a signed-in visitor, though unable to read the answer.
      const message = "Only an origin that allowedOrigins names may send cookies.";
      throw new EndpointError(403, "origin_not_allowed", message);
    }
    return forAny(context, next);
  };
}
