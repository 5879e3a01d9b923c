// Deals test files into a few processes. Most of what a short file costs is its process's start:
// loading the package, compiling it and warming it up.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { root } from "../../scripts/lib/shell.js";

/** The same on every machine, so that a file has the same neighbours wherever it runs. */
const BATCHES = 4;

/** Signs that a file changes its whole process, which it must therefore have to itself. */
const CHANGES_ITS_PROCESS =
  /^(?:shorten\w+\(|process\.|register\(|beforeEach\(|afterEach\(|useBrowser\(\[)|process\.env\.CALLGATE_\w+ =|loadCore\(/m;

function canShare(file) {
  return (
    /^tests\/(node|browser)\//.test(file) && !CHANGES_ITS_PROCESS.test(readFileSync(file, "utf8"))
  );
}

/** A script that loads `files` in turn. No test starts until all have loaded. */
function scriptOf(folder, files) {
  return [
    'import { before } from "node:test";',
    "let start;",
    "const loaded = new Promise((resolve) => (start = resolve));",
    "before(() => loaded);",
    ...files.map((file) => `await import(${JSON.stringify(relative(folder, file))});`),
    "start();",
  ].join("\n");
}

/** What to give `node --test` in place of `files`. The scripts last until this process ends. */
export function inBatches(files) {
  const shared = files.filter(canShare);
  if (shared.length <= BATCHES) {
    return files;
  }
  // Node starts files in order of their paths, so these long ones come before those of tests/.
  mkdirSync(join(root, "build"), { recursive: true });
  const folder = mkdtempSync(join(root, "build", "batches-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));

  const scripts = Array.from({ length: BATCHES }, (_, batch) => {
    const script = join(folder, `batch-${batch + 1}.js`);
    const dealt = shared.filter((_, index) => index % BATCHES === batch);
    writeFileSync(script, scriptOf(folder, dealt));
    return script;
  });
  return [...scripts, ...files.filter((file) => !shared.includes(file))];
}
