import type { Gate } from "../../../core/gate.js";
import type { WasmSource } from "../../../core/load.js";
import type { Calls } from "../../calls/calls.js";
import type { ServerLimits } from "../../config/limits.js";
import type { Report } from "../../config/report.js";
import type { Sessions } from "../../sessions/sessions.js";
import type { Store } from "../../store/store.js";

/** What the MCP route needs of its endpoint. */
export interface McpNeeds {
  gate: Gate;
  store: Store;
  sessions: Sessions;
  calls: Calls;
  limits: ServerLimits;
  allowedOrigins: readonly string[];
  revision: string;
  wasm: WasmSource | undefined;
  report: Report;
  closing: AbortSignal;
}
