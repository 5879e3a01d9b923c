// What the package's other entries may use of an endpoint, beyond its public members.
import type { Calls } from "./calls/calls.js";
import type { Services } from "./services.js";
import type { Sessions } from "./sessions/sessions.js";
import type { Endpoint } from "./types.js";

/** For whatever carries calls to the endpoint: its routes, MCP and `callgate/ai-sdk`. */
export interface CarrierParts extends Services {
  sessions: Sessions;
  calls: Calls;
  /** Changes with anything that a conversation's history depends on. */
  revision: string;
}

/** For `callgate/console`. */
interface ConsoleParts extends Services {
  trustProxy: number | undefined;
  keepsConversations: boolean;
  /** The names of the receivers to which this endpoint delivers the outbox. */
  receivers: string[];
}

export const INTERNALS = new WeakMap<Endpoint, { carrier: CarrierParts; console: ConsoleParts }>();

export function internalsOf(endpoint: Endpoint) {
  const internals = INTERNALS.get(endpoint);
  if (!internals) {
    throw new TypeError("Expected an endpoint from createEndpoint. Is an `await` missing?");
  }
  return internals;
}
