// What the model is sent of a conversation. The history is made of exchanges: what the visitor or
// the application said, then all that the model and its tools answered. It only ever loses whole
// exchanges, so that no call is parted from its result.
import { stringifyJson } from "../../core/json.js";
import type { Format, Message, UserInput } from "../../core/wire-types.js";
import type { Session } from "../connection.js";
import { exchangeStarts, type State } from "./state.js";

/** The messages before the first exchange: the visitor's remembered facts, if there are any. */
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
  { model, transcript }: State,
): Promise<Message[]> {
  if (model.format && model.format !== format) {
    const data = transcript.filter((entry) => "text" in entry);
    const summary = { label: "the conversation so far", data };
    return withInputs(session, format, await opening(session, format), [summary]);
  }
  if (model.history.length === 0) {
    return opening(session, format);
  }
  return model.edition === session.edition
    ? model.history
    : session.gate.portableHistory(format, model.history);
}

/**
 * The latest exchanges that fit in `share` of the history's size, and always the one that the model
 * is in the middle of. Undefined if there is nothing more to drop.
 */
export async function shortened(
  session: Session,
  format: Format,
  { phase, model }: State,
  history: Message[],
  share: number,
): Promise<Message[] | undefined> {
  const starts = exchangeStarts(history);
  const isUnderWay = phase.name === "answering" && !model.inbox.some((input) => "text" in input);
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
  // Anthropic refuses a thinking block once an earlier message has gone, so those are removed.
  return cut > first.length
    ? [...first, ...(await session.gate.portableHistory(format, history.slice(cut)))]
    : undefined;
}
