// One request to the model, through the relay or the page's own function, and its turn.
import type { Turn } from "../../core/turn.js";
import type { CheckContext } from "../../core/types.js";
import type { Format, Message, TurnEvent, TurnResult } from "../../core/wire-types.js";
import type { Connection } from "../connection.js";
import type { Remote } from "../engine.js";
import { ClientError } from "../errors.js";
import { REFUSALS, refusalOf, throwOffline } from "../http.js";
import { SILENCE_MS } from "../limits.js";
import type { Model } from "../types.js";
import { ignore, onAbort, untilAborted, within } from "../waiting.js";
import { localZone } from "./moment.js";

/** A Request needs a URL. This one can never be reached, should it be passed to `fetch` as it is. */
const NOWHERE = "https://model.invalid/";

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

/** The format that the model speaks. Throws if there is no model. */
export function dialectOf({ options, session }: Connection): { format: Format; strict: boolean } {
  const { model, format = "openai-chat", modelOptions } = options;
  const dialect = model ? { format, strict: modelOptions?.strict ?? false } : session.model;
  if (!dialect) {
    throw new ClientError("model", "To chat, give the endpoint or the client a `model`.");
  }
  return dialect;
}

/** The error for a turn that the provider refused for what it was sent, if this is one. */
function refusalIn(result: TurnResult): ClientError | undefined {
  const code = REFUSALS.get(result.code);
  return code && new ClientError(code, result.error as string);
}

async function startTurn(connection: Connection, context?: CheckContext): Promise<Remote<Turn>> {
  const { format } = dialectOf(connection);
  return (await connection.session.gate.turn(format, context)) as Remote<Turn>;
}

/** Asks the page's own `model` function. `isPortable` is set on the one retry without thinking. */
async function askOwn(
  connection: Connection,
  model: Model,
  messages: Message[],
  signal: AbortSignal,
  isPortable = false,
): Promise<Response> {
  const { gate, manifest } = connection.session;
  const { format } = dialectOf(connection);
  const audience = manifest.defaultAudience;
  const settings = { ...connection.options.modelOptions, audience, messages };
  const { body, problems } = await gate.request(format, settings);
  if (problems) {
    throw new ClientError("model", problems.map(({ message }) => message).join(" "));
  }
  const headers = { "content-type": "application/json" };
  let response: Response;
  try {
    response = await model(new Request(NOWHERE, { method: "POST", headers, body, signal }));
  } catch (cause) {
    // A TypeError is how `fetch` fails.
    if (cause instanceof TypeError) {
      throwOffline(cause);
    }
    throw new ClientError("model", `The model failed (${cause}).`, { cause });
  }
  if (response?.ok === false) {
    // No relay has read the provider's error, so the core reads it here.
    const turn = await startTurn(connection);
    await turn.push((await response.clone().text().catch(ignore)) ?? "");
    const result = await turn.end();
    if (result.code === "stale_reasoning" && !isPortable) {
      // The provider refuses thinking blocks that were written under another system prompt.
      const portable = await gate.portableHistory(format, messages);
      return askOwn(connection, model, portable, signal, true);
    }
    const isRateLimit = response.status === 429 && result.code !== "too_large";
    throw (!isRateLimit && refusalIn(result)) || (await refusalOf(response, "model"));
  }
  return response;
}

async function respond(
  connection: Connection,
  asked: ModelRequest,
  signal: AbortSignal,
): Promise<Response> {
  const { options, http, session } = connection;
  const { messages, conversation } = asked;
  const body = { messages, conversation, timeZone: localZone(), language: connection.language() };
  const response = await (options.model
    ? askOwn(connection, options.model, messages, signal)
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
