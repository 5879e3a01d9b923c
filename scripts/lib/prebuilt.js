// wasm/prebuilt holds the module, so that using the package needs no compiler. Its stamp is a
// digest of everything that the module is built from.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { filesIn, root } from "./shell.js";

export const PREBUILT = join(root, "wasm", "prebuilt");
export const STAMP = join(PREBUILT, "sources.sha256");
export const MODULE_FILES = ["callgate.js", "callgate.wasm"];

/** @returns {string} */
export function sourceDigest() {
  const sources = filesIn(["src", "wasm"], /\.(cpp|hpp|inc|cmake)$/);
  const hash = createHash("sha256");
  for (const path of ["CMakeLists.txt", "manifest.schema.json", ...sources]) {
    hash
      .update(`${path}\0`)
      .update(readFileSync(join(root, path)))
      .update("\0");
  }
  return `${hash.digest("hex")}\n`;
}

/**
 * Throws unless wasm/prebuilt was built from these sources.
 * @returns {void}
 */
export function checkPrebuilt() {
  if (readFileSync(STAMP, "utf8") !== sourceDigest()) {
    throw new Error("wasm/prebuilt was built from other sources. Run `npm run prebuilt`.");
  }
}
