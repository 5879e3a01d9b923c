// The files of dist/ that a browser downloads. Rolldown makes them, since its minifier and its
// choice of chunks leave a visitor a tenth less to fetch than esbuild's.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { transform } from "esbuild";
import { build } from "rolldown";
import { root } from "./shell.js";
import { wrapLines } from "./wrap-lines.js";

const CORE_ENTRY = "\0core";
const MARKED = "\0marked/";
const MARKED_ENTRY = `export { _Lexer as Lexer } from "./Lexer.ts";
export { _Tokenizer as Tokenizer } from "./Tokenizer.ts";`;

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
 * Lets the bundler drop the parts of marked that the widget leaves off. The function that builds
 * its patterns gets a name that nothing else has, so that it can be declared pure.
 * @param {string} source
 * @returns {string}
 */
function withoutUnusedOptions(source) {
  return source
    .replace(/this\.options\.(pedantic|extensions|hooks)/g, "(undefined)")
    .replace(/^ +pedantic: .*/gm, "")
    .replace(/\bedit\(/g, "markedPattern(");
}

/**
 * The widget uses only marked's lexer, but its one published file sets up the HTML renderer too, in
 * a way that no bundler can drop. So the lexer is built from the sources in marked's source map.
 * Its version is held at 18.1, since later ones are 3.6 KB larger.
 * @returns {import("rolldown").Plugin}
 */
function markedLexer() {
  const map = join(root, "node_modules/marked/lib/marked.esm.js.map");
  const { sources, sourcesContent } = JSON.parse(readFileSync(map, "utf8"));
  return {
    name: "marked-lexer",
    resolveId(path, importer) {
      return path === "marked" || importer?.startsWith(MARKED) ? MARKED + basename(path) : null;
    },
    load(id) {
      if (!id.startsWith(MARKED)) {
        return null;
      }
      const source = sourcesContent[sources.indexOf(`../src/${basename(id)}`)];
      const code = basename(id) === "marked" ? MARKED_ENTRY : withoutUnusedOptions(source);
      return { code, moduleType: "ts" };
    },
  };
}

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
    plugins: [coreEntry(coreFiles), markedLexer(), minifiedStyles],
    treeshake: { manualPureFunctions: ["markedPattern"] },
    output: {
      ...output,
      // Chunks stay beside callgate.wasm, which they find through import.meta.url.
      chunkFileNames: "[name]-[hash].js",
      // A few large files compress better than many small ones. Each takes what its source imports.
      codeSplitting: {
        groups: [
          { name: "client", test: /client[\\/](client\.ts|store[\\/])/ },
          { name: "wording", test: /wording[\\/]preview\.ts/ },
          { name: "page", test: /(chat|confirm)-element\.ts/ },
          { name: "chat", test: /chat[\\/]start\.ts|form[\\/]card\.ts/ },
        ],
      },
    },
  });

  // The worker imports no chunk, since a bundler copies it as a lone asset.
  await build({ ...common, input: { worker: "js/client/worker.ts" }, output });

  // Node runs the client's chunk too.
  for (const chunk of bundle.output) {
    if (chunk.type === "chunk" && chunk.name === "client" && chunk.map) {
      const path = join(folder, chunk.fileName);
      const map = JSON.parse(readFileSync(`${path}.map`, "utf8"));
      const { code, mappings } = wrapLines(chunk.code, map.mappings);
      writeFileSync(path, code);
      writeFileSync(`${path}.map`, JSON.stringify({ ...map, mappings }));
    }
  }
}
