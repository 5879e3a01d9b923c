// Ownership of an object in the module's memory.
import type { Core } from "./core.js";

let forgotten: FinalizationRegistry<() => void> | undefined;

export class Handle {
  readonly core: Core;
  readonly #kind: string;
  readonly #release: () => void;
  #address: number;

  /**
   * `remove` is the binding that deletes the object. It runs once: on `dispose()`, or some time
   * after the handle was forgotten.
   */
  constructor(core: Core, kind: string, address: number, remove: (address: number) => void) {
    this.core = core;
    this.#kind = kind;
    this.#address = address;
    this.#release = remove.bind(undefined, address);
    // Some edge runtimes have no registry; their instances are short-lived.
    forgotten ??= globalThis.FinalizationRegistry && new FinalizationRegistry((run) => run());
    forgotten?.register(this, this.#release, this);
  }

  /** Throws once the object is gone, since its memory may be another's by then. */
  get address(): number {
    if (this.#address === 0) {
      throw new Error(`This ${this.#kind} was disposed, and cannot be used any more.`);
    }
    return this.#address;
  }

  dispose(): void {
    if (this.#address !== 0) {
      this.#address = 0;
      forgotten?.unregister(this);
      this.#release();
    }
  }
}
