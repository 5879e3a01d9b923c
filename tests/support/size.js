import { readFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";
import { buildSync } from "esbuild";

/** The Brotli bytes of a minified browser bundle of `source`. */
export function bundleBytes(source) {
  const { outputFiles } = buildSync({
    stdin: { contents: source, resolveDir: import.meta.dirname },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  });
  return brotliCompressSync(outputFiles[0].contents).length;
}

/** The Brotli bytes of everything that the `callgate` entry exports, and of its module. */
export function entryBytes() {
  const module = readFileSync(new URL("../../dist/callgate.wasm", import.meta.url));
  return {
    script: bundleBytes('export * from "callgate";'),
    module: brotliCompressSync(module).length,
  };
}
