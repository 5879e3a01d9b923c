// What wasm/window.hpp is worth: the same C++ function, given the same text in both ways.
import { readFileSync } from "node:fs";
import createModule from "../../wasm/prebuilt/callgate.js";
import { printTable, race, rounded } from "./measure.js";
import { inputSchema, text } from "./rules.js";

const REPEATS = 1000;
/** The reply's address comes before the window's text. */
const ADDRESS_BYTES = 4;

export async function crossing() {
  const bytes = readFileSync(new URL("../../wasm/prebuilt/callgate.wasm", import.meta.url));
  const bindings = await createModule({
    locateFile: (name) => name,
    instantiateWasm(imports, receive) {
      WebAssembly.instantiate(bytes, imports).then(({ instance }) => receive(instance));
      return {};
    },
  });
  const schema = new bindings.Schema(JSON.stringify(inputSchema), "{}");
  const window = bindings.HEAPU8.subarray(bindings.windowAddress() + ADDRESS_BYTES);
  const encoder = new TextEncoder();

  const checks = [
    () => schema.validateInWindow(encoder.encodeInto(text, window).written) === 0,
    () => schema.validate(text) === "",
  ];
  const [direct, copied] = race(
    checks.map((check) => () => {
      for (let repeat = 0; repeat < REPEATS; repeat++) {
        if (!check()) {
          throw new Error("The call was refused.");
        }
      }
    }),
  ).map((time) => (time * 1e6) / REPEATS);
  printTable("A valid call's text crossing into the module and being checked, in ns", {
    [`${text.length} bytes`]: {
      window: rounded(direct),
      "embind string": rounded(copied),
      "embind / window": rounded(copied / direct),
    },
  });
}
