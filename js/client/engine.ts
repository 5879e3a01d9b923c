// Where the client's gates live: in this thread, or in a worker.
import { LoadError } from "../core/errors.js";
import { createGate, type Gate } from "../core/gate.js";
import type { Turn } from "../core/turn.js";
import { throwOffline } from "./http.js";
import type { ClientOptions } from "./types.js";
import { ignore } from "./waiting.js";

/**
 * `Local` with methods that may return promises, since they may run in a worker. Inputs must be
 * cloneable, and verdicts lose `args`.
 */
export type Remote<Local> = {
  [Key in keyof Local]: Local[Key] extends (...inputs: infer Inputs) => infer Value
    ? (...inputs: Inputs) => Value | Promise<Value extends Turn ? Remote<Turn> : Value>
    : never;
};

/** Loads a manifest's text. */
export type Engine = (manifest: string) => Promise<Remote<Gate>>;

/** Few pages need a worker, so its code is fetched only for one that does. */
async function loadWorkerEngine(options: ClientOptions, closing: AbortSignal): Promise<Engine> {
  const { worker } = options;
  const failure =
    worker instanceof Worker
      ? new Promise((resolve) => worker.addEventListener("error", resolve))
      : undefined;
  const { workerEngine } = await import("./worker-engine.js").catch(throwOffline);
  return workerEngine(options, closing, failure) as Engine;
}

export function createEngine(options: ClientOptions, closing: AbortSignal): Engine {
  const { worker, wasm } = options;
  const mayUseWorker = worker !== false && typeof Worker === "function";
  let inWorker = worker && mayUseWorker ? loadWorkerEngine(options, closing) : undefined;
  // A failure is reported when the first manifest is loaded.
  inWorker?.catch(ignore);

  return async (manifest) => {
    if (inWorker) {
      return (await inWorker)(manifest);
    }
    try {
      return (await createGate(manifest, { wasm })) as unknown as Remote<Gate>;
    } catch (error) {
      if (!(mayUseWorker && error instanceof LoadError && error.code === "blocked")) {
        throw error;
      }
      inWorker = loadWorkerEngine(options, closing);
      // If the worker starts and then fails too, the page's CSP is still the cause to report.
      return (await inWorker)(manifest).catch((second) => {
        throw second instanceof LoadError ? error : second;
      });
    }
  };
}
