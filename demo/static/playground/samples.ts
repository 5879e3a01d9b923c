// What the playground's buttons put in its fields.
import { type Format, type Gate, parseJson, stringifyJson } from "callgate";
import { exampleOf } from "../../../js/testing/example.js";
import { words } from "../text/language.js";

export interface Sample {
  label: string;
  name: string;
  text: string;
}

export const FORMAT_NAMES: Record<Format, string> = {
  "openai-chat": "OpenAI Chat",
  "openai-responses": "OpenAI Responses",
  anthropic: "Anthropic",
  gemini: "Gemini",
};

const MOST_TOOLS = 6;

/** For the sample manifest, whose records they name. */
const RETURNS = {
  valid: '{ "order": "1042", "items": ["helmet"] }',
  record: '{ "order": "1043", "items": ["seat"] }',
  staff: '{ "order": "1042", "items": ["bicycle"] }',
  invalid: '{ "order": "1042", "items": [] }',
  quoted: '{ "order": "1042", "items": "[\\"lock\\"]" }',
  nulled: '{ "order": "1042", "items": ["lock"], "reason": null }',
  duplicate: '{ "order": "2001", "order": "1042", "items": ["lock"] }',
};

function callsFor(gate: Gate, audience: string): Sample[] {
  const { samples: labels } = words.playground;
  const properties = gate.tool("return_items") && gate.outline("return_items").properties;
  if (properties?.has("order") && properties.has("items")) {
    const returns = Object.entries(RETURNS).map(([key, text]) => ({
      label: labels[key as keyof typeof RETURNS],
      name: "return_items",
      text,
    }));
    return [...returns, { label: labels.hidden, name: "get_order", text: '{ "id": "1042" }' }];
  }
  const offered = gate.offers(audience).slice(0, MOST_TOOLS);
  return offered.map(({ name }) => {
    const args = Object(exampleOf(gate.outline(name)));
    for (const property of gate.tool(name)?.askVisitor ?? []) {
      delete args[property];
    }
    return { label: name, name, text: stringifyJson(args) };
  });
}

const chatCall = (call: object) => ({
  choices: [{ delta: { tool_calls: [{ index: 0, ...call }] } }],
});

/** A stream of one call, with only the fields that matter. */
const eventsOf = (name: string, pieces: string[]): Record<Format, object[]> => ({
  "openai-chat": [
    chatCall({ id: "call_1", function: { name } }),
    ...pieces.map((piece) => chatCall({ function: { arguments: piece } })),
    { choices: [{ delta: {}, finish_reason: "tool_calls" }] },
  ],
  "openai-responses": [
    {
      type: "response.output_item.added",
      output_index: 0,
      item: { type: "function_call", call_id: "call_1", name },
    },
    ...pieces.map((delta) => ({
      type: "response.function_call_arguments.delta",
      output_index: 0,
      delta,
    })),
    { type: "response.completed", response: { status: "completed" } },
  ],
  anthropic: [
    {
      type: "content_block_start",
      index: 0,
      content_block: { type: "tool_use", id: "toolu_1", name, input: {} },
    },
    ...pieces.map((piece) => ({
      type: "content_block_delta",
      index: 0,
      delta: { type: "input_json_delta", partial_json: piece },
    })),
    { type: "message_delta", delta: { stop_reason: "tool_use" } },
    { type: "message_stop" },
  ],
  gemini: [
    {
      candidates: [
        { content: { parts: [{ functionCall: { name, args: parseJson(pieces.join("")) } }] } },
      ],
    },
    { candidates: [{ finishReason: "STOP" }] },
  ],
});

export function samplesFor(gate: Gate, audience: string, kind: Format | "call"): Sample[] {
  const calls = callsFor(gate, audience);
  if (kind === "call" || !calls[0]) {
    return calls;
  }
  const { name, text } = calls[0];
  const half = Math.ceil(text.length / 2);
  const events = eventsOf(name, [text.slice(0, half), text.slice(half)])[kind].map(
    (event) => `data: ${stringifyJson(event)}\n\n`,
  );
  const { whole, cut } = words.playground.samples;
  return [
    { label: whole, name, text: events.join("") },
    { label: cut, name, text: events.slice(0, Math.ceil(events.length / 3)).join("") },
  ];
}
