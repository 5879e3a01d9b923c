// Builds the C++ core: `node scripts/build-core.js native|wasm [target...]`.
import { buildModule, buildNative } from "./lib/cmake.js";

const [kind, ...targets] = process.argv.slice(2);
if (kind === "native") {
  buildNative(targets);
} else if (kind === "wasm") {
  buildModule(targets);
} else {
  console.error("Usage: node scripts/build-core.js native|wasm [target...]");
  process.exit(2);
}
