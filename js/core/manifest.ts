// The manifest as an owner writes it, and as the core resolves it.
// docs/reference/manifest.md explains it.

/** A JSON Schema. Numbers beyond 2^53 may be bigints. */
export type JsonSchema = boolean | { readonly [keyword: string]: unknown };

export type Effect = "read" | "write" | "destructive";

/** Who must approve a call before it runs. */
export type Confirmation = "none" | "visitor" | "staff";

export type Builtin =
  "contact" | "sales_request" | "handover" | "unanswered" | "remember" | "documents";

/** Text, or text by language tag: `{ en: "Book?", fr: "Réserver ?" }`. */
export type Title = string | Readonly<Record<string, string>>;

/** CEL, as docs/reference/rules.md describes it. A number, a boolean or null stands for itself. */
export type Expression = string | number | boolean | null;

/** Named expressions, in any order. Each is evaluated once, when it is first read. */
export type Lets = Readonly<Record<string, Expression>>;

export interface Rule {
  /** CEL over the call, its caller and their records. Anything but `true` denies. */
  require: string;
  /** What is said when the rule does not hold. `{name}` stands for a scalar `let` value. */
  message: Title;
  /** Keeps the rule out of the public manifest. */
  private?: boolean;
  /** When the rule does not hold: deny the call, send it to staff, or only note it in the journal. */
  otherwise?: "deny" | "staff" | "log";
}

/** A line of a tool's preview, as its owner writes it. */
export interface PreviewSource {
  label: Title;
  /** Gives text, a number, a timestamp or a list of them; or null, to leave the line out. */
  value: Expression;
  /** A code such as `"EUR"`, or an expression that gives one. */
  currency?: string;
}

/** The keys that a tool has only where it sets them. */
interface RecordPolicy {
  /** Describes the untrimmed result, so that expressions which read it are checked at load. */
  outputSchema?: JsonSchema;
  let?: Lets;
  /** By JSON Pointer, an expression that gives the allowed values, or `{ value, label }` maps. */
  choices?: Readonly<Record<string, string>>;
  preview?: readonly PreviewSource[];
}

/** What expressions read, directly or through `let`. */
export interface Reads {
  user: boolean;
  calls: boolean;
  now: boolean;
  /** The top-level arguments that they name, and whether they use `args` in any other way. */
  arguments: string[];
  allArguments: boolean;
  /** The names of tools. */
  lookups: string[];
  history: string[];
  zones: string[];
}

export interface ToolReads extends Reads {
  /** What each rule's condition reads. */
  rules: Reads[];
  /** What its messages, choices and preview are made from. */
  shown: Reads;
}

/** The most calls of one tool. The last two count per user, else per client address. */
export interface CallLimit {
  perSession?: number;
  perMinute?: number;
  perDay?: number;
}

/** JSON Pointers into a result, with `*` for each item and `""` for all of it. */
export interface ResultPolicy {
  model?: readonly string[];
  page?: readonly string[];
  maxBytes?: number;
}

export type HttpMethod = "GET" | "HEAD" | "POST" | "PUT" | "PATCH" | "DELETE";

/** A header whose value the server looks up by name and puts after `prefix`. */
export interface SecretHeader {
  secret: string;
  prefix?: string;
}

/** A request with `{property}`, `{value}` and `{user.field}` placeholders. */
export interface HttpTemplate {
  method?: HttpMethod;
  url: string;
  headers?: Readonly<Record<string, string | SecretHeader>>;
  query?: Readonly<Record<string, string>>;
  /** JSON whose strings are templates. */
  body?: unknown;
}

export interface Webhook {
  /** An address, or the name of the secret that holds one. */
  url: string | { secret: string };
  /** The name of the signing secret. A URL that is a secret needs none. */
  secret?: string;
  /** JSON to send in place of the envelope, with placeholders such as `{notice}` in its strings. */
  body?: object;
}

export type Run = "handler" | "page" | { http: HttpTemplate } | { webhook: Webhook };

/** The keys that every tool may set. */
export interface ToolPolicy extends RecordPolicy {
  effect?: Effect;
  /** Who may call it. With none, it can only be looked up. Default: everyone. */
  audiences?: readonly string[];
  confirm?: Confirmation;
  title?: Title;
  rules?: readonly Rule[];
  limit?: CallLimit;
  coerce?: boolean;
  personal?: readonly string[];
  askVisitor?: readonly string[];
  result?: ResultPolicy;
  timeoutMs?: number;
  backgroundAfterMs?: number;
  run?: Run;
}

/** What the model is told of a tool. */
export interface ToolDeclaration {
  name: string;
  description: string;
  inputSchema: JsonSchema;
}

export type Tool = ToolPolicy &
  ((ToolDeclaration & { builtin?: undefined }) | (Partial<ToolDeclaration> & { builtin: Builtin }));

export interface Limits {
  /** Size of one call's arguments, as UTF-8. */
  argumentBytes: number;
  /** Arrays and objects nested in one call's arguments. */
  depth: number;
  /** Steps that one check may spend on schema, patterns and rules together. */
  work: number;
  /** Problems listed in one verdict. */
  problems: number;
  /** Size of a result whose tool sets no `result.maxBytes`. */
  resultBytes: number;
  /** Size of one model response. */
  turnBytes: number;
  callsPerTurn: number;
  /** Model turns that one visitor message may start. */
  turnsPerMessage: number;
}

/** The origins that `http` and `webhook` tools may reach. */
export interface Egress {
  origins: readonly string[];
  /** Origins that may resolve to an internal address. */
  privateOrigins: readonly string[];
}

export interface Manifest {
  $schema?: string;
  version?: 1;
  tools: readonly Tool[];
  /** For every tool. They cannot read `args`. */
  let?: Lets;
  /** Describes `user`, so that expressions which read it are checked at load. */
  userSchema?: JsonSchema;
  egress?: Partial<Egress>;
  limits?: Partial<Limits>;
  /** The audience of a check whose context names none. Default `"public"`. */
  defaultAudience?: string;
}

/** A manifest, or its JSON text. An imported JSON file fits too: the core checks its shape. */
export type ManifestSource = Manifest | string | { readonly tools: readonly object[] };

export type ResolvedRun =
  "handler" | "page" | { http: HttpTemplate & { method: HttpMethod } } | { webhook: Webhook };

/** A tool with its built-in expanded and every default filled in. */
export interface ResolvedTool extends ToolDeclaration, RecordPolicy {
  builtin?: Builtin;
  effect: Effect;
  /** Absent when everyone may call it. */
  audiences?: readonly string[];
  confirm: Confirmation;
  title: Title;
  rules: readonly (Rule & { private: boolean })[];
  limit: Required<CallLimit>;
  coerce: boolean;
  personal: readonly string[];
  askVisitor: readonly string[];
  result: Required<ResultPolicy>;
  timeoutMs: number;
  backgroundAfterMs?: number;
  run: ResolvedRun;
}

/** It is itself a manifest, which resolves to the same thing. */
export interface ResolvedManifest {
  version: 1;
  defaultAudience: string;
  limits: Limits;
  egress: Egress;
  tools: readonly ResolvedTool[];
  let?: Lets;
  userSchema?: JsonSchema;
}
