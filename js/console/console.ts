// From a Request to a Response. The pages are links and forms, and work without a script.
import { setTimeout as sleep } from "node:timers/promises";
import { PERIODS } from "../server/config/limits.js";
import { EndpointError } from "../server/errors.js";
import { readBytes } from "../server/http/body.js";
import { isOwnOrigin } from "../server/http/origins.js";
import { DatabaseError } from "../server/store/connection.js";
import { memberOf, signIn } from "./access.js";
import { ASSETS } from "./assets.js";
import { cookieHeader } from "./cookies.js";
import type { Html } from "./html.js";
import { errorDocument, hasScript, signInDocument, staffDocument } from "./layout.js";
import { CONSOLE_LIMITS } from "./limits.js";
import { type ConsoleOptions, type Site, siteOf } from "./options.js";
import { ACTIONS, FRAGMENTS, PAGES } from "./routes.js";
import {
  currentPage,
  LANGUAGE_COOKIE,
  LANGUAGES,
  PageError,
  type Redirect,
  type View,
  viewOf,
} from "./view.js";
import { countWaiting } from "./waiting.js";

export interface StaffConsole {
  /** Serves one request, and never rejects. `address` is what wrong passwords are counted by. */
  fetch(request: Request, connection?: { address?: string }): Promise<Response>;
  readonly basePath: string;
}

const HEADERS = {
  "content-security-policy":
    "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; " +
    "base-uri 'none'; frame-ancestors 'none'",
  "cache-control": "no-store",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  // Under "no-referrer", forms would send a null Origin.
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "x-robots-tag": "noindex",
};

const SCRIPT_HEADERS = {
  "content-security-policy": `${HEADERS["content-security-policy"]}; script-src 'self'; connect-src 'self'`,
};

/** A path and query within the console. It cannot start with two slashes, which names a host. */
const LOCAL_PAGE = /^\/(?:[a-z][a-z/]*)?(?:\?[!-~]*)?$/;

function page(document: Html, status = 200, headers: Record<string, string> = {}): Response {
  const type = { "content-type": "text/html; charset=utf-8" };
  return new Response(document.markup, { status, headers: { ...type, ...headers } });
}

function backOf(form: URLSearchParams): string {
  const back = form.get("back") ?? "";
  return LOCAL_PAGE.test(back) ? back : "/";
}

function redirect(view: View, form: URLSearchParams, target: Redirect): Response {
  const { notice, path = backOf(form), headers } = target;
  const suffix = notice ? `${path.includes("?") ? "&" : "?"}notice=${notice}` : "";
  const location = view.link(path) + suffix;
  return new Response(null, { status: 303, headers: { location, ...headers } });
}

/** Refuses a form whose `Origin` is missing or is not the console's own. */
async function readForm(request: Request, maxBytes: number): Promise<URLSearchParams> {
  if (!isOwnOrigin(request, request.headers.get("origin") ?? "")) {
    throw new PageError(403, "crossSite");
  }
  return new URLSearchParams(new TextDecoder().decode(await readBytes(request, maxBytes)));
}

async function serveSignIn(view: View, address: string | undefined): Promise<Response> {
  const form = await readForm(view.request, CONSOLE_LIMITS.signInBytes);
  const name = form.get("name") ?? "";
  const password = form.get("password") ?? "";
  const result = await signIn(view.site, view.request, { name, password, address });
  if (result.status === "signedIn") {
    return redirect(view, form, { headers: result.headers });
  }
  const document = signInDocument(view, { back: backOf(form), name, problem: result.status });
  return result.status === "wrong"
    ? page(document, 401)
    : page(document, 429, { "retry-after": String(Math.ceil(result.retryAfterMs / 1000)) });
}

async function serveLanguage(view: View): Promise<Response> {
  const form = await readForm(view.request, CONSOLE_LIMITS.signInBytes);
  const value = form.get("language") ?? "";
  if (!LANGUAGES.has(value)) {
    throw new PageError(400, "badRequest");
  }
  const cookie = { name: LANGUAGE_COOKIE, value, lifeMs: 365 * PERIODS.day };
  return redirect(view, form, { headers: cookieHeader(view.site, view.request, cookie) });
}

async function serveStaff(view: View, isPost: boolean): Promise<Response> {
  const { site, request, path } = view;
  const member = await memberOf(site, request);
  if (!member) {
    if (site.authenticate) {
      throw new PageError(403, "staffOnly");
    }
    if (!isPost) {
      return page(signInDocument(view, { back: currentPage(view) }), 401);
    }
    const form = await readForm(request, site.desk.limits.bodyBytes).catch(
      () => new URLSearchParams(),
    );
    const unsent = form.get("text") ?? form.get("reason") ?? form.get("answer") ?? "";
    return page(signInDocument(view, { back: backOf(form), problem: "ended", unsent }), 401);
  }

  const staffView = { ...view, member };
  const action = isPost && ACTIONS.get(path);
  if (action) {
    const form = await readForm(request, site.desk.limits.bodyBytes);
    const result = await action(staffView, form);
    if (result instanceof Response) {
      return result;
    }
    return "content" in result
      ? page(staffDocument(staffView, result, await countWaiting(site.desk)))
      : redirect(view, form, result);
  }
  const part = !isPost && FRAGMENTS.get(path);
  if (part) {
    return page(await part(staffView));
  }
  const render = !isPost && PAGES.get(path);
  if (!render) {
    throw new PageError(404, "notFound");
  }
  const waiting = await countWaiting(site.desk);
  const shown = await render(staffView, waiting);
  return page(
    staffDocument(staffView, shown, waiting),
    200,
    hasScript(shown) ? SCRIPT_HEADERS : {},
  );
}

async function dispatch(view: View, address: string | undefined): Promise<Response> {
  const { site, request, path } = view;
  const isPost = request.method === "POST";
  if (path === "" || !(isPost || ["GET", "HEAD"].includes(request.method))) {
    throw new PageError(404, "notFound");
  }
  const asset = !isPost && ASSETS.get(path);
  if (asset) {
    const headers = { "content-type": asset.type, "cache-control": "max-age=31536000, immutable" };
    return new Response(asset.text, { headers });
  }
  if (site.desk.closing.aborted) {
    throw new PageError(503, "unavailable");
  }
  if (isPost && path === "/language") {
    return serveLanguage(view);
  }
  if (isPost && path === "/sign-in" && !site.authenticate) {
    return serveSignIn(view, address);
  }
  return serveStaff(view, isPost);
}

/** The error page for an exception. The details go to the endpoint's `onError`. */
function pageErrorOf({ desk }: Site, error: unknown): PageError {
  if (error instanceof PageError) {
    return error;
  }
  if (error instanceof EndpointError) {
    const reasons = { 404: "notFound", 409: "changed", 503: "unavailable" } as const;
    return new PageError(
      error.status,
      reasons[error.status as keyof typeof reasons] ?? "badRequest",
    );
  }
  desk.report(error, "console");
  return error instanceof DatabaseError
    ? new PageError(503, "unavailable")
    : new PageError(500, "internal");
}

/** Updates the chart's totals as the journal grows, so that no page has much to count. */
async function keepTotals({ desk }: Site): Promise<void> {
  const timer = { signal: desk.closing, ref: false };
  while (!desk.closing.aborted) {
    // The sleep rejects only on closing, which ends the loop.
    await sleep(CONSOLE_LIMITS.totalsMs, undefined, timer).catch(() => {});
    await desk.journal.updateTotals().catch((error) => {
      if (!desk.closing.aborted) {
        desk.report(error, "console");
      }
    });
  }
}

/**
 * The staff's pages for an endpoint. It throws unless it is given a credential.
 *
 * @example
 * const staffConsole = createConsole({ endpoint, password: process.env.CONSOLE_PASSWORD });
 * app.use("/console", toNodeListener(staffConsole));
 */
export function createConsole(options: ConsoleOptions): StaffConsole {
  const site = siteOf(options);
  void keepTotals(site);
  return {
    basePath: site.basePath,
    async fetch(request, connection) {
      const view = viewOf(site, request);
      const response = await dispatch(view, connection?.address).catch((error) => {
        const { status, reason } = pageErrorOf(site, error);
        return page(errorDocument(view, reason), status);
      });
      for (const [name, value] of Object.entries(HEADERS)) {
        response.headers.set(name, response.headers.get(name) ?? value);
      }
      return response;
    },
  };
}
