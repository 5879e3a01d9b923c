// Installs what is missing, builds from source and runs every check.
// `npm test -- node browser` runs only the steps named.
import { readFileSync } from "node:fs";
import { buildModule, buildNative, NATIVE_BUILD, WASM_BUILD } from "./lib/cmake.js";
import { format } from "./lib/format.js";
import { fuzz, fuzzerNames } from "./lib/fuzz.js";
import { postgresFolder } from "./lib/postgres.js";
import { STAMP, sourceDigest } from "./lib/prebuilt.js";
import { filesIn, installDependencies, npmProgram, run } from "./lib/shell.js";
import { installChromium, nativeProgram } from "./lib/toolchain.js";

/**
 * @param {string} folder
 * @returns {void}
 */
function runTests(folder) {
  const options = ["--import=tsx", "--test", "--test-reporter=spec", "--test-concurrency=2"];
  run(process.execPath, [...options, ...filesIn([folder], /\.test\.js$/)]);
}

/** @type {Record<string, () => void>} */
const steps = {
  prebuilt() {
    if (readFileSync(STAMP, "utf8") !== sourceDigest()) {
      throw new Error("wasm/prebuilt was built from other sources. Run `npm run prebuilt`.");
    }
  },
  lint: () => format({ fix: false }),
  build() {
    buildModule();
    run(process.execPath, ["scripts/build-package.js", "--release"], {
      CALLGATE_MODULE: WASM_BUILD,
    });
  },
  types: () => run(npmProgram("tsc"), ["-p", "."]),
  core() {
    buildNative();
    run(nativeProgram("ctest"), ["--test-dir", NATIVE_BUILD, "--output-on-failure"]);
  },
  fuzz: () => fuzz(fuzzerNames(), { seconds: 3, fresh: true }),
  node() {
    postgresFolder();
    runTests("tests/node");
  },
  browser() {
    installChromium();
    runTests("tests/browser");
  },
  tidy: () => buildNative(["tidy"]),
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(steps);
const unknown = chosen.find((name) => !Object.hasOwn(steps, name));
if (unknown) {
  console.error(`No step "${unknown}". The steps are: ${Object.keys(steps).join(", ")}.`);
  process.exit(2);
}

installDependencies();
for (const name of chosen) {
  console.log(`\n== ${name}`);
  steps[name]?.();
}
