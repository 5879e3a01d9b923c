// Builds and runs the fuzzers: `npm run fuzz -- [--seconds N] [name...]`, all of them by default.
import { parseArgs } from "node:util";
import { fuzz, fuzzerNames } from "./lib/fuzz.js";

const names = fuzzerNames();

/**
 * @param {string} problem
 * @returns {never}
 */
function refuse(problem) {
  console.error(`${problem}\nUsage: npm run fuzz -- [--seconds N] [name...]`);
  console.error(`The fuzzers are: ${names.join(", ")}.`);
  process.exit(2);
}

/** @returns {{ values: { seconds: string }, positionals: string[] }} */
function readArguments() {
  try {
    return parseArgs({
      options: { seconds: { type: "string", default: "60" } },
      allowPositionals: true,
    });
  } catch (error) {
    return refuse(error instanceof Error ? error.message : String(error));
  }
}

const { values, positionals } = readArguments();
if (!/^[1-9]\d{0,8}$/.test(values.seconds)) {
  refuse(`Expected a whole number of seconds from 1, got "${values.seconds}".`);
}
const unknown = positionals.find((name) => !names.includes(name));
if (unknown !== undefined) {
  refuse(`No fuzzer "${unknown}".`);
}

fuzz(positionals.length > 0 ? positionals : names, { seconds: Number(values.seconds) });
