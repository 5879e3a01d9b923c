// What to tell the visitor about an error. Its own message is for the developer, and is never shown.
import type { ClientErrorCode } from "../../client/errors.js";
import { LoadError } from "../../core/errors.js";
import type { Messages } from "../../wording/en.js";
import type { Alert } from "./panel.js";

const KEYS = new Map<ClientErrorCode | undefined, keyof Messages>([
  ["offline", "error.offline"],
  ["rate_limited", "error.rateLimited"],
  ["model", "error.model"],
  ["filtered", "error.filtered"],
  ["truncated", "error.truncated"],
  ["too_many_turns", "error.turns"],
  ["too_large", "error.tooLong"],
  ["session_ended", "error.session"],
  ["identity", "error.identity"],
  ["other_tab", "error.otherTab"],
]);

/** Errors that offer no "Try again", since another try would fail in the same way. */
const FINAL: unknown[] = ["filtered", "too_many_turns", "too_large", "session_ended"];

export function alertFor(error: unknown, retry: () => void): Alert {
  if (error instanceof LoadError) {
    // Only the site's developer can cure this, and the message says how.
    console.error(`<callgate-chat>: ${error.message}`);
    return error.code === "unavailable"
      ? { key: navigator.onLine ? "error.unavailable" : "error.offline", retry }
      : { key: "error.unavailable" };
  }

  const { code, retryAfter }: { code?: ClientErrorCode; retryAfter?: number } = Object(error);
  const key = KEYS.get(code);
  if (!key) {
    console.error("<callgate-chat>:", error);
    return { key: "error.other", retry };
  }
  if (code === "rate_limited" && retryAfter) {
    return { key: "error.rateLimitedUntil", until: Date.now() + retryAfter * 1000, retry };
  }
  return FINAL.includes(code) ? { key } : { key, retry };
}
