// A request to the page's own `model` function, which does what the endpoint's relay otherwise would.
import type { Message } from "../../core/wire-types.js";
import type { Connection } from "../connection.js";
import { ClientError } from "../errors.js";
import { refusalOf, throwOffline } from "../http.js";
import type { Model } from "../types.js";
import { ignore } from "../waiting.js";
import { dialectOf, refusalIn, startTurn } from "./dialect.js";

/** A Request needs a URL. This one can never be reached, should it be passed to `fetch` as it is. */
const NOWHERE = "https://model.invalid/";

/** `isPortable` is set on the one retry, which is sent without the model's thinking blocks. */
export async function askOwn(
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
