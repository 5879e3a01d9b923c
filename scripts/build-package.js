// Builds dist/ from js/ and the module in wasm/prebuilt, or in the folder CALLGATE_MODULE names.
// With --release it adds the type declarations.
import { copyFileSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { PREBUILT } from "./lib/prebuilt.js";
import { root, run } from "./lib/shell.js";

/** Each file of dist/ that is loaded by name, and its source. */
const ENTRIES = {
  index: "js/index.ts",
  widget: "js/widget/index.ts",
  webmcp: "js/integrations/webmcp.ts",
  server: "js/server/index.ts",
  console: "js/console/index.ts",
  cli: "js/cli/index.ts",
  "ai-sdk": "js/integrations/ai-sdk/index.ts",
};

const moduleFolder = resolve(process.env.CALLGATE_MODULE ?? PREBUILT);
const dist = join(root, "dist");
const { dependencies, peerDependencies } = JSON.parse(
  readFileSync(join(root, "package.json"), "utf8"),
);

/** @type {import("esbuild").BuildOptions} */
const options = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  format: "esm",
  target: "es2022",
  charset: "utf8",
  minify: true,
  // Node prints the whole line on which an uncaught error was thrown.
  lineLimit: 200,
  sourcemap: true,
  loader: { ".css": "text" },
  alias: { "callgate-glue": join(moduleFolder, "callgate.js") },
  external: ["node:*", ...Object.keys({ ...dependencies, ...peerDependencies })],
  logLevel: "warning",
};

rmSync(dist, { recursive: true, force: true });

// One build for all entries, so that they share one loaded module and one of each error class.
// Chunks stay beside callgate.wasm, which they find through import.meta.url.
await build({ ...options, entryPoints: ENTRIES, splitting: true, chunkNames: "[name]-[hash]" });

// The worker imports no chunk, since a bundler copies it as a lone asset.
await build({ ...options, entryPoints: { worker: "js/client/worker.ts" } });
copyFileSync(join(moduleFolder, "callgate.wasm"), join(dist, "callgate.wasm"));

if (process.argv.includes("--release")) {
  run(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "js"]);
}
