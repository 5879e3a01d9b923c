// Which pages may call the endpoint, and the CORS headers that tell their browsers so.
import { EndpointError } from "../errors.js";

/** Behind a proxy the URL may have another scheme or host, and then the browser's word decides. */
export function isOwnOrigin(request: Request, origin: string): boolean {
  const site = request.headers.get("sec-fetch-site");
  if (site !== null) {
    return site === "same-origin";
  }
  return URL.canParse(origin) && new URL(origin).host === new URL(request.url).host;
}

/** Adds to `headers`, or throws 403 for a page that is not allowed. */
export function admitOrigin(
  request: Request,
  allowedOrigins: readonly string[],
  headers: Record<string, string>,
): void {
  const origin = request.headers.get("origin");
  if (origin === null || isOwnOrigin(request, origin)) {
    return;
  }

  const isListed = allowedOrigins.includes(origin);
  if (!isListed && !allowedOrigins.includes("*")) {
    const message = `The origin ${origin.slice(0, 200)} is not in the endpoint's allowedOrigins.`;
    throw new EndpointError(403, "origin_not_allowed", message);
  }
  if (!isListed && request.headers.has("cookie")) {
    // Otherwise any site could act as a signed-in visitor, though unable to read the answer.
    const message = "Only an origin that allowedOrigins names may send cookies.";
    throw new EndpointError(403, "origin_not_allowed", message);
  }

  headers["access-control-allow-origin"] = isListed ? origin : "*";
  headers["access-control-expose-headers"] = "Callgate-Revision, Mcp-Session-Id, Retry-After";
  if (isListed) {
    headers["access-control-allow-credentials"] = "true";
  }
  if (request.method === "OPTIONS") {
    // The site's own credentials may travel in any header.
    const asked = request.headers.get("access-control-request-headers");
    headers["access-control-allow-headers"] = asked ?? "authorization, content-type";
    headers["access-control-allow-methods"] = "GET, POST";
    headers["access-control-max-age"] = "7200";
  }
}
