// The static demo, bundled from demo/static and the package in dist/.
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build, context } from "esbuild";
import { buildManual } from "./manual.js";
import { root } from "./shell.js";

const SOURCES = [
  ...["main.ts", "style.css", "index.html", "icon.svg"].map((name) => `demo/static/${name}`),
  ...["city", "gravel", "cargo"].map((name) => `demo/shop/public/${name}.svg`),
];

/**
 * The playground draws with the widget's own code, which takes its style sheets as text.
 * @type {import("esbuild").Plugin}
 */
const widgetStyles = {
  name: "widget-styles",
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]js[\\/](widget|wording)[\\/].*\.css$/ }, ({ path }) => {
      return { contents: readFileSync(path), loader: "text" };
    });
  },
};

/**
 * Writes the site into `folder`. Answers the paths of the files that went into it.
 * @param {string} folder
 * @returns {Promise<string[]>}
 */
export async function buildDemo(folder) {
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: SOURCES,
    entryNames: "[name]",
    outdir: folder,
    loader: { ".html": "copy", ".svg": "copy", ".yaml": "text" },
    plugins: [widgetStyles],
    define: { TARBALL: `"callgate-${version}.tgz"` },
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2022",
    charset: "utf8",
    minify: true,
    metafile: true,
    logLevel: "warning",
  });
  // The package looks for its module beside the script that it ends up in.
  copyFileSync(join(root, "dist/callgate.wasm"), join(folder, "callgate.wasm"));
  buildManual(join(folder, "manual"));
  return Object.keys(metafile.inputs);
}

/**
 * Serves `folder` on loopback, at `PORT` or else at the first free port from 8000.
 * @param {string} folder
 * @param {Record<string, string | undefined>} environment
 * @returns {Promise<{ url: string, close: () => Promise<void> }>}
 */
export async function serveDemo(folder, { PORT }) {
  if (PORT && !/^\d+$/.test(PORT)) {
    throw new Error(`Expected PORT to be a port's number, got "${PORT}".`);
  }
  const server = await context({});
  const options = { servedir: folder, host: "127.0.0.1", port: PORT ? Number(PORT) : undefined };
  const { port } = await server.serve(options);
  return { url: `http://127.0.0.1:${port}/`, close: () => server.dispose() };
}
