// Installs what is missing, builds from source and runs every check.
// `npm test -- node browser` runs only the steps named.
import { readFileSync } from "node:fs";
import { delimiter } from "node:path";
import { buildModule, buildNative, NATIVE_BUILD, tidyBindings, WASM_BUILD } from "./lib/cmake.js";
import { format } from "./lib/format.js";
import { fuzz, fuzzerNames } from "./lib/fuzz.js";
import { packAndInstall } from "./lib/packed.js";
import { postgresFolder } from "./lib/postgres.js";
import { STAMP, sourceDigest } from "./lib/prebuilt.js";
import { filesIn, installDependencies, npmProgram, run } from "./lib/shell.js";
import { installChromium, NODE_VERSIONS, nativeProgram, nodeFolder } from "./lib/toolchain.js";

const TEST_OPTIONS = ["--import=tsx", "--test", "--test-reporter=spec", "--test-concurrency=2"];

/** The tests that lean most on Node itself: loading, sockets, SQLite, signals and streams. */
const ON_EVERY_NODE = [
  "tests/node/core/load.test.js",
  "tests/node/core/gate.test.js",
  "tests/node/client/chat.test.js",
  "tests/node/server/http.test.js",
  "tests/node/server/relay.test.js",
  "tests/node/actions/send.test.js",
  "tests/node/cli/serve.test.js",
];

/**
 * @param {string} folder
 * @param {Record<string, string>} [environment]
 * @returns {void}
 */
function runTests(folder, environment) {
  run(process.execPath, [...TEST_OPTIONS, ...filesIn([folder], /\.test\.js$/)], environment);
}

/** @returns {void} */
function runOnOtherNodes() {
  for (const version of NODE_VERSIONS.filter((each) => !process.version.startsWith(`v${each}.`))) {
    const folder = nodeFolder(version);
    console.log(`\nNode ${version}${folder ? "" : " is skipped: it comes from conda-forge."}`);
    if (folder) {
      const PATH = folder + delimiter + process.env.PATH;
      run("node", [...TEST_OPTIONS, ...ON_EVERY_NODE], { PATH });
    }
  }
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
  package() {
    installChromium();
    runOnOtherNodes();
    runTests("tests/package", { CALLGATE_PACKED: packAndInstall() });
  },
  tidy() {
    buildNative(["tidy"]);
    tidyBindings();
  },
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
