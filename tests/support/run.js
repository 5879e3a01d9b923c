// `node tests/support/run.js FILE...` runs test files, with one PostgreSQL for all of them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { inBatches } from "./batches.js";
import { startPostgres } from "./postgres.js";

const files = process.argv.slice(2);
// Tests that depend on a time zone set their own.
const env = { ...process.env, TZ: "UTC" };
if (files.some((file) => file.startsWith("tests/node/"))) {
  env.CALLGATE_TEST_POSTGRES = (await startPostgres()).url;
}

// Tests spend about half of their time waiting, so two share each core.
const options = [
  "--import=./tests/support/typescript.js",
  "--test",
  "--test-reporter=spec",
  `--test-concurrency=${Math.min(2 * availableParallelism(), 12)}`,
];
const runner = spawn(process.execPath, [...options, ...inBatches(files)], {
  env,
  stdio: "inherit",
});
const [code] = await once(runner, "exit");
process.exit(code ?? 1);
