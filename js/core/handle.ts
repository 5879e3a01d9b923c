// Ownership of an object in the module's memory.
import type { Bindings, Bound } from "./bindings.js";
import type { Core } from "./core.js";
import type { Limits } from "./manifest.js";
import type { Problem } from "./types.js";

type Deletable = Pick<Bound, "delete">;

let forgotten: FinalizationRegistry<Deletable> | undefined;

/** Deletes its object once: on `dispose()`, or some time after the handle was forgotten. */
export class Handle<Owned extends Deletable> {
  readonly core: Core;
  readonly #kind: string;
  #owned: Owned | undefined;

  constructor(core: Core, kind: string, make: (bindings: Bindings) => Owned) {
    this.core = core;
    this.#kind = kind;
    this.#owned = core.run(make);
    // Some edge runtimes have no registry; their instances are short-lived.
    forgotten ??=
      globalThis.FinalizationRegistry && new FinalizationRegistry((owned) => owned.delete());
    forgotten?.register(this, this.#owned, this);
  }

  get owned(): Owned {
    if (!this.#owned) {
      throw new Error(`This ${this.#kind} was disposed, and cannot be used any more.`);
    }
    return this.#owned;
  }

  /** Runs `call` on the object, and leaves the module usable if it traps. */
  run<Reply>(call: (owned: Owned) => Reply): Reply {
    return this.core.run(() => call(this.owned));
  }

  /** The same, for a reply that is JSON. */
  ask<Reply>(call: (owned: Owned) => string): Reply {
    return this.core.ask(() => call(this.owned));
  }

  dispose(): void {
    forgotten?.unregister(this);
    this.#owned?.delete();
    this.#owned = undefined;
  }
}

/** The limits of a manifest or schema that loaded. Otherwise it is freed, and `Refusal` thrown. */
export function limitsOf<Owned extends Bound>(
  handle: Handle<Owned>,
  Refusal: new (problems: Problem[]) => Error,
): Limits {
  const reply = handle.ask<Limits | Problem[]>((owned) => owned.loaded());
  if (Array.isArray(reply)) {
    handle.dispose();
    throw new Refusal(reply);
  }
  return reply;
}
