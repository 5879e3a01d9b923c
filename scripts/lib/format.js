import { filesIn, npmProgram, run } from "./shell.js";
import { nativeProgram } from "./toolchain.js";

/**
 * Runs clang-format on the C++ and Biome's formatter and linter on the rest.
 * @param {{ fix: boolean }} options whether to rewrite files, or only to fail on a difference
 * @returns {void}
 */
export function format({ fix }) {
  const sources = filesIn(["src", "wasm", "native", "tests"], /\.[ch]pp$/);
  run(nativeProgram("clang-format"), [...(fix ? ["-i"] : ["--dry-run", "-Werror"]), ...sources]);
  run(npmProgram("biome"), ["check", "--error-on-warnings", ...(fix ? ["--write"] : [])]);
}
