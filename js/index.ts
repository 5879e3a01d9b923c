// The `callgate` entry: for pages, workers and Node alike.
export { createClient } from "./client/client.js";
export { ClientError, type ClientErrorCode } from "./client/errors.js";
export type * from "./client/types.js";
export type { LoadErrorCode } from "./core/errors.js";
export { LoadError, ManifestError, SchemaError, ToolError } from "./core/errors.js";
export type { Gate } from "./core/gate.js";
export { createGate } from "./core/gate.js";
export { parseJson, stringifyJson } from "./core/json.js";
export type { LoadOptions, WasmSource } from "./core/load.js";
export { loadCore } from "./core/load.js";
export type * from "./core/manifest.js";
export type { Outline } from "./core/outline.js";
export { inquire } from "./core/records.js";
export type { Dialect, Schema, SchemaOptions, Validation } from "./core/schema.js";
export { compileSchema } from "./core/schema.js";
export type { Turn } from "./core/turn.js";
export type * from "./core/types.js";
export type * from "./core/wire-types.js";
