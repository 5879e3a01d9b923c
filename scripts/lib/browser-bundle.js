// The files of dist/ that a browser downloads. Rolldown makes them, since its minifier and its
// choice of chunks leave a visitor a tenth less to fetch than esbuild's.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { transform } from "esbuild";
import { build } from "rolldown";
import { minify } from "terser";
import { root } from "./shell.js";

const CORE_ENTRY = "\0core";

/**
 * Styles are imported as text, which no minifier would look into.
 * @type {import("rolldown").Plugin}
 */
const minifiedStyles = {
  name: "minified-styles",
  load: {
    filter: { id: /\.css$/ },
    async handler(path) {
      const source = readFileSync(path, "utf8");
      const { code } = await transform(source, { loader: "css", minify: true, charset: "utf8" });
      return { code, moduleType: "text" };
    },
  },
};

/**
 * @param {string[]} files
 * @returns {import("rolldown").Plugin}
 */
function coreEntry(files) {
  const code = files.map((file) => `export * from ${JSON.stringify(file)};`).join("\n");
  return {
    name: "core-entry",
    resolveId: (path) => (path === CORE_ENTRY ? path : null),
    load: (id) => (id === CORE_ENTRY ? code : null),
  };
}

/**
 * The widget uses only marked's lexer. marked sets its HTML renderer up as it loads, which a bundler
 * drops only if told that doing so has no effects. That is not true of our own code, so marked is
 * bundled by itself first.
 * @type {import("rolldown").Plugin}
 */
const markedLexer = {
  name: "marked-lexer",
  async load(path) {
    if (path !== join(root, "js/widget/lexer.ts")) {
      return null;
    }
    const { output } = await build({
      input: path,
      treeshake: { propertyReadSideEffects: false, propertyWriteSideEffects: false },
      write: false,
    });
    const compress = { passes: 4, pure_getters: true, pure_new: true };
    return (await minify(output[0].code, { module: true, compress })).code;
  },
};

/**
 * Terser saves a little more. It also breaks lines, since Node runs the client's chunk too, and
 * prints the whole line on which an uncaught error was thrown.
 * @param {string} path
 * @returns {Promise<void>}
 */
async function minifyAgain(path) {
  const { code, map } = await minify(readFileSync(path, "utf8"), {
    module: true,
    ecma: 2020,
    compress: { passes: 3, sequences: false },
    format: { semicolons: false },
    sourceMap: {
      content: readFileSync(`${path}.map`, "utf8"),
      url: `${basename(path)}.map`,
      includeSources: true,
    },
  });
  writeFileSync(path, String(code));
  writeFileSync(`${path}.map`, String(map));
}

/**
 * @param {object} options
 * @param {Record<string, string>} options.entries sources, by the name of their file in `folder`
 * @param {string[]} options.coreFiles what core.js exports, for Node's entries
 * @param {string} options.glue the module's
 * @param {string[]} options.packages those that stay imports
 * @param {string} options.folder
 * @returns {Promise<void>}
 */
export async function bundleForBrowsers({ entries, coreFiles, glue, packages, folder }) {
  /** @type {import("rolldown").BuildOptions} */
  const common = {
    cwd: root,
    external: (path) => packages.some((name) => path === name || path.startsWith(`${name}/`)),
    resolve: { alias: { "callgate-glue": glue } },
    transform: { target: "es2022" },
    checks: { pluginTimings: false, moduleLevelDirective: false },
  };
  const output = { dir: folder, minify: true, comments: false, sourcemap: true };

  const bundle = await build({
    ...common,
    input: { ...entries, core: CORE_ENTRY },
    plugins: [coreEntry(coreFiles), markedLexer, minifiedStyles],
    output: {
      ...output,
      // Chunks stay beside callgate.wasm, which they find through import.meta.url.
      chunkFileNames: "[name]-[hash].js",
      // A few large files compress better than many small ones. Each takes what its source imports.
      codeSplitting: {
        groups: [
          { name: "client", test: /client[\\/](client\.ts|store[\\/])/ },
          { name: "page", test: /(chat|confirm)-element\.ts/ },
          { name: "chat", test: /chat[\\/]start\.ts|form[\\/]card\.ts/ },
        ],
      },
    },
  });

  // The worker imports no chunk, since a bundler copies it as a lone asset.
  await build({ ...common, input: { worker: "js/client/worker.ts" }, output });

  for (const { name = "", fileName } of bundle.output) {
    if (["page", "client", "chat", "cipher"].includes(name) && fileName.endsWith(".js")) {
      await minifyAgain(join(folder, fileName));
    }
  }
}
