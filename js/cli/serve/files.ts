// The widget's files and the owner's pages.
import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { compress } from "hono/compress";
import { etag } from "hono/etag";

export const WIDGET_PATH = "/callgate";

/** A name that starts with a dot, such as .env or .git. */
const HIDDEN = /\/\.(?!well-known\/)/;

/** Throws if the site would publish one of `files`. */
export function refuseExposure(site: string, files: (string | undefined)[]): void {
  for (const file of files.filter((each) => each !== undefined).filter(existsSync)) {
    const path = relative(realpathSync(site), realpathSync(file));
    if (path.split(sep)[0] !== ".." && !isAbsolute(path) && !HIDDEN.test(`/${path}`)) {
      throw new Error(`${file} is inside ${site}, so anyone could download it. Move it out.`);
    }
  }
}

export function createFiles(site: string | undefined): Hono {
  const app = new Hono();
  app.use(compress({ threshold: 0 }), etag(), async (context, next) => {
    if (HIDDEN.test(context.req.path)) {
      return context.notFound();
    }
    context.header("cache-control", "no-cache");
    context.header("x-content-type-options", "nosniff");
    return next();
  });

  // Another origin's page fetches a module script, and the WebAssembly beside it, under CORS.
  app.get(
    `${WIDGET_PATH}/:name{[\\w-]+\\.(?:js|js\\.map|wasm)}`,
    (context, next) => {
      context.header("access-control-allow-origin", "*");
      return next();
    },
    serveStatic({
      root: fileURLToPath(new URL(".", import.meta.url)),
      rewriteRequestPath: (path) => path.slice(WIDGET_PATH.length),
    }),
  );
  if (site !== undefined) {
    app.get("*", serveStatic({ root: resolve(site) }));
  }
  return app;
}
