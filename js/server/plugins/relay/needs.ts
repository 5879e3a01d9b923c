import type { Gate } from "../../../core/gate.js";
import type { ServerLimits } from "../../config/limits.js";
import type { Report } from "../../config/report.js";
import type { Sessions } from "../../sessions/sessions.js";
import type { Store } from "../../store/store.js";
import type { Recall } from "../plugin.js";

/** What the relay needs of its endpoint. */
export interface RelayNeeds {
  gate: Gate;
  store: Store;
  limits: ServerLimits;
  sessions: Sessions;
  /** Undefined unless the manifest has `remember`. */
  recall: Recall | undefined;
  report: Report;
  closing: AbortSignal;
}
