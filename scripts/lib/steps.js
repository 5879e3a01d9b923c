// What `npm test` and `npm run check` share: named steps, and Node's test runner.
import { filesIn, installDependencies, run } from "./shell.js";

/**
 * @param {string} folder
 * @returns {string[]} the test files below it
 */
export function testsIn(folder) {
  return filesIn([folder], /\.test\.js$/);
}

/**
 * Runs test files, with the `node` that is first on the environment's PATH if it sets one.
 * @param {string[]} files
 * @param {Record<string, string>} [environment]
 * @returns {void}
 */
export function runTests(files, environment) {
  const node = environment?.PATH ? "node" : process.execPath;
  run(node, ["tests/support/run.js", ...files], environment);
}

/**
 * Runs the steps that the command line names, or else all of them.
 * @param {Record<string, () => void>} steps
 * @returns {void}
 */
export function runSteps(steps) {
  const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(steps);
  const unknown = chosen.find((name) => !Object.hasOwn(steps, name));
  if (unknown) {
    console.error(`No step "${unknown}". The steps are: ${Object.keys(steps).join(", ")}.`);
    process.exit(2);
  }

  installDependencies();
  for (const name of chosen) {
    console.log(`\n== ${name}`);
    const start = performance.now();
    steps[name]?.();
    console.log(`== ${name} took ${Math.round((performance.now() - start) / 1000)} s`);
  }
}
