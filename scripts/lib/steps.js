// What `npm test` and `npm run check` share: named steps, and Node's test runner.
import { availableParallelism } from "node:os";
import { filesIn, installDependencies, run } from "./shell.js";

export const TEST_OPTIONS = [
  "--import=tsx",
  "--test",
  "--test-reporter=spec",
  `--test-concurrency=${Math.max(2, Math.min(availableParallelism(), 8))}`,
];

/**
 * Runs every test file below a folder.
 * @param {string} folder
 * @param {Record<string, string>} [environment]
 * @returns {void}
 */
export function runTests(folder, environment) {
  run(process.execPath, [...TEST_OPTIONS, ...filesIn([folder], /\.test\.js$/)], environment);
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
