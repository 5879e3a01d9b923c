// What the playground's buttons put in its fields.
import type { Format } from "callgate";
import type { Words } from "../text/en.js";

export interface Sample {
  label: keyof Words["playground"]["samples"];
  name?: string;
  text: string;
}

export const FORMAT_NAMES: Record<Format, string> = {
  "openai-chat": "OpenAI Chat",
  "openai-responses": "OpenAI Responses",
  anthropic: "Anthropic",
  gemini: "Gemini",
};

const name = "quote_rental";

const CALLS: Sample[] = [
  { label: "valid", name, text: '{ "kind": "cargo", "days": 3 }' },
  { label: "invalid", name, text: '{ "kind": "tandem", "days": 3, "from": "2030-02-30" }' },
  { label: "rule", name, text: '{ "kind": "city", "days": 30 }' },
  { label: "quoted", name, text: '{ "kind": "city", "days": "3" }' },
  { label: "duplicate", name, text: '{ "kind": "city", "days": 300, "days": 3 }' },
  { label: "refund", name: "refund_order", text: '{ "order": "A-1042", "amount": 19.99 }' },
];

const PIECES = ['{"kind":"car', 'go","days":3}'];

const chatCall = (call: object) => ({
  choices: [{ delta: { tool_calls: [{ index: 0, ...call }] } }],
});

/** A stream of one call, with only the fields that matter. */
const EVENTS: Record<Format, object[]> = {
  "openai-chat": [
    chatCall({ id: "call_1", function: { name } }),
    ...PIECES.map((piece) => chatCall({ function: { arguments: piece } })),
    { choices: [{ delta: {}, finish_reason: "tool_calls" }] },
  ],
  "openai-responses": [
    {
      type: "response.output_item.added",
      output_index: 0,
      item: { type: "function_call", call_id: "call_1", name },
    },
    ...PIECES.map((delta) => ({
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
    ...PIECES.map((piece) => ({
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
        { content: { parts: [{ functionCall: { name, args: JSON.parse(PIECES.join("")) } }] } },
      ],
    },
    { candidates: [{ finishReason: "STOP" }] },
  ],
};

export function samplesFor(kind: Format | "call"): Sample[] {
  if (kind === "call") {
    return CALLS;
  }
  const events = EVENTS[kind].map((event) => `data: ${JSON.stringify(event)}\n\n`);
  return [
    { label: "whole", text: events.join("") },
    { label: "cut", text: events.slice(0, Math.ceil(events.length / 3)).join("") },
  ];
}
