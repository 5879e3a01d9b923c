// Builds the static demo into build/demo, straight after a clone. With --serve it also serves it,
// on PORT if that is set.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { installDependencies, root, run } from "./lib/shell.js";

const { values } = parseArgs({ options: { serve: { type: "boolean" } } });
const folder = join(root, "build/demo");

installDependencies();
// Packing builds dist/, from which the demo is bundled. The page offers the tarball for download.
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
run("npm", ["pack", "--silent", "--pack-destination", "build/demo"]);
const { buildDemo, serveDemo } = await import("./lib/demo.js");
await buildDemo(folder);

if (values.serve) {
  const { url } = await serveDemo(folder, process.env).catch((error) => {
    console.error(`The demo is not served. ${error.message}`);
    process.exit(1);
  });
  console.log(`The demo is at ${url}`);
} else {
  console.log("Built build/demo. Copy it to any static host, or run `npm run demo -- --serve`.");
}
