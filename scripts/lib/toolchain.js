// Finds or installs the pinned compilers and headers. They live in the user's cache folder, so
// that every clone shares them and Emscripten builds its system libraries once.
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { findProgram, root, run } from "./shell.js";

const EMSCRIPTEN = "4.0.9";
const LLVM = "22.1.0";
const NATIVE_PACKAGES = [
  ...["clangxx", "compiler-rt", "clang-tools", "clang-format"].map((name) => `${name}=${LLVM}`),
  "catch2=3.16.0",
  "nlohmann_json=3.12.0",
  "cmake=4",
  "ninja=1",
];

/** The oldest and the newest major version of Node that the package is tested on. */
export const NODE_VERSIONS = [20, 24];

const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "callgate");
const conda = findProgram("micromamba", "mamba", "conda");

/**
 * A folder of the cache, filled by `install` unless an earlier install ran to its end.
 * @param {string} name
 * @param {(folder: string) => void} install
 * @returns {string}
 */
function cached(name, install) {
  const folder = join(cache, name);
  const finished = join(folder, ".finished");
  if (!existsSync(finished)) {
    console.log(`Installing ${name} in ${cache}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(cache, { recursive: true });
    install(folder);
    writeFileSync(finished, "");
  }
  return folder;
}

/**
 * A cached conda-forge environment, or undefined on a machine with no conda client.
 * @param {string} name
 * @param {string[]} packages
 * @returns {string | undefined}
 */
export function condaEnvironment(name, packages) {
  const channel = ["--override-channels", "-c", "conda-forge"];
  return (
    conda &&
    cached(name, (folder) => run(conda, ["create", "-yq", "-p", folder, ...channel, ...packages]))
  );
}

/**
 * The folder that holds a major version of `node`: this process's own, else conda-forge's, if any.
 * @param {number} version
 * @returns {string | undefined}
 */
export function nodeFolder(version) {
  if (process.version.startsWith(`v${version}.`)) {
    return dirname(process.execPath);
  }
  const prefix = condaEnvironment(`node-${version}`, [`nodejs=${version}`]);
  return prefix && join(prefix, "bin");
}

/**
 * Installs Debian packages. Answers false on a machine without apt.
 * @param {...string} packages
 * @returns {boolean}
 */
export function installFromApt(...packages) {
  if (!findProgram("apt-get")) {
    return false;
  }
  const [program, ...prefix] = process.getuid?.() === 0 ? ["env"] : ["sudo", "env"];
  const apt = [...prefix, "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"];
  run(program, [...apt, "update"]);
  run(program, [...apt, "install", "-y", "--no-install-recommends", ...packages]);
  return true;
}

/** @returns {string | undefined} the conda environment of the native tools */
function nativePrefix() {
  return condaEnvironment(`native-${LLVM}`, NATIVE_PACKAGES);
}

/**
 * The path of clang++, clang-format, clang-tidy, cmake, ctest or ninja.
 * @param {string} name
 * @returns {string}
 */
export function nativeProgram(name) {
  const prefix = nativePrefix();
  const path = prefix ? join(prefix, "bin", name) : findProgram(name);
  if (!path) {
    throw new Error(
      `${name} is not on PATH. Install micromamba, and this command fetches the rest; or install LLVM ${LLVM}, CMake and Ninja.`,
    );
  }
  return path;
}

/**
 * CMake options that locate the libraries. CMake fetches whichever these do not supply.
 * @returns {string[]}
 */
export function libraryOptions() {
  const options = [];
  const prefix = nativePrefix();
  if (prefix) {
    options.push(
      `-Dnlohmann_json_DIR=${join(prefix, "share/cmake/nlohmann_json")}`,
      `-DCatch2_DIR=${join(prefix, "lib/cmake/Catch2")}`,
    );
  }
  const valijson = "/usr/include/valijson";
  if (existsSync(valijson) || installFromApt("libvalijson-dev")) {
    // Emscripten must not see the rest of /usr/include.
    const include = cached("valijson", (folder) => {
      mkdirSync(folder);
      symlinkSync(valijson, join(folder, "valijson"));
    });
    options.push(`-DVALIJSON_INCLUDE_DIR=${include}`);
  }
  return options;
}

/**
 * Emscripten's `emcmake` and the environment to build in: from PATH, else conda-forge, else emsdk.
 * @returns {{ emcmake: string, environment: Record<string, string> }}
 */
export function emscripten() {
  const onPath = findProgram("emcmake");
  if (onPath) {
    return { emcmake: onPath, environment: {} };
  }

  const prefix = condaEnvironment(`emscripten-${EMSCRIPTEN}`, [`emscripten=${EMSCRIPTEN}`]);
  if (prefix) {
    const bin = join(prefix, "bin");
    const environment = {
      PATH: bin + delimiter + process.env.PATH,
      EM_LLVM_ROOT: bin,
      // conda-forge pins a Binaryen that is too old for this Emscripten's optimised links.
      EM_BINARYEN_ROOT: join(root, "node_modules", "binaryen"),
    };
    return { emcmake: join(bin, "emcmake"), environment };
  }

  const sdk = cached(`emsdk-${EMSCRIPTEN}`, (folder) => {
    const repository = "https://github.com/emscripten-core/emsdk.git";
    run("git", ["clone", "--depth=1", `--branch=${EMSCRIPTEN}`, repository, folder]);
    run(join(folder, "emsdk"), ["install", EMSCRIPTEN]);
    run(join(folder, "emsdk"), ["activate", EMSCRIPTEN]);
  });
  const emcmake = join(sdk, "upstream", "emscripten", "emcmake");
  return { emcmake, environment: { PATH: dirname(emcmake) + delimiter + process.env.PATH } };
}

/**
 * Makes sure that Chromium is on PATH for the browser tests.
 * @returns {void}
 */
export function installChromium() {
  if (!findProgram("chromium", "chromium-browser") && !installFromApt("chromium")) {
    throw new Error("The browser tests need `chromium` on PATH.");
  }
}
