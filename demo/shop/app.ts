// The sample shop: its page, the assistant's endpoint and the staff console, behind one `fetch`.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { serveStatic } from "@hono/node-server/serve-static";
import { createConsole } from "callgate/console";
import { createEndpoint, type ModelOptions, type NotifyOptions } from "callgate/server";
import { Hono } from "hono";
import { deleteCookie, setCookie } from "hono/cookie";
import { parse } from "hono/utils/cookie";
import { scriptedModel } from "../model/scripted.js";
import { handlers } from "./handlers.js";
import { CUSTOMER, ordersOf } from "./orders.js";
import { LABELS } from "./public/labels.js";
import { withDocuments } from "./script/documents.js";
import { shopScript } from "./script.js";

export interface ShopOptions {
  database: string;
  consolePassword: string;
  /** Without one, the scripted model answers. */
  model?: ModelOptions | undefined;
  notify?: NotifyOptions;
}

const POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "require-trusted-types-for 'script'",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join("; ");

/** The parts of the page that say that the model is scripted. */
const SCRIPTED_NOTES = /<!-- scripted -->.*?<!-- \/scripted -->/gs;

const here = dirname(fileURLToPath(import.meta.url));
const packageFiles = dirname(fileURLToPath(import.meta.resolve("callgate/widget")));

const SYSTEM_PROMPT =
  "You are the assistant of Rayon, a bicycle shop in Lyon. Answer briefly, in the visitor's " +
  "language, and use the tools rather than guess.";

export async function createShop({ database, consolePassword, model, notify }: ShopOptions) {
  // This stands for your site's own sign-in. Here one button signs anybody in as the one customer.
  const customerOf = (request: Request) =>
    parse(request.headers.get("cookie") ?? "").shop === CUSTOMER ? CUSTOMER : undefined;

  const endpoint = await createEndpoint({
    manifest: readFileSync(join(here, "manifest.json"), "utf8"),
    tools: [{ builtin: "documents" }],
    documents: join(here, "documents"),
    notify,
    transcripts: true,
    handlers,
    identify(request) {
      const id = customerOf(request);
      return id ? { audience: "member", user: { id } } : undefined;
    },
    database,
    basePath: "/api/assistant",
    model: model
      ? { ...model, system: model.system || SYSTEM_PROMPT }
      : {
          format: "openai-chat",
          name: "scripted",
          fetch: scriptedModel(withDocuments(shopScript)),
        },
  });
  const staff = createConsole({
    endpoint,
    password: consolePassword,
    title: "Rayon",
    labels: LABELS,
  });
  const page = readFileSync(join(here, "index.html"), "utf8");

  const app = new Hono<{ Bindings: { address?: string } }>();
  app.all("/api/assistant/*", ({ req, env }) => endpoint.fetch(req.raw, env));
  app.all("/console/*", ({ req, env }) => staff.fetch(req.raw, env));
  app.get("/account", ({ req, json }) => json({ orders: ordersOf(customerOf(req.raw)) }));
  app.post("/account", (context) => {
    setCookie(context, "shop", CUSTOMER, { httpOnly: true, sameSite: "Strict" });
    return context.body(null, 204);
  });
  app.delete("/account", (context) => {
    deleteCookie(context, "shop");
    return context.body(null, 204);
  });
  app.get("/", ({ html }) =>
    html(model ? page.replace(SCRIPTED_NOTES, "") : page, 200, {
      "content-security-policy": POLICY,
    }),
  );
  const rewriteRequestPath = (path: string) => path.slice("/callgate".length);
  app.get("/callgate/*", serveStatic({ root: packageFiles, rewriteRequestPath }));
  app.get("*", serveStatic({ root: join(here, "public") }));

  return { endpoint, fetch: app.fetch };
}
