// What a chat shows, in the order in which it shows it. That is the transcript's order, but for
// receipts: one for a write that did not happen comes after whatever the model then says, and one
// that was long in coming stands where the conversation had got to.
import { stringifyJson } from "../../core/json.js";
import type { ResolvedTool, Title } from "../../core/manifest.js";
import type { Outcome, Preview } from "../../core/types.js";
import type { Notes } from "../types.js";
import { type CallState, stateOf, UNDONE } from "./call-state.js";
import type { Log, Logged } from "./log.js";

export interface MessageEntry {
  type: "user" | "assistant" | "staff";
  /** Its position among the messages. */
  id: number;
  text: string;
  by?: string;
  /** The client has yet to take it. */
  isUnsent?: boolean;
  isStreaming?: boolean;
  /** The titles and addresses of the passages that were found for this answer. */
  sources?: [title: string, url: string][];
}

export interface CallEntry {
  type: "call";
  /** The call's key. */
  id: string;
  name: string;
  /** Undefined if the visitor has no such tool. */
  tool: ResolvedTool | undefined;
  /** The title of a tool that the visitor had when they confirmed the call, and has no longer. */
  title?: Title | undefined;
  state: CallState;
  outcome?: Outcome;
  /** For a write or a confirmed call that no longer waits for the visitor. */
  receipt?: { at: string | undefined; agreed: Preview | undefined; hasEnded: boolean };
}

/** Staff handed the conversation back to the model. */
export interface HandBackEntry {
  type: "handBack";
  id: string;
}

export type Entry = MessageEntry | CallEntry | HandBackEntry;

const SOURCES_PER_ANSWER = 3;

const isUndone = ({ state }: CallEntry) => UNDONE.some((undone) => undone === state);

function receiptOf(call: CallEntry, notes: Notes): CallEntry["receipt"] {
  const { tool, state, outcome } = call;
  const { at, agreed } = notes.calls[call.id] ?? {};
  if (["running", "background", "staff"].includes(state)) {
    return agreed && { at, agreed, hasEnded: false };
  }
  const isQuiet =
    tool?.confirm === "none" &&
    // The model calls built-ins such as `unanswered` for its own sake.
    (tool.effect === "read" || (tool.builtin && !isUndone(call)));
  if (isQuiet || !outcome || state === "visitor" || outcome.problems?.[0]?.code === "repeat") {
    return undefined;
  }
  const stands = state !== "declined" && state !== "expired";
  return { at, agreed: stands ? agreed : undefined, hasEnded: true };
}

/**
 * Whether a call that did not happen is the model's last word on it. If the model tried again, and
 * was wrong only in the details or refused for the same reason, the call loses its receipt too.
 */
function isLastTry(call: CallEntry, later: Entry[]): boolean {
  const tries = later.filter((next): next is CallEntry => Object(next).name === call.name);
  const reason = (each: CallEntry) => stringifyJson([each.state, each.outcome?.problems ?? null]);
  const isSlip = (next: CallEntry) =>
    ["invalid", "truncated"].includes(call.state) || reason(next) === reason(call);
  if (call.outcome?.status === "denied" && !call.receipt?.agreed && tries.some(isSlip)) {
    call.receipt = undefined;
    return false;
  }
  return tries.every(isUndone);
}

/** `exchanges` has the entries that follow each of the visitor's messages. */
function placeReceipts(exchanges: Entry[][], notes: Notes): Entry[] {
  const moved = exchanges.map((): Entry[] => []);
  return exchanges.flatMap((entries, number) => {
    const staying = entries.filter((entry, index) => {
      if (entry.type !== "call" || !entry.receipt?.hasEnded) {
        return true;
      }
      const endedIn = Math.min(notes.calls[entry.id]?.exchange ?? 0, exchanges.length - 1);
      const moves =
        endedIn > number || (isUndone(entry) && isLastTry(entry, entries.slice(index + 1)));
      return !(moves && moved[Math.max(endedIn, number)]?.push(entry));
    });
    const end = staying.findLastIndex(({ type }) => type !== "staff" && type !== "handBack") + 1;
    return staying.toSpliced(end, 0, ...(moved[number] ?? []));
  });
}

export function entriesOf(log: Log, notes: Notes, tools: readonly ResolvedTool[]): Entry[] {
  const lastFromStaff = Math.max(
    log.findLastIndex(({ type }) => type === "staff"),
    ...notes.handedBack,
  );
  const sources = new Map<string, string>();
  let messages = 0;

  function callEntry(logged: Extract<Logged, { outcome: object }>, position: number): CallEntry {
    const { key, tool: name } = logged.outcome;
    const tool = tools.find((each) => each.name === name);
    const progress =
      logged.type === "outcome"
        ? {
            outcome: logged.outcome,
            state: stateOf(logged.outcome, tool, position < lastFromStaff),
          }
        : { state: logged.type };
    const call: CallEntry = { type: "call", id: key, name, tool, ...progress };
    if (tool?.builtin === "unanswered") {
      // What was found did not answer the question, so it is no source.
      sources.clear();
    } else if (tool?.builtin === "documents") {
      for (const { title, url } of Object(call.outcome?.display).passages ?? []) {
        sources.set(String(title), String(url));
      }
    }
    return { ...call, title: notes.calls[key]?.title, receipt: receiptOf(call, notes) };
  }

  function messageEntry(logged: Extract<Logged, { text: string }>): MessageEntry {
    const message: MessageEntry = { ...logged, id: messages++ };
    if (message.type === "assistant" && !message.isStreaming) {
      message.sources = [...sources].slice(0, SOURCES_PER_ANSWER);
    }
    if (message.type !== "staff") {
      sources.clear();
    }
    return message;
  }

  let current: Entry[] = [];
  const exchanges = [current];
  for (const [position, logged] of [...log, undefined].entries()) {
    if (notes.handedBack.includes(position)) {
      current.push({ type: "handBack", id: `handBack ${position}` });
    }
    if (logged?.type === "user") {
      current = [];
      exchanges.push(current);
    }
    if (logged && "outcome" in logged) {
      current.push(callEntry(logged, position));
    } else if (logged?.text.trim()) {
      current.push(messageEntry(logged));
    }
  }
  return placeReceipts(exchanges, notes);
}
