import type { ResolvedTool } from "../../core/manifest.js";
import type { Execution } from "../calls/runner.js";
import { personalPointers } from "../journal/personal.js";
import type { KeptCall } from "../store/tables.js";

/** The copy of a call that the inbox and the outbox keep. */
export function keptCall(tool: ResolvedTool, call: Execution): KeptCall {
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
