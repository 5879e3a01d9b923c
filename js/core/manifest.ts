// The manifest as an owner writes it, and as the core resolves it. docs/reference/manifest.md
// explains it. Its keys are declared in manifest.schema.json, from which the build writes
// manifest-keys.ts. The types here add what that schema does not say.
import type * as Keys from "./manifest-keys.js";

export type * from "./manifest-keys.js";

type WithDefaults<Type, Key extends keyof Type> = Omit<Type, Key> & Required<Pick<Type, Key>>;

/** What the model is told of a tool. */
export interface ToolDeclaration
  extends Required<Pick<Keys.Tool, "name" | "description" | "inputSchema">> {}

/** The keys that every tool may set. */
export interface ToolPolicy extends Omit<Keys.Tool, keyof ToolDeclaration | "builtin"> {}

export type Tool = ToolPolicy &
  (
    | (ToolDeclaration & { builtin?: undefined })
    | (Partial<ToolDeclaration> & { builtin: Keys.Builtin })
  );

export interface Limits extends Required<Keys.Limits> {}

/** The origins that `http` and `webhook` tools may reach. */
export interface Egress extends Required<Keys.Egress> {}

export interface Manifest extends Omit<Keys.Manifest, "tools"> {
  tools: readonly Tool[];
}

/** A manifest, or its JSON text. An imported JSON file fits too: the core checks its shape. */
export type ManifestSource = Manifest | string | { readonly tools: readonly object[] };

export type ResolvedRun =
  | "handler"
  | "page"
  | { http: WithDefaults<Keys.HttpTemplate, "method"> }
  | { webhook: Keys.Webhook };

type FilledIn = "effect" | "confirm" | "title" | "coerce" | "personal" | "askVisitor" | "timeoutMs";

/** A tool with its built-in expanded and every default filled in. */
export interface ResolvedTool extends WithDefaults<Keys.Tool, keyof ToolDeclaration | FilledIn> {
  rules: readonly WithDefaults<Keys.Rule, "private">[];
  limit: Required<Keys.CallLimit>;
  result: Required<Keys.ResultPolicy>;
  run: ResolvedRun;
}

/** It is itself a manifest, which resolves to the same thing. */
export interface ResolvedManifest extends Keys.Manifest {
  version: 1;
  defaultAudience: string;
  limits: Limits;
  egress: Egress;
  tools: readonly ResolvedTool[];
}

/** What expressions read, directly or through `let`. */
export interface Reads {
  user: boolean;
  calls: boolean;
  now: boolean;
  /** The top-level arguments that they name, and whether they use `args` in any other way. */
  arguments: string[];
  allArguments: boolean;
  /** The arguments whose absence they provide for, as with `has`. */
  tested: string[];
  /** `"tool/argument"` for each argument that chooses a record, with no help from `user`. */
  choosers: string[];
  /** The arguments that they match with `user`, themselves or by a record that they chose. */
  related: string[];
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
