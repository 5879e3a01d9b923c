// A card, as an MCP elicitation.
import { parseJson, stringifyJson } from "../../../core/json.js";
import type { ResolvedTool } from "../../../core/manifest.js";
import type { Choices, Outcome } from "../../../core/types.js";
import { chooseText } from "../../../wording/local-text.js";
import { previewText } from "../../../wording/preview.js";
import { choicesOf } from "../../calls/typed.js";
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

/** A form's list holds only text. */
function optionOf(value: unknown): string {
  return typeof value === "string" ? value : stringifyJson(value);
}

function listOf(schema: unknown, choices: Choices[string], current: unknown): object {
  const { title, description } = Object(schema);
  const options = choices.map(({ value }) => optionOf(value));
  return {
    type: "string",
    title,
    description,
    enum: options,
    enumNames: choices.map(({ label }, at) => (label ? chooseText(label, LANGUAGE) : options[at])),
    default: options.find((option) => option === optionOf(current)),
  };
}

/** The request that asks the person to confirm. `isAgain` if they had, under another preview. */
export function elicitation({ gate }: McpNeeds, card: Outcome, isAgain: boolean): object {
  const { title, askVisitor, inputSchema } = gate.tool(card.tool) as ResolvedTool;
  const { properties = {}, required = [] } = Object(inputSchema);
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
  const names = new Set([...askVisitor, ...Object.keys(args), ...Object.keys(properties)]);
  const fields = [...names].flatMap((name) => {
    const choices = choicesOf(card, name);
    if (choices?.length) {
      return [[name, listOf(properties[name], choices, args[name])]];
    }
    return askVisitor.includes(name) ? [[name, fieldOf(properties[name])]] : [];
  });
  return {
    method: "elicitation/create",
    params: {
      message: lines.join("\n"),
      requestedSchema: {
        type: "object",
        properties: Object.fromEntries(fields),
        required: askVisitor.filter((name) => required.includes(name)),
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
export async function answerForm(
  { calls }: McpNeeds,
  requester: Requester,
  { key, preview = "" }: Shown,
  answer: unknown,
): Promise<Outcome> {
  const { action, content } = Object(answer);
  if (action !== "accept") {
    return calls.decline(requester, key);
  }
  const card = await calls.outcome(requester, key);
  const typed = Object.entries(Object(content)).map(([name, given]) => {
    const picked = choicesOf(card, name)?.find(({ value }) => optionOf(value) === given);
    return [name, picked ? picked.value : given];
  });
  return calls.confirmWithTyped(requester, key, Object.fromEntries(typed), preview);
}
