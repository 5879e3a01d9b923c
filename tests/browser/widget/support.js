// A page with the widget on one origin, and a real endpoint with a stand-in model on another.
import assert from "node:assert/strict";
import { after } from "node:test";
import {
  launchBrowser,
  newContext,
  openTab,
  STRICT_CSP,
  serveSite,
} from "../../support/browser.js";
import { eventually, listen, PATIENCE_MS, startEndpoint } from "../../support/endpoint.js";
import { providerReply, sse } from "../../support/provider-streams.js";
import { objectOf } from "../../support/server.js";

/** Markup that would run, fetch or restyle if it were ever read as HTML. */
export const HOSTILE = `<img src=/leak onerror=alert(1)>"'></p><style>*{color:red}</style>`;

export const TOOLS = [
  {
    name: "check_stock",
    description: "Say how many units of a product are in stock.",
    effect: "read",
    timeoutMs: PATIENCE_MS,
    inputSchema: objectOf({ sku: { type: "string", pattern: "^[A-Z0-9-]+$" } }),
  },
  {
    name: "book_repair",
    title: { en: "Book this repair?", fr: "Réserver cette réparation ?" },
    description: "Book a workshop slot.",
    inputSchema: objectOf({
      quantity: { type: "integer", minimum: 1 },
      phone: { type: "string", pattern: "^[0-9 ]{6,20}$" },
    }),
    askVisitor: ["phone"],
    timeoutMs: PATIENCE_MS,
    rules: [
      { require: "args.quantity <= 9", message: "We take nine bicycles at most." },
      { require: "args.quantity != 7", message: "Seven never fit.", private: true },
    ],
  },
  {
    name: "notify_sales",
    description: "Tell the sales team that a visitor is ready to buy.",
    confirm: "staff",
    inputSchema: objectOf({ summary: { type: "string" } }),
  },
  {
    name: "refund_order",
    description: "Refund an order.",
    effect: "destructive",
    audiences: ["staff"],
    inputSchema: objectOf({ order: { type: "string" } }),
  },
];

export const calling = (name, args = {}) => ({ calls: [{ name, arguments: args }] });
export const BOOKING = calling("book_repair", { quantity: 2 });
export const PHONE_NUMBER = "06 12 34 56 78";

let browser;

/** Keeps one Chromium for the tests of this process. */
export function useBrowser(extraArguments) {
  if (!browser) {
    browser = launchBrowser(extraArguments);
    after(async () => (await browser).close());
  }
}

const leavings = new WeakMap();

/**
 * What to do first when the test ends. Hooks run in the order in which they were added, so this is
 * called before any server is started: a page that outlived its server would log a failed request.
 */
function leavingsOf(t) {
  if (!leavings.has(t)) {
    leavings.set(t, []);
    t.after(() => Promise.all(leavings.get(t).map((leave) => leave())));
  }
  return leavings.get(t);
}

/** A reply whose stream halts after `text`, until `finish` is called. */
export function heldReply(text, rest = "") {
  const [, , ...opening] = providerReply("openai-chat", { text }).events.slice(0, -1);
  const [, , ...closing] = providerReply("openai-chat", { text: rest }).events;
  const { readable, writable } = new TextEncoderStream();
  const writer = writable.getWriter();
  const reply = () => {
    writer.write(sse(opening)).catch(() => {});
    return new Response(readable, { headers: { "content-type": "text/event-stream" } });
  };
  reply.finish = async () => {
    await writer.write(sse([...closing, "[DONE]"]));
    await writer.close();
  };
  reply.cancelled = writer.closed.catch(() => true);
  return reply;
}

/**
 * The model gives `replies` in turn: those of provider-streams.js, or functions that answer a
 * Response. `asked` holds the text of each request to it, and `runs` each run of a handler.
 */
async function startAssistant(
  t,
  origin,
  { identitySecret, tools = TOOLS, replies = [], handlers, limits, links },
) {
  const asked = [];
  const runs = [];
  const recording = ({ name }) => [
    name,
    (args, context) => {
      runs.push({ name, args });
      return handlers?.[name] ? handlers[name](args, context) : { ok: true };
    },
  ];
  async function model(request) {
    const turn = asked.push(await request.text());
    const reply = replies[turn - 1] ?? { text: `Unexpected turn ${turn}.` };
    const headers = { "content-type": "text/event-stream" };
    return typeof reply === "function"
      ? reply()
      : new Response(providerReply("openai-chat", reply, turn).stream, { headers });
  }

  const started = await startEndpoint(t, {
    manifest: { version: 1, tools, links },
    handlers: Object.fromEntries(tools.filter((tool) => !tool.run && !tool.builtin).map(recording)),
    model: { format: "openai-chat", name: "test", apiKey: "unused", fetch: model },
    allowedOrigins: [origin],
    identitySecret,
    limits,
  });
  return { ...started, asked, runs };
}

export function pageOf(body, lang = "en") {
  return `<!doctype html><html lang="${lang}"><meta charset="utf-8"><title>Shop</title>
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="/page.css">
    <script type="module" src="/page.js"></script>
    <main><h1>Shop</h1><a href="/">Home</a>${body}</main>`;
}

async function serve(t, site) {
  const server = await serveSite(site);
  t.after(() => server.close());
  return server.url;
}

/** Opens the site that `serveSite` makes of `site`. */
export async function openSite(t, site, options) {
  leavingsOf(t);
  return openOrigin(t, await serve(t, site), options);
}

/** The test fails on a CSP violation or on console output, unless `noise` matches it. */
export async function openOrigin(t, origin, { context: contextOptions, noise } = {}) {
  const context = await newContext(await browser, contextOptions);
  const tabs = [];
  let heard;
  leavingsOf(t).push(() => {
    heard = tabs.flatMap((tab) => [...tab.violations, ...tab.messages]);
    return context.close();
  });
  t.after(() => {
    assert.deepEqual(
      heard.filter((line) => !noise?.test(line)),
      [],
    );
  });

  async function newTab() {
    const tab = await openTab(context, origin);
    tabs.push(tab);
    return { ...tab, ...controlsOf(tab.page) };
  }
  return { ...(await newTab()), context, newTab, origin };
}

/**
 * Serves a page with `<callgate-chat ...attributes>`, and its assistant. `script` runs in the page,
 * with `chat` and `addLanguage` in scope; `policy` is its CSP, to which the endpoint is added.
 */
export async function serveChat(t, options = {}) {
  const { attributes = "inline", lang, script = "", css = "", policy = STRICT_CSP } = options;
  // The page's policy names the endpoint, and the endpoint names the page's origin.
  const url = await listen(t, { fetch: (...given) => assistant.endpoint.fetch(...given) });
  const files = {
    "/": pageOf(`<callgate-chat endpoint="${url}" ${attributes}></callgate-chat>`, lang),
    "/page.css": css,
    "/page.js": `import { addLanguage } from "/dist/widget.js";
      const chat = document.querySelector("callgate-chat"); ${script}`,
    ...options.site?.files,
  };
  const csp = `${policy}; connect-src 'self' ${url}`;
  const origin = await serve(t, { ...options.site, files, csp });
  const assistant = await startAssistant(t, origin, options);
  return { ...assistant, url, origin };
}

/** Opens what `serveChat` serves. */
export async function openChat(t, options = {}) {
  leavingsOf(t);
  const served = await serveChat(t, options);
  return { ...(await openOrigin(t, served.origin, options)), ...served };
}

function controlsOf(page) {
  const composer = page.locator("[part=composer] textarea");
  const card = page.locator("[part=card]");
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  return {
    composer,
    card,
    press,
    log: page.getByRole("log"),
    calls: page.locator("[part=call]"),
    alert: page.locator("[part=alert]"),
    async say(text) {
      await composer.fill(text);
      await composer.press("Enter");
    },
    /** Waits for a reply that has ended. While it streams, it is inert. */
    reply: (text) => page.locator(".log > .assistant:not([inert])", { hasText: text }).waitFor(),
    async confirmBooking() {
      await card.getByLabel("Phone").fill(PHONE_NUMBER);
      await press("Confirm");
    },
  };
}

/** Waits until `read` gives `expected`, and fails with the difference if it never does. */
export async function becomes(read, expected) {
  let failure;
  await eventually(async () => {
    const actual = await read();
    try {
      assert.deepEqual(actual, expected);
      return true;
    } catch (error) {
      failure = error;
    }
  }).catch((error) => Promise.reject(failure ?? error));
}

/** Waits until the locator's matches read exactly `texts`. */
export const reads = (locator, ...texts) => becomes(() => locator.allTextContents(), texts);

export const hasFocus = (locator) =>
  becomes(() => locator.evaluate((node) => node.matches(":focus")), true);
