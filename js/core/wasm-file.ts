// The type of `import wasm from "callgate/callgate.wasm"`. Only its declaration is shipped.
import type { WasmSource } from "./load.js";

/** A URL, bytes or a compiled module, as the bundler or runtime sees fit. `loadCore` takes each. */
declare const wasm: WasmSource;

export default wasm;
