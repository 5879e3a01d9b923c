// Chromium, and sites on loopback for it to visit.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { chromium } from "playwright-core";
import { root } from "../../scripts/lib/shell.js";
import { findChromium } from "../../scripts/lib/toolchain.js";
import { eventually, PATIENCE_MS } from "./endpoint.js";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** The tightest policy under which the core runs in the page. */
export const STRICT_CSP =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; require-trusted-types-for 'script'";

/** Options for `visit`. */
export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

export function launchBrowser(extraArguments = []) {
  return chromium.launch({
    executablePath: findChromium(),
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--disable-quic",
      // With no graphics card, Chromium would emulate one.
      "--disable-gpu",
      "--disable-software-rasterizer",
      ...extraArguments,
    ],
  });
}

/**
 * Serves a site on a free loopback port, and answers `{ url, close }`.
 * - `files`: text by path, such as `{ "/": "<!doctype html>...", "/page.js": "..." }`.
 * - `folders`: folders by path prefix. dist/ is at /dist/ unless this is given.
 * - `csp`: the policy of HTML pages. `scriptCsp`: that of scripts, which governs a worker.
 * - `fetch`: `(request) => Response`, for every other path.
 */
export async function serveSite(options = {}) {
  const { files = {}, folders = { "/dist/": join(root, "dist") }, csp, scriptCsp } = options;

  async function contentOf(path) {
    if (Object.hasOwn(files, path)) {
      return files[path];
    }
    const prefix = Object.keys(folders).find((candidate) => path.startsWith(candidate));
    if (prefix) {
      const name = path.slice(prefix.length) + (path.endsWith("/") ? "index.html" : "");
      return readFile(join(folders[prefix], name)).catch(() => undefined);
    }
  }

  async function respond(request) {
    const path = new URL(request.url).pathname;
    const content = await contentOf(path);
    if (content === undefined) {
      if (path === "/favicon.ico") {
        return new Response(null, { status: 204 });
      }
      return options.fetch?.(request) ?? new Response("Not found", { status: 404 });
    }
    const extension = extname(path) || ".html";
    const headers = new Headers({ "content-type": TYPES[extension] ?? "application/octet-stream" });
    const policy = { ".html": csp, ".js": scriptCsp }[extension];
    if (policy) {
      headers.set("content-security-policy", policy);
    }
    return new Response(content, { headers });
  }

  const server = createServer(getRequestListener(respond, { overrideGlobalObjects: false }));
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}

/** A browser context. Animations are off unless `options` say otherwise, since they are costly. */
export async function newContext(browser, options) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  return context;
}

/**
 * Opens `url` as a new visitor, with Playwright's context options (colorScheme, locale, PHONE...).
 * `prepare` gets the context first. Answers what `openTab` does, and `context` and `close`.
 */
export async function visit(browser, url, contextOptions = {}, prepare = () => {}) {
  const context = await newContext(browser, contextOptions);
  await prepare(context);
  return { ...(await openTab(context, url)), context, close: () => context.close() };
}

/**
 * Opens `url` in a tab. The lists grow as the page lives: `messages` (console output and uncaught
 * errors), `violations` (of the CSP) and `requests` (URLs).
 */
export async function openTab(context, url) {
  const page = await context.newPage();
  const messages = [];
  const violations = [];
  const requests = [];
  page.on("console", (message) => messages.push(`${message.type()}: ${message.text()}`));
  page.on("pageerror", (error) => messages.push(`uncaught: ${error.message}`));
  page.on("request", (request) => requests.push(request.url()));
  await page.exposeFunction("noteViolation", (violation) => violations.push(violation));
  await page.addInitScript(() => {
    addEventListener("securitypolicyviolation", (event) =>
      globalThis.noteViolation(`${event.effectiveDirective}: ${event.blockedURI}`),
    );
  });
  await page.goto(url);
  return { page, messages, violations, requests };
}

/** Closes a tab, and waits until `other` may take its Web Locks, which are released a little later. */
export async function closeTab(page, other) {
  await page.close();
  const isLocked = async () =>
    (await navigator.locks.query()).held.some(({ mode }) => mode === "exclusive");
  await eventually(async () => !(await other.evaluate(isLocked)));
}

/** What axe-core finds serious or critical on the page as it stands, one line a finding. */
export async function seriousFindings(page) {
  if (!(await page.evaluate(() => "axe" in globalThis))) {
    // Evaluated through the debugger, so that it works under any policy.
    await page.evaluate(readFileSync(join(root, "node_modules/axe-core/axe.min.js"), "utf8"));
  }
  const violations = await page.evaluate(async () => {
    // Colours are only meaningful once things have faded in.
    const animationsIn = (tree) => [
      ...tree.getAnimations(),
      ...[...tree.querySelectorAll("*")].flatMap((element) =>
        element.shadowRoot ? animationsIn(element.shadowRoot) : [],
      ),
    ];
    const finite = animationsIn(document).filter(
      (animation) => animation.effect.getComputedTiming().endTime !== Infinity,
    );
    await Promise.allSettled(finite.map((animation) => animation.finished));
    const options = { preload: false, resultTypes: ["violations"] };
    return (await globalThis.axe.run(document, options)).violations;
  });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}
