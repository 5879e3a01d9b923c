// A card, as an MCP elicitation.
import { parseJson, stringifyJson } from "../../../core/json.js";
import type { ResolvedTool } from "../../../core/manifest.js";
import type { Outcome } from "../../../core/types.js";
import { chooseText } from "../../../wording/local-text.js";
import { previewText } from "../../../wording/preview.js";
import type { CarrierParts } from "../../internals.js";
import type { Requester } from "../../sessions/caller.js";
import { fieldsOf, LANGUAGE, valuesOf } from "./fields.js";

/** Whether a client with these capabilities can put a form before its user. */
export function showsForms(capabilities: unknown): boolean {
  const { elicitation } = Object(capabilities);
  // A client that names no mode of elicitation means forms.
  return elicitation instanceof Object && ("form" in elicitation || !("url" in elicitation));
}

/** The request that asks the person to confirm. `isAgain` if they had, under another preview. */
export function elicitation({ gate }: CarrierParts, card: Outcome, isAgain: boolean): object {
  const { title, askVisitor } = gate.tool(card.tool) as ResolvedTool;
  const args = parseJson(card.arguments ?? "{}") as Record<string, unknown>;
  const lines = [
    chooseText(title, LANGUAGE),
    ...(isAgain ? ["Nothing was done yet: these details are new. Please check them."] : []),
    ...(card.preview ? [previewText(card.preview, { language: LANGUAGE }), ""] : []),
    ...Object.entries(args)
      .filter(([name]) => !askVisitor.includes(name))
      // The name and the value are written as JSON, so that neither can pass for another line.
      .map(([name, value]) => `${stringifyJson(name).slice(1, -1)}: ${stringifyJson(value)}`),
  ];
  const fields = fieldsOf(gate, card);
  return {
    method: "elicitation/create",
    params: {
      message: lines.join("\n"),
      requestedSchema: {
        type: "object",
        properties: Object.fromEntries(fields.map(({ name, schema }) => [name, schema])),
        required: fields.filter(({ isRequired }) => isRequired).map(({ name }) => name),
      },
    },
  };
}

/** The card that a form showed. */
interface ShownCard {
  key: string;
  /** The id of its preview. */
  preview: string | undefined;
}

/** Anything but an acceptance declines: a refusal, a dismissed form, the client's own error. */
export async function answerForm(
  { calls, gate }: CarrierParts,
  requester: Requester,
  { key, preview = "" }: ShownCard,
  answer: unknown,
): Promise<Outcome> {
  const { action, content } = Object(answer);
  if (action !== "accept") {
    return calls.decline(requester, key);
  }
  const fields = fieldsOf(gate, await calls.outcome(requester, key));
  return calls.confirmWithTyped(requester, key, valuesOf(fields, Object(content)), preview);
}
