// The manifest's tools, cards and outcomes, in MCP's terms.

import type { Gate } from "../../../core/gate.js";
import { parseJson, stringifyJson } from "../../../core/json.js";
import type { ResolvedTool } from "../../../core/manifest.js";
import type { Outcome } from "../../../core/types.js";
import { isObject } from "../../config/check.js";
import { offersTo, tell } from "../../model-view.js";

/** MCP does not say which language the person reads. */
function titleOf({ title, name }: ResolvedTool): string {
  return typeof title === "string" ? title : (title.en ?? Object.values(title)[0] ?? name);
}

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

/** A form holds only flat fields and few keywords. The answer meets the whole schema afterwards. */
function fieldOf(schema: unknown): object {
  const { type, title, description, enum: choices } = Object(schema);
  const plain = ["string", "number", "integer", "boolean"].find((name) =>
    [type].flat().includes(name),
  );
  const hasChoices = Array.isArray(choices) && choices.every((item) => typeof item === "string");
  return { type: plain ?? "string", title, description, enum: hasChoices ? choices : undefined };
}

/** Asks the person to confirm. The answer comes back under the call's key, to any instance. */
export function elicitation(tool: ResolvedTool, key: string, argumentsText: string): object {
  const { properties = {}, required = [] } = Object(tool.inputSchema);
  const lines = Object.entries(parseJson(argumentsText) as object).map(
    // Both as JSON, so that neither can pass for another line.
    ([name, value]) => `${stringifyJson(name).slice(1, -1)}: ${stringifyJson(value)}`,
  );
  const fields = tool.askVisitor.map((name) => [name, fieldOf(properties[name])]);
  return {
    jsonrpc: "2.0",
    id: key,
    method: "elicitation/create",
    params: {
      message: [titleOf(tool), ...lines].join("\n"),
      requestedSchema: {
        type: "object",
        properties: Object.fromEntries(fields),
        required: tool.askVisitor.filter((name) => required.includes(name)),
      },
    },
  };
}

/** Unlike a chat, an MCP call has no later turn in which its outcome could be told. */
const PENDING = JSON.stringify({
  status: "pending",
  message: "This call is recorded, and waits for approval or is still running. Do not repeat it.",
});

export function callResult(gate: Gate, outcome: Outcome): object {
  const isPending = outcome.status === "running" || outcome.status === "needs_confirmation";
  const { text, isError } = isPending ? { text: PENDING, isError: false } : tell(gate, outcome);
  return {
    content: [{ type: "text", text }],
    structuredContent: isObject(outcome.result) ? outcome.result : undefined,
    isError,
  };
}
