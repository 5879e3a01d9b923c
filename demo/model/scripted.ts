// A stand-in for a language model. It answers a Chat Completions request with a real stream, and a
// script decides what that stream says. It runs in a page or in Node.
import { type ChatMessage, sceneOf } from "./scene.js";
import type { Script, Step } from "./types.js";

export interface ScriptedOptions {
  /** The pause before each piece of the stream. Default 20. */
  delayMs?: number;
}

/** Roughly a token each. */
function piecesOf(text: string): string[] {
  return text.match(/.{1,6}/gsu) ?? [];
}

function* deltasOf({ text = "", calls = [] }: Step, turn: number): Generator<object> {
  yield { role: "assistant", content: "" };
  for (const content of piecesOf(text)) {
    yield { content };
  }
  for (const [index, { name, arguments: given }] of calls.entries()) {
    const id = `call_${turn}_${index}`;
    yield { tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] };
    for (const piece of piecesOf(typeof given === "string" ? given : JSON.stringify(given))) {
      yield { tool_calls: [{ index, function: { arguments: piece } }] };
    }
  }
}

function* eventsOf(step: Step, turn: number): Generator<string> {
  const head = {
    id: `chatcmpl-${turn}`,
    object: "chat.completion.chunk",
    created: Math.floor(Date.now() / 1000),
    model: "scripted",
  };
  const chunk = (delta: object, reason: string | null) =>
    JSON.stringify({ ...head, choices: [{ index: 0, delta, finish_reason: reason }] });

  for (const delta of deltasOf(step, turn)) {
    yield chunk(delta, null);
  }
  const normalEnd = step.calls?.length ? "tool_calls" : "stop";
  yield chunk({}, step.cutOff ? "length" : normalEnd);
  yield "[DONE]";
}

/** Fits both a client's `model` and an endpoint's `model.fetch`. */
export function scriptedModel(script: Script, { delayMs = 20 }: ScriptedOptions = {}) {
  return async (request: Request): Promise<Response> => {
    const { messages }: { messages: ChatMessage[] } = await request.json();
    const events = eventsOf(script(sceneOf(messages)), messages.length);
    const stream = new ReadableStream<string>({
      async pull(controller) {
        await new Promise((resolve) => setTimeout(resolve, delayMs));
        const { done, value } = events.next();
        done ? controller.close() : controller.enqueue(`data: ${value}\n\n`);
      },
    });
    return new Response(stream.pipeThrough(new TextEncoderStream()), {
      headers: { "content-type": "text/event-stream" },
    });
  };
}
