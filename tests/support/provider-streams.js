// A model's reply in each wire format: as the events of a stream, and as one response.
// A reply is `{ text?, calls?: [{ name, arguments, id? }], cutOff? }`; `turn` keeps ids distinct.

const pieces = (text) => text.match(/.{1,7}/gsu) ?? [];

const argumentsText = (call) =>
  typeof call.arguments === "string" ? call.arguments : JSON.stringify(call.arguments ?? {});

function openAiChat({ text, calls = [], cutOff }, turn) {
  const toolCalls = calls.map((call, index) => ({
    id: call.id ?? `call${turn}x${index}`.padEnd(9, "0"),
    type: "function",
    function: { name: call.name, arguments: argumentsText(call) },
  }));
  const normalEnd = calls.length > 0 ? "tool_calls" : "stop";
  const reason = cutOff ? "length" : normalEnd;
  const head = { id: `chatcmpl-${turn}`, created: 1, model: "test" };
  const chunk = (delta, finish = null) => ({
    ...head,
    object: "chat.completion.chunk",
    choices: [{ index: 0, delta, finish_reason: finish }],
  });
  const message = {
    role: "assistant",
    content: text ?? null,
    reasoning_content: `Thought ${turn}.`,
    ...(calls.length > 0 && { tool_calls: toolCalls }),
  };
  return {
    messages: [message],
    whole: {
      ...head,
      object: "chat.completion",
      choices: [{ index: 0, message, finish_reason: reason }],
    },
    events: [
      chunk({ role: "assistant", content: null }),
      chunk({ reasoning_content: message.reasoning_content }),
      ...pieces(text ?? "").map((content) => chunk({ content })),
      ...toolCalls.flatMap((call, index) => [
        chunk({ tool_calls: [{ ...call, index, function: { ...call.function, arguments: "" } }] }),
        ...pieces(call.function.arguments).map((piece) =>
          chunk({ tool_calls: [{ index, function: { arguments: piece } }] }),
        ),
      ]),
      chunk({}, reason),
    ],
  };
}

function responsesItemEvents(item, index) {
  const place = { item_id: item.id, output_index: index };
  const event = (type, fields) => ({ type: `response.${type}`, ...place, ...fields });
  let opening = { ...item, encrypted_content: "unfinished" };
  let middle = [];
  if (item.type === "function_call") {
    opening = { ...item, arguments: "", status: "in_progress" };
    middle = [
      ...pieces(item.arguments).map((delta) => event("function_call_arguments.delta", { delta })),
      event("function_call_arguments.done", { arguments: item.arguments }),
    ];
  } else if (item.type === "message") {
    const [part] = item.content;
    opening = { ...item, content: [], status: "in_progress" };
    middle = [
      event("content_part.added", { content_index: 0, part: { ...part, text: "" } }),
      ...pieces(part.text).map((delta) => event("output_text.delta", { content_index: 0, delta })),
    ];
  }
  return [
    event("output_item.added", { item: opening }),
    ...middle,
    event("output_item.done", { item }),
  ];
}

function openAiResponses({ text, calls = [], cutOff }, turn) {
  const output = [
    { id: `rs_${turn}`, type: "reasoning", summary: [], encrypted_content: `sealed${turn}` },
  ];
  if (text) {
    const content = [{ type: "output_text", text, annotations: [] }];
    const phase = calls.length > 0 ? "commentary" : "final_answer";
    const message = { type: "message", role: "assistant", status: "completed", phase, content };
    output.push({ id: `msg_${turn}`, ...message });
  }
  for (const [index, call] of calls.entries()) {
    output.push({
      id: `fc_${turn}_${index}`,
      type: "function_call",
      status: "completed",
      call_id: call.id ?? `call_${turn}_${index}`,
      name: call.name,
      arguments: argumentsText(call),
    });
  }
  const whole = {
    id: `resp_${turn}`,
    object: "response",
    status: cutOff ? "incomplete" : "completed",
    error: null,
    incomplete_details: cutOff ? { reason: "max_output_tokens" } : null,
    output,
  };
  const begun = { ...whole, status: "in_progress", incomplete_details: null, output: [] };
  const events = [
    { type: "response.created", response: begun },
    ...output.flatMap(responsesItemEvents),
    { type: `response.${whole.status}`, response: whole },
  ];
  return {
    messages: output,
    whole,
    events: events.map((event, index) => ({ ...event, sequence_number: index })),
  };
}

function anthropic({ text, calls = [], cutOff }, turn, signature = `signed${turn}`) {
  const thinking = `Thought ${turn}.`;
  const blocks = [
    {
      opening: { type: "thinking", thinking: "", signature: "" },
      deltas: [
        ...pieces(thinking).map((piece) => ({ type: "thinking_delta", thinking: piece })),
        { type: "signature_delta", signature },
      ],
      filled: { thinking, signature },
    },
  ];
  if (text) {
    const deltas = pieces(text).map((piece) => ({ type: "text_delta", text: piece }));
    blocks.push({ opening: { type: "text", text: "" }, deltas, filled: { text } });
  }
  for (const [index, call] of calls.entries()) {
    const id = call.id ?? `toolu_${turn}_${index}`;
    blocks.push({
      opening: { type: "tool_use", id, name: call.name, input: {}, caller: { type: "direct" } },
      deltas: ["", ...pieces(argumentsText(call))].map((piece) => ({
        type: "input_json_delta",
        partial_json: piece,
      })),
      filled: typeof call.arguments === "object" && { input: call.arguments },
    });
  }
  const content = blocks.map(({ opening, filled }) => ({ ...opening, ...filled }));
  const normalEnd = calls.length > 0 ? "tool_use" : "end_turn";
  const stop = { stop_reason: cutOff ? "max_tokens" : normalEnd, stop_sequence: null };
  const usage = { input_tokens: 1, output_tokens: 1 };
  const head = { id: `msg_${turn}`, type: "message", role: "assistant", model: "test", usage };
  return {
    messages: [{ role: "assistant", content }],
    whole: { ...head, content, ...stop },
    events: [
      { type: "message_start", message: { ...head, content: [], stop_reason: null } },
      { type: "ping" },
      ...blocks.flatMap(({ opening, deltas }, index) => [
        { type: "content_block_start", index, content_block: opening },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: stop, usage },
      { type: "message_stop" },
    ],
  };
}

function gemini({ text, calls = [], cutOff }, turn) {
  const callParts = calls.map((call, index) => ({
    functionCall: { name: call.name, args: call.arguments ?? {}, ...(call.id && { id: call.id }) },
    ...(index === 0 && { thoughtSignature: btoa(`signed${turn}`) }),
  }));
  const response = (parts, finishReason) => ({
    responseId: `response${turn}`,
    candidates: [{ index: 0, content: { role: "model", parts }, finishReason }],
  });
  const reason = cutOff ? "MAX_TOKENS" : "STOP";
  const parts = [...(text ? [{ text }] : []), ...callParts];
  return {
    messages: [{ role: "model", parts }],
    whole: response(parts, reason),
    events: [
      ...pieces(text ?? "").map((piece) => response([{ text: piece }])),
      ...callParts.map((part) => response([part])),
      response([{ text: "" }], reason),
    ],
  };
}

const WRITERS = {
  "openai-chat": openAiChat,
  "openai-responses": openAiResponses,
  anthropic,
  gemini,
};

export const FORMATS = Object.keys(WRITERS);

/** Server-sent events, named by their `type` where they have one. */
export const sse = (events) =>
  events
    .map((event) => {
      const data = typeof event === "string" ? event : JSON.stringify(event);
      return `${event.type ? `event: ${event.type}\n` : ""}data: ${data}\n\n`;
    })
    .join("");

/** `{ events, stream, whole, messages }`, where `messages` is the turn as it must come back. */
export function providerReply(format, reply, turn = 1, signature = undefined) {
  const written = WRITERS[format](reply, turn, signature);
  const closing = format === "openai-chat" ? ["[DONE]"] : [];
  return { ...written, stream: sse([...written.events, ...closing]) };
}
