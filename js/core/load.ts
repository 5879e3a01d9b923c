// Finds, compiles and starts the module. Nothing happens until something needs it.
import createModule from "callgate-glue";
import type { Bindings } from "./bindings.js";
import { Core } from "./core.js";
import { LoadError } from "./errors.js";

/** `WebAssembly.Module`, spelt so that a program without the DOM's types compiles. */
type CompiledModule = typeof globalThis extends {
  WebAssembly: { Module: { prototype: infer Type } };
}
  ? Type
  : never;

/** Where callgate.wasm is, or its content. In Node a string may also be a file path. */
export type WasmSource = URL | string | ArrayBuffer | ArrayBufferView | Response | CompiledModule;

export interface LoadOptions {
  /** Default: what `loadCore` was last given, else callgate.wasm beside this script. */
  wasm?: WasmSource | undefined;
}

/** The smallest module there is. If even this is refused, the fault is not in our file. */
const EMPTY_MODULE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

const byAddress = new Map<string, Promise<Core>>();
const byContent = new WeakMap<object, Promise<Core>>();
let preferred: WasmSource | undefined;
let latest: Core | undefined;

async function bodyOf(response: Response): Promise<ArrayBuffer> {
  if (!response.ok) {
    throw new Error(`HTTP ${response.status}`);
  }
  return response.arrayBuffer();
}

async function readAddress(address: string): Promise<BufferSource> {
  // Asked for at run time, so that a bundler sees no import of a Node module.
  const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  if (files && !/^(https?|data|blob):/i.test(address)) {
    return files.readFile(address.startsWith("file:") ? new URL(address) : address);
  }
  return bodyOf(await fetch(address));
}

async function read(source: string | Response): Promise<BufferSource> {
  try {
    return await (typeof source === "string" ? readAddress(source) : bodyOf(source));
  } catch (cause) {
    const place = typeof source === "string" ? source : source.url || "the response";
    const message =
      `callgate.wasm could not be read from ${place} (${cause}). ` +
      'Serve it there, or say where it is with the "wasm" option.';
    throw new LoadError("unavailable", message, { cause });
  }
}

async function explainRefusal(source: unknown, cause: unknown): Promise<LoadError> {
  try {
    await WebAssembly.compile(new Uint8Array(EMPTY_MODULE));
  } catch {
    const message =
      "WebAssembly may not be compiled here. Add 'wasm-unsafe-eval' to the script-src of the " +
      'Content Security Policy, use a worker, or pass a compiled module as the "wasm" option.';
    return new LoadError("blocked", message, { cause });
  }
  const file = typeof source === "string" ? source : "The file";
  const message = `${file} is not this version's callgate.wasm, or the engine is too old (${cause}).`;
  return new LoadError("invalid", message, { cause });
}

function instantiate(module: WebAssembly.Module): Promise<unknown> {
  return new Promise((resolve, reject) => {
    createModule({
      locateFile: (name) => name,
      instantiateWasm(imports, receive) {
        WebAssembly.instantiate(module, imports)
          .then((instance) => receive(instance, module))
          .catch(reject);
        return {};
      },
    }).then(resolve, reject);
  });
}

async function start(source: Exclude<WasmSource, URL>): Promise<Core> {
  if (typeof WebAssembly !== "object") {
    throw new LoadError("unsupported", "WebAssembly is turned off or missing here.");
  }
  const content =
    typeof source === "string" || isResponse(source) ? await read(source) : (source as object);
  try {
    const module =
      content instanceof WebAssembly.Module
        ? content
        : await WebAssembly.compile(content as BufferSource);
    latest = new Core((await instantiate(module)) as Bindings);
    return latest;
  } catch (cause) {
    throw await explainRefusal(source, cause);
  }
}

/** By shape: in Node, the first mention of `Response` loads a whole HTTP client. */
function isResponse(source: object): source is Response {
  return "arrayBuffer" in source && "ok" in source;
}

interface Cache<Key> {
  get(key: Key): Promise<Core> | undefined;
  set(key: Key, core: Promise<Core>): unknown;
  delete(key: Key): unknown;
}

function startOnce<Key extends Exclude<WasmSource, URL>>(
  cache: Cache<Key>,
  source: Key,
): Promise<Core> {
  let core = cache.get(source);
  if (!core) {
    core = start(source);
    cache.set(source, core);
    core.catch(() => cache.delete(source));
  }
  return core;
}

/** What `loadCore` was last given, else callgate.wasm beside this script. */
export function defaultSource(): WasmSource {
  if (preferred !== undefined) {
    return preferred;
  }
  // Empty in workerd, and in a bundle that is not an ES module.
  if (!import.meta.url) {
    const message =
      "callgate.wasm cannot be found without import.meta.url. Bundle as an ES module, or give " +
      'it as the "wasm" option.';
    throw new LoadError("unavailable", message);
  }
  return new URL("./callgate.wasm", import.meta.url);
}

/** The one instance for `source`. A failure is not remembered. */
export async function coreFor(source?: WasmSource): Promise<Core> {
  if (source === undefined) {
    return coreFor(defaultSource());
  }
  if (typeof source === "string" || source instanceof URL) {
    return startOnce(byAddress, String(source));
  }
  if (typeof source !== "object" || source === null) {
    throw new TypeError('Expected "wasm" to be a URL, bytes, a Response or a WebAssembly.Module.');
  }
  return startOnce(byContent, source);
}

/** The instance that was started last, wherever it came from; else the default one. */
export async function lastCore(): Promise<Core> {
  return latest ?? coreFor();
}

/**
 * Loads the module ahead of need. Given a source, it also makes that the default for everything
 * created afterwards. Rejects with a `LoadError`.
 */
export async function loadCore(source?: WasmSource): Promise<void> {
  preferred = source ?? preferred;
  try {
    await coreFor(source);
  } catch (error) {
    if (source !== undefined && preferred === source) {
      preferred = undefined;
    }
    throw error;
  }
}
