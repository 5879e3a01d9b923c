import type { Gate } from "../core/gate.js";
import type { JournalFunctions } from "../core/journal.js";
import type { ServerLimits } from "./config/limits.js";
import type { Report } from "./config/report.js";
import type { Store } from "./store/store.js";

/** What every part of an endpoint may use. Each takes what it needs by name. */
export interface Services extends JournalFunctions {
  gate: Gate;
  store: Store;
  limits: ServerLimits;
  report: Report;
  /** Aborts when the endpoint starts to close. */
  closing: AbortSignal;
}
