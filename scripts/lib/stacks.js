// The other stacks that the package is tested in: Next.js, PHP and FastAPI.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, findProgram } from "./shell.js";
import { cached, condaEnvironment, installFromApt } from "./toolchain.js";

const NEXT = "16.5.3";
const NEXT_PACKAGES = [
  `next@${NEXT}`,
  "react@19",
  "react-dom@19",
  "typescript@5",
  "@types/react@19",
  "@types/node@20",
];

/** Debian's HttpFoundation, with which the Symfony controller is tested. */
export const SYMFONY = "/usr/share/php/Symfony/Component/HttpFoundation/autoload.php";

/**
 * A folder that has Next.js installed. An app in a folder below it finds those packages.
 * @returns {string}
 */
export function nextFolder() {
  const folder = cached(`next-${NEXT}`, (path) => {
    mkdirSync(path);
    writeFileSync(join(path, "package.json"), "{}\n");
    return attempt("npm", ["install", "--prefix", path, "--ignore-scripts", ...NEXT_PACKAGES]);
  });
  if (!folder) {
    throw new Error("Next.js could not be installed.");
  }
  return folder;
}

/**
 * Makes sure that php, composer and phpcs are on PATH.
 * @returns {void}
 */
export function installPhp() {
  const hasPrograms = () => ["php", "composer", "phpcs"].every((name) => findProgram(name));
  if (!hasPrograms() || !existsSync(SYMFONY)) {
    installFromApt("php-cli", "composer", "php-codesniffer", "php-symfony-http-foundation");
  }
  if (!hasPrograms()) {
    throw new Error("The PHP package's checks need `php`, `composer` and `phpcs` on PATH.");
  }
}

/**
 * The folder of a `python` and a `uvicorn` that have FastAPI and PyJWT.
 * @returns {string}
 */
export function pythonFolder() {
  const prefix =
    condaEnvironment("fastapi", ["python=3.12", "fastapi-core", "uvicorn", "pyjwt"]) ??
    cached(
      "fastapi-venv",
      (path) =>
        attempt("python3", ["-m", "venv", path]) &&
        attempt(join(path, "bin/pip"), ["install", "-q", "fastapi", "uvicorn", "pyjwt"]),
    );
  if (!prefix) {
    throw new Error("FastAPI could not be installed. It needs micromamba, or Python with venv.");
  }
  return join(prefix, "bin");
}
