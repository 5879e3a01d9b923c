// Given to `node --import`. It loads tsx only for a test file that imports TypeScript, itself or
// through its helpers, since tsx adds half a second to a process that loads the server.
import { existsSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

const RELATIVE_IMPORT = /(?:from |import ?\(?)"(\.\.?\/[^"]+\.(?:js|tsx?))"/g;

const files = new Set(process.argv.slice(1, 2));
for (const file of files) {
  if (/\.tsx?$/.test(file)) {
    await import("tsx");
    break;
  }
  const source = existsSync(file) ? readFileSync(file, "utf8") : "";
  for (const [, path] of source.matchAll(RELATIVE_IMPORT)) {
    files.add(resolve(dirname(file), path));
  }
}
