// What the package's other entries may use of an endpoint, beyond its public members.
import type { Gate } from "../core/gate.js";
import type { JournalFunctions } from "../core/journal.js";
import type { Calls } from "./calls/calls.js";
import type { ServerLimits } from "./config/limits.js";
import type { Report } from "./config/report.js";
import type { Sessions } from "./sessions/sessions.js";
import type { Store } from "./store/store.js";
import type { Endpoint } from "./types.js";

/** For `callgate/ai-sdk`, which carries calls as the routes do. */
export interface CarrierParts extends Pick<JournalFunctions, "canonicalJson"> {
  gate: Gate;
  sessions: Sessions;
  calls: Calls;
  report: Report;
  closing: AbortSignal;
}

/** For `callgate/console`. */
export interface ConsoleParts extends Pick<JournalFunctions, "mask"> {
  gate: Gate;
  store: Store;
  limits: ServerLimits;
  trustProxy: number | undefined;
  keepsConversations: boolean;
  /** Those to which the outbox is delivered. */
  receivers: string[];
  report: Report;
  closing: AbortSignal;
}

interface Internals {
  carrier: CarrierParts;
  console: ConsoleParts;
}

export const INTERNALS = new WeakMap<Endpoint, Internals>();

export function internalsOf(endpoint: Endpoint): Internals {
  const internals = INTERNALS.get(endpoint);
  if (!internals) {
    throw new TypeError("Expected an endpoint from createEndpoint. Is an `await` missing?");
  }
  return internals;
}
