// The `callgate/server` entry, for Node.
export { ManifestError, ToolError } from "../core/errors.js";
export { defineTool } from "./config/code-tools.js";
export { readManifest } from "./config/files/manifest.js";
export type { ServerLimits } from "./config/limits.js";
export type { NotifyOptions } from "./config/notify.js";
export type {
  CodeTool,
  EndpointOptions,
  ErrorContext,
  Handler,
  HandlerContext,
  Identity,
  ModelOptions,
  StandardSchema,
  User,
} from "./config/options.js";
export { createEndpoint } from "./endpoint.js";
export { EndpointError } from "./errors.js";
export { type Fetcher, toNodeListener } from "./http/node.js";
export { openJournal } from "./journal/journal.js";
export type * from "./journal/types.js";
export type * from "./types.js";
