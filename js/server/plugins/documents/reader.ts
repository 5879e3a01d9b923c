// Reads slow files in a worker thread, where none can hold up a visitor or use up the heap.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { DOCUMENT_LIMITS } from "./limits.js";
import { type DocumentFile, type Passage, passagesOf } from "./passages.js";

export class ThreadReader {
  #worker: Worker | undefined;

  /** One file at a time. The thread is kept for the next, until `stop`. */
  async read(file: DocumentFile, closing: AbortSignal): Promise<Passage[]> {
    this.#worker ??= new Worker(new URL("./documents-worker.js", import.meta.url), {
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: DOCUMENT_LIMITS.workerMb },
    }).on("error", () => this.stop());
    const timeout = AbortSignal.timeout(DOCUMENT_LIMITS.workerMs);
    const signal = AbortSignal.any([closing, timeout]);
    this.#worker.postMessage(file);
    const [answer] = await once(this.#worker, "message", { signal }).catch(async (cause) => {
      await this.stop();
      // A server that webpack or esbuild has bundled cannot start the worker's file.
      if (cause.code === "MODULE_NOT_FOUND") {
        return [await passagesOf(file)];
      }
      const seconds = DOCUMENT_LIMITS.workerMs / 1000;
      throw timeout.aborted ? new Error(`Reading it took more than ${seconds} s.`) : cause;
    });
    if (typeof answer === "string") {
      throw new Error(answer);
    }
    return answer;
  }

  async stop(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }
}
