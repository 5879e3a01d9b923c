// The options of createEndpoint.
import type { WasmSource } from "../../core/load.js";
import type { Builtin, JsonSchema, ManifestSource, ToolPolicy } from "../../core/manifest.js";
import type { Format } from "../../core/wire-types.js";
import type { ServerLimits } from "./limits.js";
import type { NotifyOptions } from "./notify.js";

/** What the site knows of a signed-in person. Rules and `http` templates read its members. */
export interface User {
  /** Ties limits, repeats, remembered facts and erasure to the person. */
  id?: string | number | bigint;
  // biome-ignore lint/suspicious/noExplicitAny: lets an interface of the site's own be a User
  [member: string]: any;
}

/** Who is calling. The default is the audience "public", with no user. */
export interface Identity {
  audience?: string;
  user?: User | null;
}

export interface HandlerContext {
  /** Aborts at the tool's `timeoutMs`. A visitor who leaves does not abort it. */
  signal: AbortSignal;
  /** Unique everywhere. Pass it on as an idempotency key. */
  callId: string;
  user: User | undefined;
  audience: string;
  /** The tool's own `let` values. One that could not be evaluated is left out. */
  values: Record<string, unknown>;
}

/** Runs a tool. The arguments have passed its schema and rules. */
// biome-ignore lint/suspicious/noExplicitAny: a manifest's schemas are not known to the compiler
export type Handler<Args = any> = (args: Args, context: HandlerContext) => unknown;

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

type Validated<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

/** What is used of a Standard JSON Schema source, such as a zod or ArkType schema. */
export interface StandardSchema<Output = unknown> {
  readonly "~standard": {
    readonly types?: { readonly output: Output } | undefined;
    readonly jsonSchema: { input(options: { target: "draft-2020-12" }): Record<string, unknown> };
    readonly validate?: (value: unknown) => Validated<Output> | Promise<Validated<Output>>;
  };
}

export type ToolSchema = StandardSchema | JsonSchema;

// biome-ignore lint/suspicious/noExplicitAny: plain JSON Schema tells the compiler nothing
type ArgumentsOf<Schema> = Schema extends StandardSchema<infer Output> ? Output : any;

/** A tool and the function that runs it. Any key of a manifest's tool may be added. */
export interface CodeTool<Schema = ToolSchema> extends Omit<ToolPolicy, "run" | "outputSchema"> {
  builtin?: undefined;
  name: string;
  description: string;
  inputSchema: Schema;
  /** Describes what `execute` returns, for the rules that look it up. It transforms nothing. */
  outputSchema?: ToolSchema;
  execute(args: ArgumentsOf<Schema>, context: HandlerContext): unknown;
}

/** A built-in declared in code. Its `execute` runs once the call is stored. */
export interface CodeBuiltin extends ToolPolicy {
  builtin: Builtin;
  name?: string;
  description?: string;
  inputSchema?: JsonSchema;
  execute?: Handler;
}

/** Whom a system prompt is for. */
export interface ModelCaller {
  audience: string;
  user: User | undefined;
  /** The visitor's IANA time zone, or "UTC" if the page gave none that is known. */
  timeZone: string;
  /** A tag such as "fr-CA", if the page gave one. */
  language: string | undefined;
}

export interface ModelOptions {
  /** Default: that of a route in `url`, else "openai-responses" for OpenAI, else "openai-chat". */
  format?: Format;
  /** A base as the provider's SDK takes it, or the full URL. The default is the provider's own API. */
  url?: string;
  /** The model's name. */
  name: string;
  apiKey?: string;
  /** The system prompt, or a function that gives the one for a caller. */
  system?: string | ((caller: ModelCaller) => string | Promise<string>);
  /** Cap on the tokens of one response, reasoning included. Default 16,000, or less if refused. */
  maxTokens?: number;
  /** Who serves `openai-chat`. By default it is told from the URL, or else the model's name. */
  vendor?: "openai" | "mistral" | "other";
  /** Merged into each request, such as `{ temperature: 0 }`. Null removes a member. */
  body?: Record<string, unknown>;
  /** Asks the provider to keep to the schemas. Default false. */
  strict?: boolean;
  /** Further headers for the provider. */
  headers?: Record<string, string>;
  /** Replaces the global `fetch`, for a proxy or a stand-in model. */
  fetch?: (request: Request) => Response | Promise<Response>;
}

/** `Schemas` is inferred from `tools`, to type the arguments of each `execute`. */
export interface EndpointOptions<Schemas extends readonly ToolSchema[] = readonly ToolSchema[]> {
  /** An object or JSON text. Not needed when `tools` declares everything. */
  manifest?: ManifestSource;
  /** A SQLite file or a `postgres://` URL. Default "callgate.db". */
  database?: string;
  /** By name, a function for each of the manifest's tools that runs as a handler. */
  handlers?: Record<string, Handler>;
  /** Tools declared in code, added to the manifest's. */
  tools?: { [Index in keyof Schemas]: CodeTool<Schemas[Index]> | CodeBuiltin };
  /** Says who is calling, on every request. It must not read the body. */
  identify?: (
    request: Request,
  ) => Identity | null | undefined | Promise<Identity | null | undefined>;
  /** Signs the HS256 JWT in `Callgate-Identity`, which then says who is calling. 32 bytes or more. */
  identitySecret?: string | undefined;
  /** Turns on the relay, `POST /model`. */
  model?: ModelOptions;
  /** What `builtin: documents` searches. Default "documents". `url` is where it is published. */
  documents?: string | URL | { folder: string | URL; url?: string | undefined } | undefined;
  /** Tells the team, by email or in their chat service, of leads, handovers and approvals. */
  notify?: NotifyOptions | undefined;
  /** Keeps every conversation, and not only those that reach staff. Default false. */
  transcripts?: boolean | undefined;
  /** Serves the caller's tools to MCP clients, at `POST /mcp`. Default false. */
  mcp?: boolean;
  /** The path under which the routes are served, such as "/api/assistant". */
  basePath?: string;
  /** Origins, besides the endpoint's own, whose pages may call it. "*" allows any, without cookies. */
  allowedOrigins?: string[];
  /** Values of the secrets that the manifest names. Default `process.env`. */
  secrets?: Record<string, string | undefined>;
  /**
   * How many proxies of your own add to `X-Forwarded-For`. By default, those at a loopback, private
   * or unknown address are believed, within `limits.callersPerProxy`.
   */
  trustProxy?: number;
  limits?: Partial<ServerLimits>;
  /** How long finished records are kept. Default 90; `Infinity` keeps them. */
  retentionDays?: number;
  /** Hears of failures that callers are not shown. The default writes to `console.error`. */
  onError?: (error: unknown, context: ErrorContext) => void;
  /** On a host that freezes the process after each answer, its hook for work that goes on. */
  waitUntil?: (work: Promise<void>) => void;
  /** The WebAssembly module, where it cannot be found beside the package's scripts. */
  wasm?: WasmSource;
}

export interface ErrorContext {
  /** What the endpoint was doing: "request", "tool", "rule", "model", "maintenance"... */
  during: string;
  tool?: string;
  callId?: string;
  /** What a tool threw, as text with its stack and with personal values masked. Log this. */
  masked?: string;
}

/** Every key of `EndpointOptions`. */
export const OPTION_KEYS = [
  "manifest",
  "database",
  "handlers",
  "tools",
  "identify",
  "identitySecret",
  "model",
  "documents",
  "notify",
  "transcripts",
  "mcp",
  "basePath",
  "allowedOrigins",
  "secrets",
  "trustProxy",
  "limits",
  "retentionDays",
  "onError",
  "waitUntil",
  "wasm",
] satisfies (keyof EndpointOptions)[];
