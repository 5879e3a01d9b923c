import type { Gate } from "../../../core/gate.js";
import type { ServerLimits } from "../../config/limits.js";
import type { EndpointOptions } from "../../config/options.js";
import type { Report } from "../../config/report.js";
import type { Sessions } from "../../sessions/sessions.js";
import type { Store } from "../../store/store.js";
import type { Plugin, Recall } from "../plugin.js";

/** What the relay needs of its endpoint. */
export interface RelayNeeds {
  gate: Gate;
  store: Store;
  limits: ServerLimits;
  sessions: Sessions;
  /** Whether visitors can sign in or verify an address. */
  hasUsers: boolean;
  /** Undefined unless the manifest has `remember`. */
  recall: Recall | undefined;
  /** The plugins that may hear a turn, or keep the model silent. */
  peers(): Plugin[];
  waitUntil: EndpointOptions["waitUntil"];
  report: Report;
  closing: AbortSignal;
}
