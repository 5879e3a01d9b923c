// How executors and built-ins plug into the endpoint. The endpoint checks, claims, times, trims
// and journals; a plugin only says how a tool runs.
import type { Gate } from "../../core/gate.js";
import type { ResolvedTool } from "../../core/manifest.js";
import type { Problem } from "../../core/types.js";
import type { EndpointOptions, ErrorContext, User } from "../config/options.js";
import type { Store } from "../store/store.js";
import type { Transaction } from "../store/transaction.js";

/** Whose data something is. */
export interface Owner {
  sessionId: string;
  /** Null for an anonymous visitor. */
  userId: string | null;
}

/** A call that has passed every check. */
export interface Execution extends Owner {
  callId: string;
  /** The checked text, and its value. */
  arguments: string;
  args: Record<string, unknown>;
  audience: string;
  user: User | undefined;
}

/**
 * How one tool runs. What it returns is trimmed and becomes the result. A `ToolError`'s message
 * goes to the model, and any other exception only to the journal.
 */
export type Runner = {
  /** A last check before confirmation and again before execution. Any problem denies. */
  validate?(call: Pick<Execution, "arguments" | "args" | "user">): Problem[] | Promise<Problem[]>;
} & (
  | {
      /** Acts on the world, once the intent is durable. `signal` aborts at `timeoutMs`. */
      execute(call: Execution, signal: AbortSignal): unknown;
    }
  | {
      /** Only writes to the database. Intent, effect and outcome share one commit. */
      transact(call: Execution, transaction: Transaction): Promise<unknown>;
    }
);

/** Thrown by `execute` when the effect may have happened. A write is then `unknown`. */
export class OutcomeUnknown extends Error {
  override name = "OutcomeUnknown";
}

export interface PluginContext {
  gate: Gate;
  store: Store;
  options: EndpointOptions;
  /** A secret's value. Throws if it is not set, so ask at start-up. */
  secret(name: string): string;
  /** Tells the owner of a failure that no caller sees. Never throws. */
  report(error: unknown, context: string | ErrorContext): void;
}

export interface Plugin {
  /** Asked once for each server tool, at start-up, where a throw stops `createEndpoint`. */
  runner(tool: ResolvedTool): Runner | undefined;
  /** Called once every tool has its runner. */
  start?(): void;
  /** Called before the store closes, even if `start` never was. */
  close?(): Promise<void>;
  /** The facts remembered for an owner before the time `before`, oldest first. */
  recall?(owner: Owner, before: number): Promise<string[]>;
}

export type PluginFactory = (context: PluginContext) => Plugin;
