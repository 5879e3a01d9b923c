// Builds the module from source and puts it in wasm/prebuilt, to be committed.
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildModule, WASM_BUILD } from "./lib/cmake.js";
import { MODULE_FILES, PREBUILT, STAMP, sourceDigest } from "./lib/prebuilt.js";
import { installDependencies, root } from "./lib/shell.js";

installDependencies();
buildModule();
mkdirSync(PREBUILT, { recursive: true });
for (const file of MODULE_FILES) {
  copyFileSync(join(root, WASM_BUILD, file), join(PREBUILT, file));
}
writeFileSync(STAMP, sourceDigest());
