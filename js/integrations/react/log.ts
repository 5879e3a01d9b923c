// The messages and calls of a conversation, as values that each event replaces.
import type { ChatEvent, ClientEvent, TranscriptEntry } from "../../client/types.js";
import type { ChatCall, ChatMessage, ChatState } from "./types.js";

export type Log = Pick<ChatState, "messages" | "calls">;

export const EMPTY_LOG: Log = { messages: [], calls: [] };

export function withMessage(
  { messages, calls }: Log,
  role: ChatMessage["role"],
  text: string,
  by?: string,
): Log {
  return { messages: [...messages, { id: messages.length, role, text, ...(by && { by }) }], calls };
}

function withCall({ messages, calls }: Log, call: Omit<ChatCall, "after">): Log {
  const index = calls.findIndex(({ key }) => key === call.key);
  const after = calls[index]?.after ?? messages.length - 1;
  const placed = { ...call, after };
  return { messages, calls: index < 0 ? [...calls, placed] : calls.with(index, placed) };
}

/** `continues` says that this reply has written text already. */
function withText(log: Log, text: string, continues: boolean): Log {
  const { messages, calls } = log;
  const last = messages.at(-1);
  return continues && last?.role === "assistant" && calls.at(-1)?.after !== last.id
    ? { messages: messages.with(-1, { ...last, text: last.text + text }), calls }
    : withMessage(log, "assistant", text);
}

export function withEvent(log: Log, event: ChatEvent | ClientEvent, continues = false): Log {
  switch (event.type) {
    case "text":
      return withText(log, event.text, continues);
    case "staff":
      return withMessage(log, "staff", event.text, event.by);
    case "call_start":
      return withCall(log, { key: event.key, tool: event.name, status: "preparing" });
    case "call_run":
      return withCall(log, { key: event.key, tool: event.tool, status: "running" });
    case "outcome": {
      const { outcome } = event;
      return withCall(log, {
        key: outcome.key,
        tool: outcome.tool,
        status: outcome.status,
        outcome,
      });
    }
    default:
      return log;
  }
}

export function logOf(transcript: readonly TranscriptEntry[]): Log {
  return transcript.reduce(
    (log, entry) =>
      entry.type === "outcome" || entry.type === "staff"
        ? withEvent(log, entry)
        : withMessage(log, entry.type, entry.text),
    EMPTY_LOG,
  );
}
