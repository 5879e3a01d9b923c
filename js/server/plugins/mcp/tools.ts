// The manifest's tools and outcomes, in MCP's terms.
import type { Gate } from "../../../core/gate.js";
import type { Outcome } from "../../../core/types.js";
import { isObject } from "../../config/check.js";
import { offersTo } from "../../offers.js";

/** The official client refuses a whole list in which one property's schema is a boolean. */
function withObjectProperties(schema: Record<string, unknown>): object {
  const properties = Object.entries(schema.properties ?? {}).map(([name, property]) => [
    name,
    typeof property === "boolean" ? (property ? {} : { not: {} }) : property,
  ]);
  return { ...schema, properties: Object.fromEntries(properties) };
}

export function listTools(gate: Gate, audience: string): object[] {
  return offersTo(gate, audience).map(({ tool, schema }) => ({
    name: tool.name,
    description: tool.description,
    inputSchema: withObjectProperties(schema),
    annotations: {
      readOnlyHint: tool.effect === "read",
      destructiveHint: tool.effect === "destructive",
      idempotentHint: tool.effect === "read",
    },
  }));
}

/** Unlike a chat, an MCP call has no later turn in which its outcome could be told. */
const PENDING = JSON.stringify({
  status: "pending",
  message: "This call is recorded, and waits for approval or is still running. Do not repeat it.",
});

export function callResult(gate: Gate, outcome: Outcome, envelope?: object): object {
  const isPending = outcome.status === "running" || outcome.status === "needs_confirmation";
  // A client may not show the view, so the model is not told that it was shown.
  const { view, ...rest } = outcome;
  const { text, isError } = isPending ? { text: PENDING, isError: false } : gate.tell(rest);
  return {
    ...envelope,
    ...(view && { _meta: { ...Object(envelope)._meta, "callgate/view": view } }),
    content: [{ type: "text", text }],
    structuredContent: isObject(outcome.result) ? outcome.result : undefined,
    isError,
  };
}
