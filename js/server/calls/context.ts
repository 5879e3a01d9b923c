import type { Decision, OutcomeStatus } from "../../core/types.js";
import type { Services } from "../services.js";
import type { Quota } from "../store/counters.js";
import type { Transaction } from "../store/transaction.js";
import type { StoredCall } from "./record.js";
import type { ServerTool, Waiting } from "./runner.js";

/** A call as logs and telemetry get it. Nothing in it comes from the visitor or the model. */
export interface CallSummary {
  /** Absent for a name that no tool has. */
  tool: string | undefined;
  decision: Decision | undefined;
  status: OutcomeStatus;
  /** The code of its first problem, and the index of the rule that refused it or sent it to staff. */
  problem: string | undefined;
  rule: number | undefined;
  source: "server" | "client";
  callId?: string;
  durationMs?: number | undefined;
}

/** One request's tries at starting a call. */
export interface Turn {
  readonly deadline: number;
  /** Set by a try that must wait: the holds that the call needs, and one that is in its way. */
  wait?: { holds: string[]; line: string } | undefined;
  /** The line that it stands in, once it has had to wait. */
  line?: string;
  /** What its first try took for its look-ups. Later tries take no more. */
  quotas?: Quota[] | undefined;
  /** The journal's last `seq` when it arrived. Set once it has had to wait. */
  since?: number;
  wake?(value: unknown): void;
}

/** What a call needs. It stays in this folder: the rest of the server uses `Calls`. */
export interface CallContext extends Services {
  tools: Map<string, ServerTool>;
  /** The tools whose history some rule reads. Their calls are kept for it, even those of a read. */
  remembered: Set<string>;
  /** Called in the commit in which a call begins to wait for staff, or becomes `unknown`. */
  awaitsStaff(call: Waiting, transaction: Transaction): Promise<void>;
  /** This process's running calls: when each can be answered, and when it has ended. */
  running: Map<string, { answer: Promise<StoredCall>; end: Promise<unknown> }>;
  /** This process's waiting writes, oldest first, by the hold that each first waited for. */
  lines: Map<string, Turn[]>;
  watchers: ((call: CallSummary) => void)[];
}
