// What the server's journal asks of the core. It needs no gate, since entries outlive manifests.
import { exact } from "./core.js";
import { stringifyJson } from "./json.js";
import { coreFor, type WasmSource } from "./load.js";

export interface Masked<Related> {
  arguments: string;
  related: Related;
}

export interface JournalFunctions {
  /** The same text for two JSON texts exactly when their values are equal. Other text is kept. */
  canonicalJson(text: string): string;
  /**
   * Hides what the `personal` pointers select in `argumentsText` (all of it, if it is not a JSON
   * object), and echoes of those values in the members of `related`: a result, problems, an error.
   * Email addresses and phone numbers are hidden even with no pointer.
   */
  mask<Related extends object>(
    personal: readonly string[],
    argumentsText: string,
    related: Related,
  ): Masked<Related>;
}

export async function loadJournalFunctions(wasm?: WasmSource): Promise<JournalFunctions> {
  const core = await coreFor(wasm);
  return {
    canonicalJson: (text) => core.run((bindings) => bindings.canonicalJson(exact(text))),
    mask: (personal, argumentsText, related) =>
      core.ask((bindings) =>
        bindings.mask(JSON.stringify(personal), exact(argumentsText), stringifyJson(related)),
      ),
  };
}
