// Sends one request to the provider, with retries, until a response begins.
import { setTimeout as sleep } from "node:timers/promises";
import type { Gate } from "../../../core/gate.js";
import { parseJson, stringifyJson } from "../../../core/json.js";
import { unlessAborted } from "../../calls/deadline.js";
import { isObject } from "../../config/check.js";
import { FIXED, MODEL } from "../../config/limits.js";
import type { ModelOptions } from "../../config/options.js";
import { EndpointError } from "../../errors.js";
import { type Address, addressOf, type Model } from "./address.js";
import { ProviderError, refusal } from "./failure.js";
import { checkModel } from "./options.js";
import { type Body, nextQuirks, type Quirks, withQuirks } from "./quirks.js";

export interface Prompt {
  messages: readonly unknown[];
  system: string | undefined;
  audience: string;
}

/** As a JSON merge patch: objects are merged, and null removes a member. */
function merged(body: Body, patch: Body): Body {
  const members = new Map(Object.entries(body));
  for (const [key, value] of Object.entries(patch)) {
    const old = members.get(key);
    if (value === null) {
      members.delete(key);
    } else if (value !== undefined) {
      members.set(key, isObject(old) && isObject(value) ? merged(old, value) : value);
    }
  }
  return Object.fromEntries(members);
}

/** The chunks of a body. They end early once `signal` aborts, even if `fetch` ignores it. */
export async function* chunksOf(response: Response, signal: AbortSignal) {
  const reader = response.body?.getReader();
  const cancel = () => reader?.cancel().catch(() => {});
  signal.addEventListener("abort", cancel);
  try {
    while (reader && !signal.aborted) {
      const { done, value } = await reader.read();
      if (done) {
        break;
      }
      // An empty chunk is skipped, since the core would take it for the end of the body.
      if (value.length > 0) {
        yield value as Uint8Array;
      }
    }
  } finally {
    signal.removeEventListener("abort", cancel);
    cancel();
  }
  signal.throwIfAborted();
}

async function startOfBody(response: Response, signal: AbortSignal): Promise<string> {
  let opening = Buffer.alloc(0);
  for await (const chunk of chunksOf(response, signal)) {
    opening = Buffer.concat([opening, chunk.subarray(0, FIXED.errorBytes)]);
    if (opening.length >= FIXED.errorBytes) {
      break;
    }
  }
  return opening.toString();
}

export class Provider {
  readonly model: Model;
  readonly #gate: Gate;
  readonly #address: Address;
  #quirks: Quirks;

  constructor(model: ModelOptions, gate: Gate) {
    this.model = checkModel(model);
    this.#gate = gate;
    this.#address = addressOf(this.model);
    const cap = model.maxTokens ?? MODEL.maxTokens;
    this.#quirks = { route: 0, isCapRenamed: false, cap, omitted: [] };
  }

  /** The most tokens that one reply can have. */
  get maxTokens(): number {
    return this.#quirks.cap;
  }

  /** The core's request, as text. Throws 400 if the messages are not a conversation. */
  requestFor(prompt: Prompt, { cap, once }: Quirks = this.#quirks): string {
    const { format, name, strict } = this.model;
    const { body, problems } = this.#gate.request(format, {
      ...prompt,
      ...(once?.isPortable && { messages: this.#gate.portableHistory(format, prompt.messages) }),
      model: name,
      maxTokens: once?.cap ?? cap,
      strict,
      vendor: this.#address.vendor,
    });
    if (problems) {
      const detail = problems.map(({ path, message }) => `${path}: ${message}`).join(" ");
      throw new EndpointError(400, "bad_conversation", detail);
    }
    return body;
  }

  /** Resolves to a response with a turn in it. Rejects with a `ProviderError`, or once aborted. */
  async send(prompt: Prompt, signal: AbortSignal): Promise<Response> {
    const { format, maxTokens } = this.model;
    const { urls } = this.#address;
    const pauses = [...MODEL.retryMs];
    let quirks = this.#quirks;
    for (;;) {
      const body = this.#bodyFor(prompt, quirks);
      const answer = await this.#post(urls[quirks.route] as URL, body, signal);
      if (!(answer instanceof ProviderError)) {
        // Quirks are kept only once a request has passed, so a faulty request changes none.
        this.#quirks = { ...quirks, once: undefined };
        return answer;
      }

      const refused = { format, body, routes: urls.length, hasOwnCap: maxTokens !== undefined };
      const next = nextQuirks(quirks, refused, answer);
      if (next) {
        quirks = next;
        continue;
      }
      const { isTransient, retryAfterMs = 0 } = answer.details;
      const pause = pauses.shift();
      if (!isTransient || pause === undefined || retryAfterMs > MODEL.longestRetryMs) {
        throw answer;
      }
      await sleep(Math.max(retryAfterMs, pause * (1 + Math.random() / 2)), undefined, { signal });
    }
  }

  #bodyFor(prompt: Prompt, quirks: Quirks): Body {
    const { format, body: own = {} } = this.model;
    const body = parseJson(this.requestFor(prompt, quirks)) as Body;
    // A Chat stream has no count of tokens unless it is asked for. Mistral's always has one.
    if (format === "openai-chat" && this.#address.vendor !== "mistral" && own.stream !== false) {
      body.stream_options = { include_usage: true };
    }
    return merged(withQuirks(body, quirks), own);
  }

  async #post(url: URL, body: Body, signal: AbortSignal): Promise<Response | ProviderError> {
    const { model } = this;
    const request = new Request(url, {
      method: "POST",
      headers: this.#address.headers,
      body: stringifyJson(body),
      signal,
      // A redirect would take the key to another host.
      redirect: "manual",
    });
    try {
      const response = await unlessAborted(signal, () => (model.fetch ?? fetch)(request));
      if (response.ok && response.body) {
        return response;
      }
      const said = await startOfBody(response, signal);
      const turn = this.#gate.turn(model.format);
      turn.push(said);
      return refusal(model, response, said, turn.end().code);
    } catch (cause) {
      signal.throwIfAborted();
      // Reading `request` here keeps it alive: its signal stops working once it is collected.
      const { origin } = new URL(request.url);
      const { code = "", message } = Object(Object(cause).cause ?? cause);
      // It is not tried again, since a request whose connection broke may be billed all the same.
      const fault = ["ECONNRESET", "UND_ERR_SOCKET"].includes(code) ? undefined : "url";
      return new ProviderError(`No answer came from ${origin} (${message || code}).`, {
        cause,
        fault,
      });
    }
  }
}
