// What the model is sent of a conversation. The history is made of exchanges: what the visitor or
// the application said, then all that the model and its tools answered. It only ever loses whole
// exchanges, so that no call is parted from its result.
import { stringifyJson } from "../../core/json.js";
import type { Format, Message, UserInput } from "../../core/wire-types.js";
import type { Session } from "../link.js";
import type { State } from "./conversation.js";

/** Whether this is text from the user's side. Two formats also put results in user messages. */
function isSaid(message: Message | undefined): boolean {
  const { role, content, parts } = Object(message);
  return role === "user" && typeof (content ?? parts?.[0]?.text) === "string";
}

function exchangeStarts(history: Message[]): number[] {
  return [...history.keys()].filter((at) => isSaid(history[at]) && !isSaid(history[at - 1]));
}

/** What goes before the first exchange. */
async function opening({ gate, memory }: Session, format: Format): Promise<Message[]> {
  return memory ? gate.userMessages(format, [], { label: "remembered facts", data: memory }) : [];
}

export async function withInputs(
  { gate }: Session,
  format: Format,
  history: Message[],
  inputs: UserInput[],
): Promise<Message[]> {
  const messages = [...history];
  for (const input of inputs) {
    messages.push(...(await gate.userMessages(format, messages, input)));
  }
  return messages;
}

/** The stored history, fit for the provider and the tools as they are now. */
export async function historyOf(
  session: Session,
  format: Format,
  state: State,
): Promise<Message[]> {
  if (state.format && state.format !== format) {
    const data = state.transcript.filter((entry) => "text" in entry);
    const summary = { label: "the conversation so far", data };
    return withInputs(session, format, await opening(session, format), [summary]);
  }
  if (state.history.length === 0) {
    return opening(session, format);
  }
  return state.revision === session.edition
    ? state.history
    : session.gate.portableHistory(format, state.history);
}

/**
 * The latest exchanges that fit in `share` of the history's size, and always the one that the model
 * is in the middle of. Undefined if there is nothing more to drop.
 */
export async function shortened(
  session: Session,
  format: Format,
  { history, isOwed, inbox }: State,
  share: number,
): Promise<Message[] | undefined> {
  const starts = exchangeStarts(history);
  const isUnderWay = isOwed && !inbox.some((input) => "text" in input);
  let cut = isUnderWay ? (starts.pop() ?? 0) : history.length;
  let room = stringifyJson(history).length * share - stringifyJson(history.slice(cut)).length;
  for (const start of starts.reverse()) {
    room -= stringifyJson(history.slice(start, cut)).length;
    if (room < 0) {
      break;
    }
    cut = start;
  }
  const first = await opening(session, format);
  // Anthropic binds its thinking to every message before it.
  return cut > first.length
    ? [...first, ...(await session.gate.portableHistory(format, history.slice(cut)))]
    : undefined;
}

/**
 * Leaves out all that the provider may just have refused, or it would refuse every later request
 * too. The model still learns how each call ended, so that it repeats none.
 */
export function leaveOutLatest(state: State): void {
  const outcomes = state.inbox.flatMap((input) => ("data" in input ? [input.data] : []));
  if (state.isOwed) {
    state.history.length = exchangeStarts(state.history).at(-1) ?? 0;
    const calls = state.transcript.slice(state.exchangeStart);
    outcomes.unshift(...calls.flatMap((entry) => ("outcome" in entry ? entry.outcome : [])));
  }
  state.inbox = outcomes.map((outcome) => {
    const { tool, status } = Object(outcome);
    return { label: "outcome of an earlier call", data: { tool, status } };
  });
  Object.assign(state, { isOwed: false, isStopped: true, wasRefused: true, hasFragment: false });
}
