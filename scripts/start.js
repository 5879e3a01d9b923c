// Serves the sample shop, straight after a clone. It needs Node and nothing else.
import { installDependencies } from "./lib/shell.js";

installDependencies();
await import("./build-package.js");
const { tsImport } = await import("tsx/esm/api");
await tsImport("../demo/shop/server.ts", import.meta.url);
