// Gets one turn from the model, and asks again where that can help: with less history when it is
// too long, and once more after a turn that holds nothing.
import type { CheckContext } from "../../core/types.js";
import type { Message, TurnEvent, TurnResult } from "../../core/wire-types.js";
import type { Connection } from "../connection.js";
import { ClientError, hasCode } from "../errors.js";
import { newKey } from "../storage.js";
import type { ChatEvent } from "../types.js";
import { dialectOf } from "./dialect.js";
import type { EventSink } from "./events.js";
import { historyOf, shortened, withInputs } from "./history.js";
import { askModel, SILENCE } from "./model.js";
import { localZone, withMoment } from "./moment.js";
import { type Change, fragmentDropped, modelWrote, providerRefused, type State } from "./state.js";

interface TurnParts {
  connection: Connection;
  reader: EventSink;
  context: CheckContext;
  read(): State;
  edit(change: Change): void;
}

export interface TakenTurn {
  result: TurnResult;
  /** What the model was sent. */
  messages: Message[];
  /** The key under which each call's events were emitted. */
  keys: string[];
}

/** Asks once. Whatever text comes goes to the reader and the transcript, however the turn ends. */
async function ask(parts: TurnParts, messages: Message[]): Promise<TakenTurn | undefined> {
  const { connection, reader, context, read, edit } = parts;
  const { signal, emit } = reader;
  const { id: conversation, phase, reply } = read();
  const keys: string[] = [];
  let text = "";

  function onEvent(event: TurnEvent): void {
    if (event.type === "text") {
      text += event.text;
      emit(event);
    } else {
      const { index, ...rest } = event;
      keys[index] ??= newKey();
      emit({ ...rest, key: keys[index] } as ChatEvent);
    }
  }

  // Until the visitor retries, a cut answer is in the history and the model goes on after it.
  if (reply.hasFragment && phase.name !== "cut") {
    edit(fragmentDropped);
    connection.announce({ type: "changed" });
  }

  try {
    const result = await askModel(connection, { messages, conversation, context, signal, onEvent });
    // The end of a response may hold text that no event has reported.
    if (result && result.text.length > text.length) {
      onEvent({ type: "text", text: result.text.slice(text.length) });
    }
    await reader.caughtUp();
    return result && { result, messages, keys };
  } finally {
    if (text) {
      edit(modelWrote(text, !signal.aborted));
    }
  }
}

function isEmpty({ status, text, calls }: TurnResult): boolean {
  return status === "complete" && text.trim() === "" && calls.length === 0;
}

/** Undefined if the reply is stopped first. The caller adds the turn to the stored history. */
export async function takeTurn(parts: TurnParts): Promise<TakenTurn | undefined> {
  const { session } = parts.connection;
  const { format } = dialectOf(parts.connection);
  const state = parts.read();
  // Only this copy is shortened, so that nothing is lost if the message is refused even alone.
  let history = await historyOf(session, format, state);
  let wasEmpty = false;

  for (;;) {
    try {
      const inputs = withMoment(history, state.model.inbox, localZone());
      const turn = await ask(parts, await withInputs(session, format, history, inputs));
      if (!turn || turn.result === SILENCE || !isEmpty(turn.result)) {
        return turn;
      }
      if (wasEmpty) {
        throw new ClientError("model", "The model twice ended its turn with no text and no call.");
      }
      wasEmpty = true;
    } catch (error) {
      let shorter: Message[] | undefined;
      if (hasCode(error, "too_large")) {
        shorter = await shortened(session, format, state, history, 1 / 2);
      } else if (!hasCode(error, "filtered")) {
        throw error;
      } else if (state.phase.name === "refused") {
        // A second refusal in a row may be of something older than either message.
        shorter = await shortened(session, format, state, history, 0);
      }
      if (!shorter) {
        parts.edit(providerRefused);
        throw error;
      }
      history = shorter;
    }
  }
}
