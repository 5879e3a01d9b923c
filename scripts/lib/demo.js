// The static demo, bundled from demo/static and the package in dist/.
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "./shell.js";

const SOURCES = [
  ...["main.ts", "style.css", "index.html", "icon.svg"].map((name) => `demo/static/${name}`),
  ...["city", "gravel", "cargo"].map((name) => `demo/shop/public/${name}.svg`),
];

/**
 * Replaces `folder` with the site. Answers the paths of the files that went into it.
 * @param {string} folder
 * @returns {Promise<string[]>}
 */
export async function buildDemo(folder) {
  rmSync(folder, { recursive: true, force: true });
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: SOURCES,
    entryNames: "[name]",
    outdir: folder,
    loader: { ".html": "copy", ".svg": "copy" },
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
  return Object.keys(metafile.inputs);
}
