// Builds the static demo into build/demo, straight after a clone. With --serve it also serves it.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { installDependencies, root, run } from "./lib/shell.js";

const { values } = parseArgs({ options: { serve: { type: "boolean" } } });
const folder = join(root, "build/demo");

installDependencies();
run(process.execPath, ["scripts/build-package.js"]);
const { buildDemo } = await import("./lib/demo.js");
await buildDemo(folder);

if (values.serve) {
  const { context } = await import("esbuild");
  const { port } = await (await context({})).serve({ servedir: folder, host: "127.0.0.1" });
  console.log(`The demo is at http://127.0.0.1:${port}/`);
} else {
  console.log("Built build/demo. Copy it to any static host, or run `npm run demo -- --serve`.");
}
