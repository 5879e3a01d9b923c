// What a chat shows, in the order in which it shows it. That is the transcript's order, but for
// receipts. That of a write which did not happen comes after the model's reply. That of a call
// which ended later, as after an approval, follows the last message before it ended.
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
  /** The client has not stored it yet. */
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
    // Built-ins such as `unanswered` are the model's own business, and need no receipt.
    (tool.effect === "read" || (tool.builtin && !isUndone(call)));
  if (isQuiet || !outcome || state === "visitor" || outcome.problems?.[0]?.code === "repeat") {
    return undefined;
  }
  const isWithdrawn = state === "declined" || state === "expired";
  return { at, agreed: isWithdrawn ? undefined : agreed, hasEnded: true };
}

/**
 * Whether a denied call was only a first try: the model called the tool again, after a mistake in
 * the arguments or to be refused for the same reason. It then needs no receipt of its own.
 */
function isSuperseded(call: CallEntry, retries: CallEntry[]): boolean {
  const reason = (each: CallEntry) => stringifyJson([each.state, each.outcome?.problems ?? null]);
  const supersedes = (retry: CallEntry) =>
    ["invalid", "truncated"].includes(call.state) || reason(retry) === reason(call);
  return call.outcome?.status === "denied" && !call.receipt?.agreed && retries.some(supersedes);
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
      const retries = entries
        .slice(index + 1)
        .filter((next): next is CallEntry => Object(next).name === entry.name);
      const isLate = endedIn > number;
      if (!isLate && isSuperseded(entry, retries)) {
        entry.receipt = undefined;
      } else if (isLate || [entry, ...retries].every(isUndone)) {
        moved[Math.max(endedIn, number)]?.push(entry);
        return false;
      }
      return true;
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
