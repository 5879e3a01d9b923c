// Refuses a mistake in createClient's options before anything is loaded.
import { expect, refuseUnknownKeys } from "../core/options.js";
import { knownFormat } from "../core/wire.js";
import type { ClientOptions, EndpointClientOptions, ServerlessClientOptions } from "./types.js";

const SHARED_KEYS = [
  "endpoint",
  "manifest",
  "confirm",
  "handlers",
  "onRecord",
  "user",
  "language",
  "model",
  "format",
  "modelOptions",
  "silenceMs",
  "storage",
  "storageKey",
  "worker",
  "wasm",
] satisfies (keyof ClientOptions)[];
const ENDPOINT_KEYS = [
  "identity",
  "headers",
  "credentials",
  "fetch",
] satisfies (keyof EndpointClientOptions)[];
const SERVERLESS_KEYS = ["audience"] satisfies (keyof ServerlessClientOptions)[];

export function checkOptions(options: ClientOptions): void {
  const { endpoint, manifest, confirm, onRecord, model, format, handlers } = Object(options);
  const isServerless = endpoint === undefined;
  expect(isServerless !== (manifest === undefined), 'either "endpoint" or "manifest"');
  const keys = [...SHARED_KEYS, ...(isServerless ? SERVERLESS_KEYS : ENDPOINT_KEYS)];
  refuseUnknownKeys("the options of createClient", options, keys);

  if (!isServerless) {
    const isAddress = typeof endpoint === "string" || endpoint instanceof URL;
    const isUrl = isAddress && URL.canParse(endpoint, globalThis.location?.href);
    expect(isUrl, `"endpoint" to be a URL, absolute outside a page, got "${endpoint}"`);
  }
  const callbacks = [{ confirm, onRecord, model, fetch: Object(options).fetch }, handlers ?? {}];
  for (const [name, callback] of callbacks.flatMap(Object.entries)) {
    expect(callback === undefined || typeof callback === "function", `"${name}" to be a function`);
  }
  const { silenceMs = 1 } = options;
  expect(typeof silenceMs === "number" && silenceMs > 0, '"silenceMs" to be a positive number');
  if (format !== undefined) {
    knownFormat(format);
  }
}
