// Finds or installs the PostgreSQL server that the tests start.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { findProgram } from "./shell.js";
import { condaEnvironment, installFromApt } from "./toolchain.js";

/** Debian keeps the server's programs off PATH. */
const DEBIAN = "/usr/lib/postgresql";

/** @returns {string | undefined} */
function installed() {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN) : [];
  const initdb =
    versions.map((version) => join(DEBIAN, version, "bin", "initdb")).find(existsSync) ??
    findProgram("initdb");
  return initdb && dirname(realpathSync(initdb));
}

/**
 * The folder that holds `initdb` and `pg_ctl`.
 * @returns {string}
 */
export function postgresFolder() {
  // Root runs the server as another user, who cannot read a conda environment in root's home.
  const isRoot = process.getuid?.() === 0;
  if (!installed() && !isRoot) {
    const prefix = condaEnvironment("postgresql-17", ["postgresql=17"]);
    if (prefix) {
      return join(prefix, "bin");
    }
  }
  const folder = installed() ?? (installFromApt("postgresql") && installed());
  if (!folder) {
    throw new Error("The server tests need PostgreSQL's `initdb` on PATH.");
  }
  return folder;
}
