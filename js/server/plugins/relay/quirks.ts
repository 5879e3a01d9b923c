// Some servers refuse parts of a request that others accept, and neither the URL nor the model's
// name says which. The relay learns it from the refusal, which costs no tokens, and sends the
// request again.
import type { Format } from "../../../core/wire-types.js";
import { MODEL } from "../../config/limits.js";
import type { ProviderError } from "./failure.js";

export type Body = Record<string, unknown>;

export interface Quirks {
  /** Which of the address's URLs to post to. */
  route: number;
  /** Whether Chat's token cap goes under its other name. */
  isCapRenamed: boolean;
  /** The token cap. It is lowered only if the owner has not set `maxTokens`. */
  cap: number;
  /** Members to leave out. */
  omitted: string[];
  /** For this request alone: a cap that fits beside its history, and no earlier reasoning. */
  once?: { cap?: number; isPortable?: true };
}

/** The members that a request can do without, and how a refusal names each. */
const EXTRAS = {
  include: /\binclude\b|encrypted.content/i,
  stream_options: /stream_options/,
  cache_control: /cache_control/,
};

const NOT_TAKEN =
  /unsupported|not supported|unrecognized|unknown|unexpected|not (permitted|allowed)|forbidden/i;
const CAP = /max.?(\w+_|output)?tokens|\bcompletion\b|in the output|output tokens/i;

function capKeyOf(body: Body): string {
  return "max_tokens" in body ? "max_tokens" : "max_completion_tokens";
}

export function withQuirks(body: Body, { isCapRenamed, omitted }: Quirks): Body {
  const changed = Object.fromEntries(
    Object.entries(body).filter(([key]) => !omitted.includes(key)),
  );
  if (!isCapRenamed) {
    return changed;
  }
  const { max_tokens: older, max_completion_tokens: newer, ...rest } = changed;
  return { ...rest, max_tokens: newer, max_completion_tokens: older };
}

interface RefusedRequest {
  format: Format;
  body: Body;
  /** How many URLs the address has. */
  routes: number;
  hasOwnCap: boolean;
}

/** The quirks under which a refused request may pass. None is undone, so the tries are finite. */
export function nextQuirks(
  quirks: Quirks,
  { format, body, routes, hasOwnCap }: RefusedRequest,
  { details: { status = 0, said = "", code, fault } }: ProviderError,
): Quirks | undefined {
  if (fault === "url" && status >= 404 && quirks.route + 1 < routes) {
    return { ...quirks, route: quirks.route + 1 };
  }
  // OpenAI answers 429 to a request that, with its cap, is larger than a whole minute's tokens.
  if (!([400, 413, 422].includes(status) || code === "too_large") || fault) {
    return undefined;
  }
  if (code === "stale_reasoning" && !quirks.once?.isPortable) {
    return { ...quirks, once: { ...quirks.once, isPortable: true } };
  }
  if (NOT_TAKEN.test(said)) {
    if (format === "openai-chat" && !quirks.isCapRenamed && said.includes(capKeyOf(body))) {
      return { ...quirks, isCapRenamed: true };
    }
    for (const [key, named] of Object.entries(EXTRAS)) {
      if (key in body && named.test(said) && !quirks.omitted.includes(key)) {
        return { ...quirks, omitted: [...quirks.omitted, key] };
      }
    }
  }
  const cap = MODEL.smallerCaps.find((smaller) => smaller < (quirks.once?.cap ?? quirks.cap));
  if (hasOwnCap || cap === undefined || !(CAP.test(said) || /tokens per min/i.test(said))) {
    return undefined;
  }
  // Some servers want room for the whole cap beside the conversation.
  return code ? { ...quirks, once: { ...quirks.once, cap } } : { ...quirks, cap };
}
