// What went wrong at the provider: in full for the owner, and only its kind for the page, since a
// provider's words may quote the key or the prompt.
import type { TurnCode, TurnResult } from "../../../core/wire-types.js";
import { FIXED } from "../../config/limits.js";
import type { ModelOptions } from "../../config/options.js";
import { EndpointError } from "../../errors.js";
import { prefixOf } from "../../journal/text.js";

const ADVICE = {
  key: "The provider refused the key. Check `model.apiKey`, and that it is for this provider and model.",
  credit: "The provider's account has no credit left, so no retry will help. See to its billing.",
  url: "No model answers at this address. Check `model.url` and `model.format`, and that the server is running.",
  model: "The provider has no such model for this key. Check `model.name`.",
  format: "The server speaks another format. Check `model.format` and `model.url`.",
  responses: "This model takes tools only in Responses. Set `model.format` to openai-responses.",
  tools:
    "The server does not parse tool calls for this model. Choose a model that calls tools, and start llama.cpp with --jinja or vLLM with --enable-auto-tool-choice and a --tool-call-parser.",
  cap: "The reply ran into the token cap, which reasoning counts against too. Raise `model.maxTokens`.",
};

/** What the owner can change to mend a failure. */
type SetupMistake = keyof typeof ADVICE;

interface Details extends ErrorOptions {
  status?: number;
  code?: TurnCode | undefined;
  fault?: SetupMistake | undefined;
  /** The provider's own words. */
  said?: string;
  retryAfterMs?: number | undefined;
  isTransient?: boolean;
}

export class ProviderError extends Error {
  override readonly name = "ProviderError";
  /** What to change, where the cause lies in the set-up. */
  readonly advice: string | undefined;
  readonly #details: Details;

  constructor(message: string, details: Details = {}) {
    super(message, details);
    this.advice = details.fault && ADVICE[details.fault];
    this.#details = details;
  }

  /** This is a getter, so that a logged error shows only its message and its advice. */
  get details(): Details {
    return this.#details;
  }
}

function withoutKey(text: string, { apiKey = "" }: ModelOptions): string {
  return prefixOf(apiKey.trim() ? text.replaceAll(apiKey.trim(), "[key]") : text, FIXED.errorBytes);
}

function faultOf(status: number, said: string): SetupMistake | undefined {
  const faults: [SetupMistake, boolean][] = [
    ["credit", status === 402 || /insufficient_quota|credit balance/i.test(said)],
    ["key", status === 401 || /API_KEY_INVALID|(incorrect|invalid) api.key/i.test(said)],
    ["responses", status < 500 && said.includes("/v1/responses") && /support/i.test(said)],
    ["tools", /--jinja|tool.call.parser|(does not|that) support tool/i.test(said)],
    [
      "model",
      /model.?not.?found|DeploymentNotFound|(invalid|unknown|not a valid) model|"model: /i.test(
        said,
      ) || /\bmodels?\b[^\n]{0,100}(not found|not exist)/i.test(said),
    ],
    ["key", status === 403],
    ["url", status === 404 || status === 405 || status < 400],
  ];
  return faults.find(([, holds]) => holds)?.[0];
}

/** `Retry-After` is seconds or a date. OpenAI and Azure also give milliseconds. */
function retryAfterOf(headers: Headers): number | undefined {
  const given = headers.get("retry-after") ?? "";
  return [
    Number.parseFloat(headers.get("retry-after-ms") ?? ""),
    given ? Number(given) * 1000 : Number.NaN,
    Math.max(0, Date.parse(given) - Date.now()),
  ].find((waitMs) => Number.isFinite(waitMs) && waitMs >= 0);
}

/** The error for a response that is not a 2xx with a body. `found` is the core's code for that body. */
export function refusal(
  model: ModelOptions,
  { status, headers }: Response,
  body: string,
  found: TurnCode | undefined,
): ProviderError {
  const said = withoutKey(body, model);
  // Whatever its words, a 429 is a rate limit, unless no wait would let this request through.
  const isRateLimit = status === 429 && found !== "too_large";
  const code = isRateLimit ? undefined : (found ?? (status === 413 ? "too_large" : undefined));
  const fault = code ? undefined : faultOf(status, said);
  const isTransient = (status === 408 || status === 429 || status >= 500) && !code && !fault;
  const note = fault === "credit" ? ", since its account has no credit left" : "";
  return new ProviderError(`The provider answered ${status}${note}: ${said}`, {
    status,
    code,
    fault,
    said,
    isTransient,
    retryAfterMs: retryAfterOf(headers),
  });
}

/** Why a turn that the provider began is not complete. */
export function unfinished(model: ModelOptions, { error = "", code }: TurnResult): ProviderError {
  const faults: Partial<Record<TurnCode, SetupMistake>> = {
    token_cap: "cap",
    unparsed_call: "tools",
  };
  const isForeign = error.startsWith("Expected a response in");
  const fault = code ? faults[code] : isForeign ? "format" : faultOf(500, error);
  return new ProviderError(withoutKey(error, model), { code, fault });
}

const PUBLIC_ERRORS: Partial<Record<TurnCode, [status: number, message: string]>> = {
  context_full: [400, "The conversation is longer than the model can read."],
  too_large: [413, "The conversation is larger than the model's provider accepts."],
  filtered: [400, "The model's provider filtered the message."],
};

/** The error that the page gets, with none of the provider's words. */
export function publicFailure({ details }: ProviderError): EndpointError {
  const { status, code, isTransient, retryAfterMs = 5000 } = details;
  const known = code && PUBLIC_ERRORS[code];
  if (known) {
    return new EndpointError(known[0], code, known[1]);
  }
  if (isTransient && (status === 429 || status === 529)) {
    return new EndpointError(429, "busy", "The model's provider is busy.", retryAfterMs);
  }
  const did = status ? `answered ${status}` : "gave no whole answer";
  return new EndpointError(502, "model_error", `The model's provider ${did}.`);
}
