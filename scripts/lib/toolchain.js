// Finds or installs programs and headers. The pinned ones live in the user's cache folder, so that
// every clone shares them. Without a conda client, the system's own are used.
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { attempt, findProgram } from "./shell.js";

const LLVM = "22.1.0";
const NATIVE_PACKAGES = [
  ...["clangxx", "compiler-rt", "clang-tools", "clang-format"].map((name) => `${name}=${LLVM}`),
  "catch2=3.16.0",
  "nlohmann_json=3.12.0",
  "cmake=4",
  "ninja=1",
];

/** The Debian package of each program that can do without conda. */
const DEBIAN_PACKAGES = new Map([
  ["c++", "g++"],
  ["cmake", "cmake"],
  ["ctest", "cmake"],
  ["ninja", "ninja-build"],
]);

/** The oldest and the newest major version of Node that the package is tested on. */
export const NODE_VERSIONS = [20, 24];

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "callgate");
const conda = findProgram("micromamba", "mamba", "conda");

/** @type {Set<string>} what this process has failed to install, and does not try again */
const unavailable = new Set();

/**
 * A folder of the cache, filled by `install` unless an earlier install ran to its end.
 * @param {string} name
 * @param {(folder: string) => boolean} install answers whether it succeeded
 * @returns {string | undefined}
 */
export function cached(name, install) {
  const folder = join(cache, name);
  const finished = join(folder, ".finished");
  if (!existsSync(finished) && !unavailable.has(name)) {
    console.log(`Installing ${name} in ${cache}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(cache, { recursive: true });
    if (install(folder)) {
      writeFileSync(finished, "");
    } else {
      unavailable.add(name);
    }
  }
  return existsSync(finished) ? folder : undefined;
}

/**
 * A cached conda-forge environment, or undefined where it cannot be had.
 * @param {string} name
 * @param {string[]} packages
 * @returns {string | undefined}
 */
export function condaEnvironment(name, packages) {
  const wanted = ["--override-channels", "-c", "conda-forge", ...packages];
  return (
    conda && cached(name, (folder) => attempt(conda, ["create", "-yq", "-p", folder, ...wanted]))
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
 * Installs Debian packages, and answers whether it did. It needs root, or CALLGATE_SUDO=1 as leave
 * to run `sudo`; otherwise it only says what to install.
 * @param {...string} packages
 * @returns {boolean}
 */
export function installFromApt(...packages) {
  if (!findProgram("apt-get")) {
    return false;
  }
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && process.env.CALLGATE_SUDO !== "1") {
    const names = packages.join(" ");
    console.log(`Missing ${names}. Run \`sudo apt-get install ${names}\`, or set CALLGATE_SUDO=1.`);
    return false;
  }
  const [program, ...prefix] = isRoot ? ["env"] : ["sudo", "env"];
  const apt = [...prefix, "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"];
  return (
    attempt(program, [...apt, "update"]) &&
    attempt(program, [...apt, "install", "-y", "--no-install-recommends", ...packages])
  );
}

/**
 * The conda environment of the pinned LLVM, which sanitisers, fuzzers and linters need.
 * @returns {string | undefined}
 */
export function pinnedTools() {
  return condaEnvironment(`native-${LLVM}`, NATIVE_PACKAGES);
}

/**
 * The path of c++, cmake, ctest, ninja, clang-format or clang-tidy: the pinned one, else the
 * system's.
 * @param {string} name
 * @returns {string}
 */
export function nativeProgram(name) {
  const prefix = pinnedTools();
  if (prefix) {
    return join(prefix, "bin", name === "c++" ? "clang++" : name);
  }
  const debian = DEBIAN_PACKAGES.get(name);
  const path = findProgram(name) ?? (debian && installFromApt(debian) && findProgram(name));
  if (!path) {
    throw new Error(
      `${name} is not on PATH. Install it, or install micromamba, and this command fetches the rest.`,
    );
  }
  return path;
}

/**
 * Whether a folder of headers is in /usr/include, once its Debian package has been asked for.
 * @param {string} name
 * @param {string} debian
 * @returns {boolean}
 */
function hasHeaders(name, debian) {
  return existsSync(join("/usr/include", name)) || installFromApt(debian);
}

/**
 * CMake options that locate the libraries. CMake finds or fetches whichever these do not supply.
 * @returns {string[]}
 */
export function libraryOptions() {
  const options = [];
  const prefix = pinnedTools();
  if (prefix) {
    options.push(
      `-Dnlohmann_json_DIR=${join(prefix, "share/cmake/nlohmann_json")}`,
      `-DCatch2_DIR=${join(prefix, "lib/cmake/Catch2")}`,
    );
  } else {
    hasHeaders("nlohmann", "nlohmann-json3-dev");
    hasHeaders("catch2", "catch2");
  }
  if (hasHeaders("valijson", "libvalijson-dev")) {
    // Emscripten must not see the rest of /usr/include.
    const include = cached("valijson", (folder) => {
      mkdirSync(folder);
      symlinkSync("/usr/include/valijson", join(folder, "valijson"));
      return true;
    });
    options.push(`-DVALIJSON_INCLUDE_DIR=${include}`);
  }
  return options;
}

/**
 * The headless shell comes first, since it opens a page in a third of the time.
 * @returns {string | undefined}
 */
export function findChromium() {
  return findProgram("chromium-headless-shell", "chromium", "chromium-browser");
}

/**
 * Makes sure that Chromium is on PATH for the browser tests.
 * @returns {void}
 */
export function installChromium() {
  if (!findProgram("chromium-headless-shell")) {
    installFromApt("chromium-headless-shell");
  }
  if (!findChromium() && !installFromApt("chromium")) {
    throw new Error("The browser tests need `chromium` on PATH.");
  }
}

/**
 * Makes sure that Firefox and WebKit can be driven too.
 * @returns {void}
 */
export function installOtherBrowsers() {
  const missing = [
    findProgram("firefox-esr", "firefox") ? [] : ["firefox-esr"],
    findProgram("WebKitWebDriver") ? [] : ["webkit2gtk-driver"],
    findProgram("xvfb-run") && findProgram("xauth") ? [] : ["xvfb", "xauth"],
  ].flat();
  if (missing.length > 0 && !installFromApt(...missing)) {
    throw new Error(`The tests in three browsers need Debian's ${missing.join(", ")}.`);
  }
}
