// One request to the model, through the relay or the page's own function, and its turn.
import type { Turn } from "../../core/turn.js";
import type { CheckContext } from "../../core/types.js";
import type { Message, TurnEvent, TurnResult } from "../../core/wire-types.js";
import type { Connection } from "../connection.js";
import type { Remote } from "../engine.js";
import { ClientError } from "../errors.js";
import { refusalOf, throwOffline } from "../http.js";
import { SILENCE_MS } from "../limits.js";
import { ignore, onAbort, untilAborted, within } from "../waiting.js";
import { refusalIn, startTurn } from "./dialect.js";
import { localZone } from "./moment.js";

/** The turn of a model that the endpoint keeps silent, as when a person has taken over. */
export const SILENCE: TurnResult = { status: "complete", text: "", calls: [], messages: [] };

export interface ModelRequest {
  messages: Message[];
  /** The conversation's id. */
  conversation: string;
  /** What the turn's calls are checked with. */
  context: CheckContext;
  signal: AbortSignal;
  onEvent(event: TurnEvent): void;
}

/** Most sites use the endpoint's relay, so the code for a `model` function is fetched apart. */
export const loadOwnModel = () => import("./own-model.js").catch(throwOffline);

async function respond(
  connection: Connection,
  asked: ModelRequest,
  signal: AbortSignal,
): Promise<Response> {
  const { options, http, session } = connection;
  const { messages, conversation } = asked;
  const body = { messages, conversation, timeZone: localZone(), language: connection.language() };
  const response = await (options.model
    ? (await loadOwnModel()).askOwn(connection, options.model, messages, signal)
    : http?.send("/model", { token: session.token, body }, signal));
  if (!response?.ok) {
    throw response
      ? await refusalOf(response, "model")
      : new TypeError("Expected `model` to answer with a Response.");
  }
  return response;
}

/** Asks the model, and reads its turn to the end. Undefined if `asked.signal` aborts first. */
export async function askModel(
  connection: Connection,
  asked: ModelRequest,
): Promise<TurnResult | undefined> {
  const { signal, context, onEvent } = asked;
  const silenceMs = connection.options.silenceMs ?? SILENCE_MS;
  const request = new AbortController();
  const unlisten = onAbort(signal, () => request.abort());
  let turn: Remote<Turn> | undefined;
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;

  async function unlessSilent<Value>(next: Promise<Value>): Promise<Value | undefined> {
    const value = await within(silenceMs, untilAborted(signal, next));
    if (value === undefined && !signal.aborted) {
      request.abort();
      throw new ClientError("model", `The model was silent for ${silenceMs} ms.`);
    }
    return value;
  }

  try {
    const responded = respond(connection, asked, request.signal);
    const response = await unlessSilent(connection.refreshingAfter(responded));
    if (!response) {
      return undefined;
    }
    if (response.status === 204 && !connection.options.model) {
      return SILENCE;
    }
    reader = response.body?.getReader();
    turn = await startTurn(connection, context);
    while (reader) {
      const chunk = await unlessSilent(reader.read().catch(throwOffline));
      if (!chunk || chunk.done) {
        break;
      }
      (await turn.push(chunk.value)).forEach(onEvent);
    }
    const result = signal.aborted ? undefined : await turn.end();
    const refusal = result && refusalIn(result);
    if (refusal) {
      throw refusal;
    }
    return result;
  } finally {
    unlisten();
    reader?.cancel().catch(ignore);
    Promise.resolve(turn?.dispose()).catch(ignore);
  }
}
