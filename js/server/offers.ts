import type { Gate } from "../core/gate.js";
import type { JsonSchema, ResolvedTool } from "../core/manifest.js";

export interface Offer {
  tool: ResolvedTool;
  /** Without the `askVisitor` properties. */
  schema: Exclude<JsonSchema, boolean>;
}

/** The server tools of an audience, for a protocol that does not say which provider reads them. */
export function offersTo(gate: Gate, audience: string): Offer[] {
  return gate.offers(audience).flatMap(({ name, inputSchema }) => {
    const tool = gate.tool(name) as ResolvedTool;
    return tool.run === "page" ? [] : [{ tool, schema: inputSchema as Offer["schema"] }];
  });
}
