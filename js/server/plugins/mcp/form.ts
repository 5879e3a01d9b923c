// A card, as an MCP elicitation.
import { parseJson, stringifyJson } from "../../../core/json.js";
import type { ResolvedTool } from "../../../core/manifest.js";
import type { Outcome } from "../../../core/types.js";
import { chooseText } from "../../../wording/local-text.js";
import type { Requester } from "../../sessions/caller.js";
import type { McpNeeds } from "./needs.js";

/** MCP does not say which language the person reads. */
const LANGUAGE = "en";

/** Whether a client with these capabilities can put a form before its user. */
export function showsForms(capabilities: unknown): boolean {
  const { elicitation } = Object(capabilities);
  // A client that names no mode of elicitation means forms.
  return elicitation instanceof Object && ("form" in elicitation || !("url" in elicitation));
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

/** The request that asks the person to confirm a call that waits for them. */
export function elicitation({ gate }: McpNeeds, card: Outcome): object {
  const tool = gate.tool(card.tool) as ResolvedTool;
  const { properties = {}, required = [] } = Object(tool.inputSchema);
  const lines = Object.entries(parseJson(card.arguments ?? "{}") as object).map(
    // Both as JSON, so that neither can pass for another line.
    ([name, value]) => `${stringifyJson(name).slice(1, -1)}: ${stringifyJson(value)}`,
  );
  const fields = tool.askVisitor.map((name) => [name, fieldOf(properties[name])]);
  return {
    method: "elicitation/create",
    params: {
      message: [chooseText(tool.title, LANGUAGE), ...lines].join("\n"),
      requestedSchema: {
        type: "object",
        properties: Object.fromEntries(fields),
        required: tool.askVisitor.filter((name) => required.includes(name)),
      },
    },
  };
}

/** The card that a form showed. */
export interface Shown {
  key: string;
  /** The id of its preview. */
  preview: string | undefined;
}

/** Anything but an acceptance declines: a refusal, a dismissed form, the client's own error. */
export function answerForm(
  { calls }: McpNeeds,
  requester: Requester,
  { key }: Shown,
  answer: unknown,
): Promise<Outcome> {
  const { action, content } = Object(answer);
  return action === "accept"
    ? calls.confirmWithTyped(requester, key, Object(content))
    : calls.decline(requester, key);
}
