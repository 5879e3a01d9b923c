// The checks that are too slow, or need too much, for `npm test`. CI runs both.
// `npm run check -- lint types` runs only the steps named.
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { buildNative, tidyBindings } from "./lib/cmake.js";
import { format } from "./lib/format.js";
import { fuzz, fuzzerNames } from "./lib/fuzz.js";
import { packAndInstall } from "./lib/packed.js";
import { checkPrebuilt } from "./lib/prebuilt.js";
import { npmProgram, root, run } from "./lib/shell.js";
import { runSteps, runTests, testsIn } from "./lib/steps.js";
import {
  installChromium,
  installOtherBrowsers,
  NODE_VERSIONS,
  nodeFolder,
} from "./lib/toolchain.js";
import { installVendure } from "./lib/vendure.js";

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

/** @returns {void} */
function runOnOtherNodes() {
  for (const version of NODE_VERSIONS.filter((each) => !process.version.startsWith(`v${each}.`))) {
    const folder = nodeFolder(version);
    console.log(`\nNode ${version}${folder ? "" : " is skipped: it comes from conda-forge."}`);
    if (folder) {
      const PATH = folder + delimiter + process.env.PATH;
      runTests(ON_EVERY_NODE, { PATH });
    }
  }
}

let isBuilt = false;

/**
 * Builds dist/ as users get it, with the committed module.
 * @returns {void}
 */
function buildPackage() {
  if (!isBuilt) {
    checkPrebuilt();
    run(process.execPath, ["scripts/build-package.js", "--release"]);
    isBuilt = true;
  }
}

runSteps({
  prebuilt: checkPrebuilt,
  lint: () => format({ fix: false }),
  types() {
    buildPackage();
    run(npmProgram("tsc"), ["-p", "."]);
  },
  soak() {
    buildPackage();
    installChromium();
    const soaks = [...testsIn("tests/node"), ...testsIn("tests/browser")].filter((file) =>
      readFileSync(join(root, file), "utf8").includes("/support/soak.js"),
    );
    runTests(soaks, { CALLGATE_SOAK: "1" });
  },
  package() {
    buildPackage();
    installChromium();
    runOnOtherNodes();
    runTests(testsIn("tests/package"), { CALLGATE_PACKED: packAndInstall() });
  },
  shops() {
    buildPackage();
    installChromium();
    runTests(testsIn("tests/shops"), { CALLGATE_VENDURE: installVendure() });
  },
  engines() {
    buildPackage();
    installChromium();
    installOtherBrowsers();
    runTests(testsIn("tests/engines"));
  },
  fuzz: () => fuzz(fuzzerNames(), { seconds: 3, fresh: true }),
  tidy() {
    buildNative(["tidy"]);
    tidyBindings();
  },
});
