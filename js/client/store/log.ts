// The transcript as a reply adds to it, ahead of what the client has stored.
import type { ChatEvent, ClientEvent, TranscriptEntry } from "../types.js";

export type Logged =
  | Exclude<TranscriptEntry, { type: "user" | "assistant" }>
  | { type: "user" | "assistant"; text: string; isUnsent?: boolean; isStreaming?: boolean }
  /** A call that the model is writing, or that has been sent to run. */
  | { type: "preparing" | "running"; outcome: { key: string; tool: string } };

export type Log = readonly Logged[];

function isStreaming(entry: Logged | undefined): entry is Logged & { type: "assistant" } {
  return entry?.type === "assistant" && entry.isStreaming === true;
}

function withCall(log: Log, call: Extract<Logged, { outcome: object }>): Log {
  const at = log.findIndex((entry) => "outcome" in entry && entry.outcome.key === call.outcome.key);
  if (at >= 0) {
    return log.with(at, call);
  }
  const last = log.at(-1);
  return [...(isStreaming(last) ? log.with(-1, { ...last, isStreaming: false }) : log), call];
}

/** The same log, if the event adds nothing to it. */
export function withEvent(log: Log, event: ChatEvent | ClientEvent): Log {
  const last = log.at(-1);
  switch (event.type) {
    case "text":
      return isStreaming(last)
        ? log.with(-1, { ...last, text: last.text + event.text })
        : [...log, { type: "assistant", text: event.text, isStreaming: true }];
    case "staff":
      return log.toSpliced(isStreaming(last) ? -1 : log.length, 0, event);
    case "call_start":
      return withCall(log, { type: "preparing", outcome: { key: event.key, tool: event.name } });
    case "call_run":
      return withCall(log, { type: "running", outcome: { key: event.key, tool: event.tool } });
    case "outcome":
      return withCall(log, event);
    default:
      return log;
  }
}
