// Finds or installs Emscripten: the pinned one from conda-forge, else one on PATH, else emsdk's.
import { spawnSync } from "node:child_process";
import { delimiter, dirname, join } from "node:path";
import { attempt, findProgram } from "./shell.js";
import { cached, condaEnvironment } from "./toolchain.js";

const VERSION = "4.0.9";
const BINARYEN = "121";

/**
 * @typedef {object} Emscripten
 * @property {string} emcmake
 * @property {Record<string, string>} environment to build in
 * @property {string[]} options for CMake
 */

/**
 * @param {string} folder that holds `emcmake`
 * @param {Record<string, string>} [environment]
 * @param {string[]} [options]
 * @returns {Emscripten}
 */
function installedIn(folder, environment = {}, options = []) {
  const PATH = folder + delimiter + process.env.PATH;
  return { emcmake: join(folder, "emcmake"), environment: { PATH, ...environment }, options };
}

/** @returns {Emscripten | undefined} */
function fromConda() {
  const prefix = condaEnvironment(`emscripten-${VERSION}`, [`emscripten=${VERSION}`]);
  // That package pins a Binaryen that is too old for its own optimised links. This one is enough,
  // though Emscripten expects a later one.
  const binaryen = prefix && condaEnvironment(`binaryen-${BINARYEN}`, [`binaryen=${BINARYEN}`]);
  if (!prefix || !binaryen) {
    return undefined;
  }
  const bin = join(prefix, "bin");
  return installedIn(bin, { EM_LLVM_ROOT: bin, EM_BINARYEN_ROOT: binaryen }, [
    "-DCMAKE_EXE_LINKER_FLAGS=-Wno-version-check",
  ]);
}

/** @returns {Emscripten | undefined} */
function fromPath() {
  const emcmake = findProgram("emcmake");
  if (!emcmake) {
    return undefined;
  }
  const folder = dirname(emcmake);
  const { stdout } = spawnSync(join(folder, "emcc"), ["-dumpversion"], { encoding: "utf8" });
  const isRecent = Number.parseInt(stdout, 10) >= Number.parseInt(VERSION, 10);
  return isRecent ? installedIn(folder) : undefined;
}

/** @returns {Emscripten | undefined} */
function fromEmsdk() {
  const repository = "https://github.com/emscripten-core/emsdk.git";
  const sdk = cached(
    `emsdk-${VERSION}`,
    (folder) =>
      attempt("git", ["clone", "--depth=1", `--branch=${VERSION}`, repository, folder]) &&
      attempt(join(folder, "emsdk"), ["install", VERSION]) &&
      attempt(join(folder, "emsdk"), ["activate", VERSION]),
  );
  return sdk ? installedIn(join(sdk, "upstream", "emscripten")) : undefined;
}

/** @returns {Emscripten | undefined} */
export function findEmscripten() {
  return fromConda() ?? fromPath() ?? fromEmsdk();
}

/** @returns {Emscripten} */
export function emscripten() {
  const found = findEmscripten();
  if (!found) {
    throw new Error(
      `Building the module needs Emscripten ${VERSION}. Put it on PATH, or install micromamba, and this command fetches it.`,
    );
  }
  return found;
}
