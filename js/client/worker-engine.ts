// The page's end of a core that runs in a worker. worker.ts is the other end.
import { LoadError, type LoadErrorCode, ManifestError } from "../core/errors.js";
import { defaultSource, type WasmSource } from "../core/load.js";
import type { Problem } from "../core/types.js";
import type { ClientOptions } from "./types.js";
import { onAbort } from "./waiting.js";

/** Calls a method in the worker. `target` is the `id` of the request that made its object. */
export interface WorkerRequest {
  id: number;
  target: number;
  method: string;
  inputs: unknown[];
}

export interface WorkerReply {
  id: number;
  value?: unknown;
  error?: { name?: string; message: string; code: LoadErrorCode; problems: Problem[] };
}

interface TrustedTypes {
  createPolicy(name: string, rules: Policy): Policy;
}

interface Policy {
  createScriptURL(url: string): string;
}

/** The Trusted Types policy. It is made once, since a page may refuse a second of that name. */
let policy: Policy | undefined;

/** The last request's id. All clients share it, since two may be given one worker. */
let lastRequest = 0;

function startWorker(url: string): Worker {
  try {
    const { trustedTypes } = globalThis as { trustedTypes?: TrustedTypes };
    policy ??= trustedTypes?.createPolicy("callgate", { createScriptURL: (given) => given });
    return new Worker(policy?.createScriptURL(url) ?? url, { type: "module" });
  } catch (cause) {
    throw new LoadError("blocked", `No worker may be started from ${url} (${cause}).`, { cause });
  }
}

function errorOf({ name, message, code, problems }: NonNullable<WorkerReply["error"]>): Error {
  if (name === "LoadError") {
    return new LoadError(code, message);
  }
  return name === "ManifestError" ? new ManifestError(problems) : new TypeError(message);
}

async function cloneable(wasm: WasmSource): Promise<unknown> {
  if (typeof wasm === "string" || wasm instanceof URL) {
    return new Request(wasm).url;
  }
  if (wasm instanceof Response) {
    return wasm.bodyUsed ? wasm.url : wasm.clone().arrayBuffer();
  }
  return wasm;
}

/** `givenFailure` resolves if the worker that the page passed in fails, even before this call. */
export function workerEngine(
  { worker: given, wasm }: ClientOptions,
  closing: AbortSignal,
  givenFailure: Promise<unknown> | undefined,
) {
  const isOwn = !(given instanceof Worker);
  const url = given && given !== true ? given : new URL("./worker.js", import.meta.url);
  const worker = isOwn ? startWorker(String(url)) : given;
  const open = new Map<number, [(value: unknown) => void, (error: unknown) => void]>();
  let failure: unknown;

  function fail(error: unknown): void {
    failure ??= error;
    for (const [, reject] of open.values()) {
      reject(failure);
    }
    if (isOwn) {
      worker.terminate();
    }
  }

  async function send(target: number, method: string, inputs: unknown[]): Promise<unknown> {
    if (failure) {
      throw failure;
    }
    const id = ++lastRequest;
    const value = await new Promise((resolve, reject) => {
      open.set(id, [resolve, reject]);
      worker.postMessage({ id, target, method, inputs } satisfies WorkerRequest);
    }).finally(() => open.delete(id));
    return method === "createGate" || method === "turn" ? remote(id) : value;
  }

  function remote(target: number): object {
    // A proxy that had a `then` would be taken for a promise.
    const get = (_: object, method: string) =>
      method === "then" ? undefined : (...inputs: unknown[]) => send(target, method, inputs);
    return new Proxy({}, { get });
  }

  worker.addEventListener(
    "message",
    ({ data: { id, value, error } }: MessageEvent<WorkerReply>) => {
      const [resolve, reject] = open.get(id) ?? [];
      error ? reject?.(errorOf(error)) : resolve?.(value);
    },
  );
  const failed =
    givenFailure ?? new Promise((resolve) => worker.addEventListener("error", resolve));
  failed.then(() => {
    const message = `The worker did not start. Serve ${url} from the page's own origin.`;
    fail(new LoadError("unavailable", message));
  });
  onAbort(closing, () => fail(closing.reason));

  return async (manifest: string) => {
    const options = { wasm: await cloneable(wasm ?? defaultSource()) };
    return send(0, "createGate", [manifest, options]);
  };
}
