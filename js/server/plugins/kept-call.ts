import type { ResolvedTool } from "../../core/manifest.js";
import type { Execution } from "../calls/runner.js";
import { personalPointers } from "../journal/personal.js";
import type { KeptCall } from "../store/tables.js";

/** The copy of a call that the inbox and the outbox keep. */
export function keptCall(tool: ResolvedTool, call: Omit<Execution, "args" | "values">): KeptCall {
  return {
    call_id: call.callId,
    session_id: call.sessionId,
    user_id: call.userId,
    created_at: Date.now(),
    tool: tool.name,
    arguments: call.arguments,
    personal: JSON.stringify(personalPointers(tool)),
  };
}

/** Such a copy, as staff's pages get it. */
export interface Kept {
  callId: string;
  tool: string;
  session: string;
  user: string | undefined;
  /** Unmasked, with the pointers that mask it. */
  arguments: string;
  personal: string[];
  createdAt: number;
}

export function keptOf(row: KeptCall): Kept {
  return {
    callId: row.call_id,
    tool: row.tool,
    session: row.session_id,
    user: row.user_id ?? undefined,
    arguments: row.arguments,
    personal: JSON.parse(row.personal),
    createdAt: row.created_at,
  };
}
