// The two builds of CMakeLists.txt: build/native (sanitised, with tests) and build/wasm.
import { execFileSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { filesIn, run } from "./shell.js";
import { emscripten, libraryOptions, nativeProgram } from "./toolchain.js";

export const NATIVE_BUILD = "build/native";
export const WASM_BUILD = "build/wasm";

/**
 * @param {string} folder
 * @returns {string[]}
 */
function configureOptions(folder) {
  const ninja = ["-GNinja", `-DCMAKE_MAKE_PROGRAM=${nativeProgram("ninja")}`];
  return ["-S.", `-B${folder}`, "--log-level=WARNING", ...ninja, ...libraryOptions()];
}

/**
 * @param {string} folder
 * @param {string[]} targets
 * @returns {string[]}
 */
function buildOptions(folder, targets) {
  const jobs = `-j${availableParallelism()}`;
  return ["--build", folder, jobs, ...targets.flatMap((target) => ["--target", target])];
}

/**
 * Builds the named native targets, or all of them but `tidy`.
 * @param {string[]} [targets]
 * @returns {void}
 */
export function buildNative(targets = []) {
  const cmake = nativeProgram("cmake");
  run(cmake, [
    ...configureOptions(NATIVE_BUILD),
    `-DCMAKE_CXX_COMPILER=${nativeProgram("clang++")}`,
    `-DCALLGATE_CLANG_TIDY=${nativeProgram("clang-tidy")}`,
    "-DCALLGATE_TESTS=ON",
  ]);
  run(cmake, buildOptions(NATIVE_BUILD, targets));
}

/**
 * Builds callgate.wasm and its glue, or the named targets of that build.
 * @param {string[]} [targets]
 * @returns {void}
 */
export function buildModule(targets = []) {
  const cmake = nativeProgram("cmake");
  const { emcmake, environment } = emscripten();
  run(emcmake, [cmake, ...configureOptions(WASM_BUILD)], environment);
  run(cmake, buildOptions(WASM_BUILD, targets), environment);
}

/**
 * Runs clang-tidy on the bindings, which compile only with Emscripten's headers.
 * @returns {void}
 */
export function tidyBindings() {
  buildModule();
  const { emcmake, environment } = emscripten();
  const flags = execFileSync(join(dirname(emcmake), "em++"), ["--cflags"], {
    env: { ...process.env, ...environment },
    encoding: "utf8",
  });
  run(nativeProgram("clang-tidy"), [
    "--quiet",
    `-p=${WASM_BUILD}`,
    ...flags
      .trim()
      .split(" ")
      .map((flag) => `--extra-arg-before=${flag}`),
    ...filesIn(["wasm"], /\.cpp$/),
  ]);
}
