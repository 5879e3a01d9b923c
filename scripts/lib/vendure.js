// Vendure, against which tests/shops runs the example for it. It is 170 MB, so it stays out of
// package.json and is kept in the user's cache folder.
import { attempt } from "./shell.js";
import { cached } from "./toolchain.js";

const VERSION = "3.7.3";

/**
 * The folder in which it is installed. Throws if it cannot be.
 * @returns {string}
 */
export function installVendure() {
  const packages = [`@vendure/core@${VERSION}`, "sql.js@1"];
  const quiet = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  const folder = cached(`vendure-${VERSION}`, (path) =>
    attempt("npm", ["install", "--prefix", path, ...quiet, ...packages]),
  );
  if (!folder) {
    throw new Error(`Vendure ${VERSION} could not be installed.`);
  }
  return folder;
}
