// How a server tool runs. The endpoint checks, claims, times, trims and journals around it.

import { parseJson } from "../../core/json.js";
import type { ResolvedTool } from "../../core/manifest.js";
import type { Arguments, Problem } from "../../core/types.js";
import type { User } from "../config/options.js";
import type { Owner, Requester } from "../sessions/caller.js";
import type { Transaction } from "../store/transaction.js";

/** A call that has passed every check. */
export interface Execution extends Owner {
  callId: string;
  /** The checked text, and its value. */
  arguments: string;
  args: Record<string, unknown>;
  /** The tool's own `let` values. They may hold whole records, so they are never stored. */
  values: Record<string, unknown>;
  audience: string;
  user: User | undefined;
  /** A rule asked for it, and nobody is shown the result. */
  isLookup?: boolean;
}

export function executionOf(
  { sessionId, userId, audience, user }: Requester,
  callId: string,
  text: string,
  values: Arguments = {},
): Execution {
  const args = parseJson(text) as Arguments;
  return { callId, arguments: text, args, values, sessionId, userId, audience, user };
}

/** A call that has just begun to wait for staff. */
export interface Waiting extends Omit<Execution, "args" | "values"> {
  tool: string;
  /** It is a write that they must settle, and not one that they must approve. */
  isUnknown: boolean;
}

/**
 * How one tool runs. What it returns is trimmed and becomes the result. A `ToolError`'s message
 * goes to the model, and any other exception only to the journal. After any but a `ToolError` or
 * `NothingDone`, a write is `unknown`.
 */
export type Runner = {
  /** A last check before confirmation and again before execution. Any problem denies. */
  validate?(call: Pick<Execution, "arguments" | "args" | "user">): Problem[] | Promise<Problem[]>;
} & (
  | {
      /** Writes to the database in the commit that claims the call, so before `execute`. */
      prepare?(call: Execution, transaction: Transaction): Promise<unknown>;
      /** Acts on the world, once the intent is durable. `signal` aborts at `timeoutMs`. */
      execute(call: Execution, signal: AbortSignal): unknown;
    }
  | {
      /** Only writes to the database. Intent, effect and outcome share one commit. */
      transact(call: Execution, transaction: Transaction): Promise<unknown>;
    }
);

/** A tool that runs on the server. */
export interface ServerTool {
  tool: ResolvedTool;
  runner: Runner;
  /** Digest of the tool. A confirmation holds only for the definition that asked for it. */
  definition: string;
}
