// Builds dist/ from js/ and the module in wasm/prebuilt, or in the folder CALLGATE_MODULE names.
// With --release it adds the type declarations.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { bundleForBrowsers } from "./lib/browser-bundle.js";
import { writeManifestTypes } from "./lib/manifest-types.js";
import { PREBUILT } from "./lib/prebuilt.js";
import { root, run } from "./lib/shell.js";

/** Each file of dist/ that is loaded by name, and its source. A browser's are minified. */
const BROWSER_ENTRIES = {
  index: "js/index.ts",
  widget: "js/widget/index.ts",
  webmcp: "js/integrations/webmcp.ts",
  react: "js/integrations/react/index.ts",
};

/** These stay readable, so that a server's stack traces name their functions. */
const NODE_ENTRIES = {
  server: "js/server/index.ts",
  console: "js/console/index.ts",
  cli: "js/cli/index.ts",
  convert: "js/convert/index.ts",
  "ai-sdk": "js/integrations/ai-sdk/index.ts",
  "documents-worker": "js/server/plugins/documents/worker.ts",
};

const moduleFolder = resolve(process.env.CALLGATE_MODULE ?? PREBUILT);
const dist = join(root, "dist");
const { dependencies, peerDependencies } = JSON.parse(
  readFileSync(join(root, "package.json"), "utf8"),
);

const packages = Object.keys({ ...dependencies, ...peerDependencies });

// A process has one loaded module and one of each error class, whichever entries it imports. So
// Node's entries hold no copy of js/core: they import dist/core.js, which the browser's build makes.
const coreFolder = join(root, "js/core");
/** @type {Set<string>} */
const coreFiles = new Set();

/** @type {import("esbuild").Plugin} */
const importCore = {
  name: "import-core",
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*\/core\// }, ({ path, resolveDir }) => {
      const file = resolve(resolveDir, path);
      if (!file.startsWith(coreFolder)) {
        return undefined;
      }
      coreFiles.add(file);
      return { path: "./core.js", external: true };
    });
  },
};

writeManifestTypes();
rmSync(dist, { recursive: true, force: true });

await build({
  absWorkingDir: root,
  entryPoints: NODE_ENTRIES,
  outdir: dist,
  bundle: true,
  splitting: true,
  chunkNames: "node-[name]-[hash]",
  format: "esm",
  target: "es2022",
  charset: "utf8",
  loader: { ".css": "text" },
  external: ["node:*", ...packages],
  plugins: [importCore],
  logLevel: "warning",
});
await bundleForBrowsers({
  entries: BROWSER_ENTRIES,
  coreFiles: [...coreFiles].sort().map((file) => file.replace(/\.js$/, ".ts")),
  glue: join(moduleFolder, "callgate.js"),
  packages,
  folder: dist,
});
copyFileSync(join(moduleFolder, "callgate.wasm"), join(dist, "callgate.wasm"));

// For Node, webpack turns the module's address into a path of the site, where no file is. So the
// exports give it these entries, which bring the module along.
const base64 = readFileSync(join(dist, "callgate.wasm"), "base64");
writeFileSync(
  join(dist, "inline-module.js"),
  'import { loadCore } from "./index.js";\n' +
    `loadCore(Buffer.from("${base64}", "base64")).catch(console.error);\n`,
);
for (const entry of ["index", "server"]) {
  const text = `import "./inline-module.js";\nexport * from "./${entry}.js";\n`;
  writeFileSync(join(dist, `inline-${entry}.js`), text);
}

if (process.argv.includes("--release")) {
  run(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "js"]);
}
