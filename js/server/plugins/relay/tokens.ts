// What a turn cost: the provider's own count or, failing that, an estimate.
import { stringifyJson } from "../../../core/json.js";
import type { Tokens, TurnResult } from "../../../core/wire-types.js";
import { MODEL } from "../../config/limits.js";

export interface Cost extends Tokens {
  isEstimate: boolean;
}

export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / MODEL.bytesPerToken);
}

interface RequestSize {
  /** The estimate for the request. */
  input: number;
  maxTokens: number;
  /** How long the model had been at work, if it was broken off. */
  abortedAfterMs?: number | undefined;
}

/** `reply` is undefined if the provider never began one. A refusal costs nothing. */
export function costOf(reply: TurnResult | undefined, asked: RequestSize): Cost {
  const { input, maxTokens, abortedAfterMs } = asked;
  if (!reply && abortedAfterMs === undefined) {
    return { input: 0, output: 0, isEstimate: false };
  }
  const { usage, status, code, messages = [] } = reply ?? {};
  // A stream that broke off has only the provider's opening count, which is too low.
  if (usage && (status === "complete" || code)) {
    return { ...usage, isEstimate: false };
  }
  const written = code === "token_cap" ? maxTokens : estimateTokens(stringifyJson(messages));
  // Reasoning is paid for, and most providers send none of it.
  const unseen = Math.ceil(((abortedAfterMs ?? 0) / 1000) * MODEL.tokensPerSecond);
  const output = Math.max(usage?.output ?? 0, Math.min(maxTokens, Math.max(written, unseen)));
  return { input: usage?.input || input, output, isEstimate: true };
}
