import type { Gate } from "../core/gate.js";
import type { JsonSchema, ResolvedTool } from "../core/manifest.js";

export interface Offer {
  tool: ResolvedTool;
  /** Without the `askVisitor` properties. */
  schema: Exclude<JsonSchema, boolean>;
}

/**
 * The tools of an audience, for MCP and the AI SDK. `verify` is left out: their sessions can be
 * found by a name or an address, which would let whoever shares it act as the guest.
 */
export function offersTo(gate: Gate, audience: string): Offer[] {
  return gate.offers(audience).flatMap(({ name, inputSchema }) => {
    const tool = gate.tool(name) as ResolvedTool;
    return tool.run === "page" || tool.builtin === "verify"
      ? []
      : [{ tool, schema: inputSchema as Offer["schema"] }];
  });
}
