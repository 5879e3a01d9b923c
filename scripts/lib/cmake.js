// The two builds of CMakeLists.txt: build/native (with the tests) and build/wasm.
import { execFileSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { emscripten } from "./emscripten.js";
import { filesIn, run } from "./shell.js";
import { libraryOptions, nativeProgram, pinnedTools } from "./toolchain.js";

export const NATIVE_BUILD = "build/native";
export const WASM_BUILD = "build/wasm";

/**
 * @param {string} folder
 * @returns {string[]}
 */
function configureOptions(folder) {
  const ninja = ["-GNinja", `-DCMAKE_MAKE_PROGRAM=${nativeProgram("ninja")}`];
  const quiet = ["--log-level=WARNING", "--no-warn-unused-cli"];
  return ["-S.", `-B${folder}`, ...quiet, ...ninja, ...libraryOptions()];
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
 * The CMake options with which another project can link the library in build/native.
 * @returns {string[]}
 */
export function consumerOptions() {
  return [
    "-GNinja",
    `-DCMAKE_MAKE_PROGRAM=${nativeProgram("ninja")}`,
    `-DCMAKE_CXX_COMPILER=${nativeProgram("c++")}`,
    ...(pinnedTools() ? ["-DCMAKE_CXX_FLAGS=-fsanitize=address,undefined"] : []),
  ];
}

/**
 * Builds the named native targets, or all of them but `tidy`.
 * @param {string[]} [targets]
 * @returns {void}
 */
export function buildNative(targets = []) {
  const cmake = nativeProgram("cmake");
  const isStrict = pinnedTools() !== undefined;
  run(cmake, [
    ...configureOptions(NATIVE_BUILD),
    `-DCMAKE_CXX_COMPILER=${nativeProgram("c++")}`,
    "-DCALLGATE_TESTS=ON",
    `-DCALLGATE_STRICT=${isStrict ? "ON" : "OFF"}`,
    ...(isStrict ? [`-DCALLGATE_CLANG_TIDY=${nativeProgram("clang-tidy")}`] : []),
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
  const { emcmake, environment, options } = emscripten();
  run(emcmake, [cmake, ...configureOptions(WASM_BUILD), ...options], environment);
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
