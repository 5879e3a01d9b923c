import type { EndpointOptions } from "../../config/options.js";
import type { CarrierParts } from "../../internals.js";
import type { Plugin, Recall } from "../plugin.js";

/** What the relay needs of its endpoint. */
export interface RelayNeeds extends CarrierParts {
  /** Whether visitors can sign in or verify an address. */
  hasUsers: boolean;
  /** Undefined unless the manifest has `remember`. */
  recall: Recall | undefined;
  /** The plugins that may hear a turn, or keep the model silent. */
  peers(): Plugin[];
  waitUntil: EndpointOptions["waitUntil"];
}
