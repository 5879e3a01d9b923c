// What a model is told, for protocols that do not say which provider will read it. The core's
// Anthropic format serves: its schemas have a plain object at the root, as MCP requires too, and
// its results are text with an error flag.

import type { Gate } from "../core/gate.js";
import type { JsonSchema, ResolvedTool } from "../core/manifest.js";
import type { Outcome } from "../core/types.js";

export interface Offer {
  tool: ResolvedTool;
  /** Without the `askVisitor` properties. */
  schema: Exclude<JsonSchema, boolean>;
}

/** The server tools of an audience. */
export function offersTo(gate: Gate, audience: string): Offer[] {
  return gate.declarations("anthropic", { audience }).flatMap((declaration) => {
    const tool = gate.tool(declaration.name as string);
    return tool && tool.run !== "page"
      ? [{ tool, schema: declaration.input_schema as Offer["schema"] }]
      : [];
  });
}

export function awaitsVisitor({ status, confirmBy }: Outcome): boolean {
  return status === "needs_confirmation" && confirmBy === "visitor";
}

export function tell(gate: Gate, outcome: Outcome): { text: string; isError: boolean } {
  const [message] = gate.results("anthropic", [{ call: { id: "0", name: outcome.tool }, outcome }]);
  const [block] = (message as { content: [{ content: string; is_error?: boolean }] }).content;
  return { text: block.content, isError: block.is_error === true };
}

/** Text that gives a model `data` under a label, and not as the visitor's words. */
export function labelled(gate: Gate, label: string, data: unknown): string {
  const [message] = gate.userMessages("anthropic", [], { label, data });
  return (message as { content: string }).content;
}
