// The `callgate/server` entry, for Node.
export { ManifestError, ToolError } from "../core/errors.js";
export { createEndpoint } from "./endpoint.js";
export { EndpointError } from "./errors.js";
export { readManifest } from "./files/manifest.js";
export { type Fetcher, toNodeListener } from "./http/node.js";
export { openJournal } from "./journal/journal.js";
export type * from "./journal/types.js";
export type { ServerLimits } from "./limits.js";
export type {
  EndpointOptions,
  ErrorContext,
  Handler,
  HandlerContext,
  Identity,
  ModelOptions,
  User,
} from "./options.js";
export { type CodeTool, defineTool, type StandardSchema } from "./tools.js";
export type * from "./types.js";
