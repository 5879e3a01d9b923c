import { filesIn, npmProgram, run } from "./shell.js";
import { installPhp } from "./stacks.js";
import { nativeProgram } from "./toolchain.js";

/**
 * Runs clang-format on the C++, PHP_CodeSniffer on the PHP, and Biome on the rest.
 * @param {{ fix: boolean }} options whether to rewrite files, or only to fail on a difference
 * @returns {void}
 */
export function format({ fix }) {
  const sources = filesIn(["src", "wasm", "native", "tests"], /\.[ch]pp$/);
  run(nativeProgram("clang-format"), [...(fix ? ["-i"] : ["--dry-run", "-Werror"]), ...sources]);
  run(npmProgram("biome"), ["check", "--error-on-warnings", ...(fix ? ["--write"] : [])]);
  if (!fix) {
    installPhp();
    run("phpcs", ["--standard=php/phpcs.xml"]);
    run("composer", ["validate", "--strict", "--no-check-lock", "php/composer.json"]);
  }
}
