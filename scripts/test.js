// Builds from source and runs the Catch2, Node and browser tests, installing what is missing.
// `npm test -- node browser` runs only the steps named. The slower checks are in check.js.
import { buildModule, buildNative, NATIVE_BUILD, WASM_BUILD } from "./lib/cmake.js";
import { findEmscripten } from "./lib/emscripten.js";
import { checkPrebuilt, PREBUILT } from "./lib/prebuilt.js";
import { run } from "./lib/shell.js";
import { runSteps, runTests, testsIn } from "./lib/steps.js";
import { installChromium, nativeProgram } from "./lib/toolchain.js";

let isBuilt = false;

/** @returns {string} the folder of a module that is made of today's sources */
function currentModule() {
  if (findEmscripten()) {
    buildModule();
    return WASM_BUILD;
  }
  checkPrebuilt();
  console.log(
    "No Emscripten can be had here, so the committed module is tested. Its digest matches the sources.",
  );
  return PREBUILT;
}

/**
 * Every step that reads dist/ calls this first, so that none tests a stale one.
 * @returns {void}
 */
function build() {
  if (!isBuilt) {
    const environment = { CALLGATE_MODULE: currentModule() };
    run(process.execPath, ["scripts/build-package.js", "--release"], environment);
    isBuilt = true;
  }
}

runSteps({
  build,
  core() {
    buildNative(["tests"]);
    const options = ["--output-on-failure", "--no-tests=error", "--parallel", "2"];
    run(nativeProgram("ctest"), ["--test-dir", NATIVE_BUILD, ...options]);
  },
  native() {
    build();
    buildNative(["callgate"]);
    runTests(testsIn("tests/native"));
  },
  node() {
    build();
    runTests(testsIn("tests/node"));
  },
  browser() {
    build();
    installChromium();
    runTests(testsIn("tests/browser"));
  },
});
