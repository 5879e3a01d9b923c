// One request to the model, through the relay or the page's own function, and its turn.
import type { Turn } from "../../core/turn.js";
import type { Format, Message, TurnEvent, TurnResult } from "../../core/wire-types.js";
import type { Remote } from "../engine.js";
import { ClientError } from "../errors.js";
import { offline, refusalOf } from "../http.js";
import type { Link } from "../link.js";
import type { Model } from "../types.js";
import { ignore, untilAborted } from "../waiting.js";

/** A Request needs a URL. This one can never be reached, should it be passed to `fetch` as it is. */
const NOWHERE = "https://model.invalid/";

/** What the model speaks. Throws if there is none. */
export function dialectOf({ options, session }: Link): { format: Format; strict: boolean } {
  const { model, format = "openai-chat", modelOptions } = options;
  const dialect = model ? { format, strict: modelOptions?.strict ?? false } : session.model;
  if (!dialect) {
    throw new ClientError("model", "To chat, give the endpoint or the client a `model`.");
  }
  return dialect;
}

async function askOwn(link: Link, model: Model, messages: Message[], signal: AbortSignal) {
  const { gate, manifest } = link.session;
  const settings = { ...link.options.modelOptions, audience: manifest.defaultAudience, messages };
  const { body, problems } = await gate.request(dialectOf(link).format, settings);
  if (problems) {
    throw new ClientError("model", problems.map(({ message }) => message).join(" "));
  }
  const headers = { "content-type": "application/json" };
  try {
    return await model(new Request(NOWHERE, { method: "POST", headers, body, signal }));
  } catch (cause) {
    // A TypeError is how `fetch` fails.
    throw cause instanceof TypeError
      ? offline(cause)
      : new ClientError("model", `The model failed (${cause}).`, { cause });
  }
}

export async function askModel(
  link: Link,
  body: { messages: Message[]; conversation: string },
  signal: AbortSignal,
): Promise<Response> {
  const { options, http, session } = link;
  const response = await (options.model
    ? askOwn(link, options.model, body.messages, signal)
    : http?.send("/model", { token: session.token, body }, signal));
  if (!response?.ok) {
    throw response
      ? await refusalOf(response, "model")
      : new TypeError("Expected `model` to answer with a Response.");
  }
  return response;
}

/** Reads the response to its end. Undefined if `signal` aborts first. */
export async function readTurn(
  turn: Remote<Turn>,
  response: Response,
  signal: AbortSignal,
  onEvent: (event: TurnEvent) => void,
): Promise<TurnResult | undefined> {
  const reader = response.body?.getReader();
  try {
    while (reader) {
      const chunk = await untilAborted(signal, reader.read()).catch((cause) => {
        throw offline(cause);
      });
      if (!chunk || chunk.done) {
        break;
      }
      (await turn.push(chunk.value)).forEach(onEvent);
    }
    return signal.aborted ? undefined : await turn.end();
  } finally {
    reader?.cancel().catch(ignore);
    Promise.resolve(turn.dispose()).catch(ignore);
  }
}
