// The libFuzzer targets of tests/fuzz. Each starts from its folder in tests/fuzz/seeds.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { buildNative, NATIVE_BUILD } from "./cmake.js";
import { filesIn, root, run } from "./shell.js";
import { pinnedTools } from "./toolchain.js";

const FINDINGS = join(root, "build", "fuzz");

/** @returns {string[]} */
export function fuzzerNames() {
  return filesIn(["tests/fuzz"], /\.cpp$/).map((path) => basename(path, ".cpp"));
}

/**
 * Builds and runs each fuzzer in turn, and ends this process at the first fault. The input that
 * caused it is saved in build/fuzz, beside the corpus that later runs go on from.
 * @param {string[]} names
 * @param {{ seconds: number, fresh?: boolean }} options the time for each; `fresh` runs from the
 *   seeds alone with a fixed random seed, so that a long run's corpus does not slow a brief one
 * @returns {void}
 */
export function fuzz(names, { seconds, fresh = false }) {
  if (!pinnedTools()) {
    throw new Error("The fuzzers need the pinned Clang. Install micromamba, and this fetches it.");
  }
  buildNative(names.map((name) => `fuzz_${name}`));
  for (const name of names) {
    console.log(`\nFuzzing ${name} for ${seconds} s`);
    const kept = join(FINDINGS, name);
    mkdirSync(kept, { recursive: true });
    const corpus = fresh ? mkdtempSync(`${kept}-`) : kept;
    run(join(root, NATIVE_BUILD, `fuzz_${name}`), [
      `-max_total_time=${seconds}`,
      `-artifact_prefix=${kept}-`,
      `-seed=${fresh ? 1 : 0}`,
      "-timeout=60",
      "-verbosity=0",
      "-print_funcs=0",
      "-print_final_stats=1",
      corpus,
      `tests/fuzz/seeds/${name}`,
    ]);
    if (fresh) {
      rmSync(corpus, { recursive: true });
    }
  }
}
