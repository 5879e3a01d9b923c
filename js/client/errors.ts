/**
 * - `offline`: the endpoint or the model could not be reached.
 * - `rate_limited`: too many requests; see `retryAfter`.
 * - `model`: the provider refused the request, or its turn failed.
 * - `truncated`: the answer was cut short.
 * - `too_many_turns`: one message used up the manifest's `limits.turnsPerMessage`.
 * - `too_large`: the latest message alone is more than the relay or the model accepts.
 * - `filtered`: the provider's filter refused the latest message, or the answer to it.
 * - `session_ended`: the session expired, or another person signed in, during the reply.
 * - `identity`: the `identity` token has expired or is not valid. With another, all goes on.
 * - `other_tab`: another tab is driving this conversation.
 * - `endpoint`: the endpoint refused the request for another reason; see `status`.
 * - `closed`: the client has been closed.
 */
export type ClientErrorCode =
  | "offline"
  | "rate_limited"
  | "model"
  | "truncated"
  | "too_many_turns"
  | "too_large"
  | "filtered"
  | "session_ended"
  | "identity"
  | "other_tab"
  | "endpoint"
  | "closed";

interface Details extends ErrorOptions {
  status?: number;
  retryAfter?: number | undefined;
}

/** What kept the client from going on. The message is for the developer, not the visitor. */
export class ClientError extends Error {
  override readonly name = "ClientError";
  readonly code: ClientErrorCode;
  /** The HTTP status, if there was an answer. */
  readonly status: number | undefined;
  /** Seconds until another try may succeed. */
  readonly retryAfter: number | undefined;

  constructor(code: ClientErrorCode, message: string, details: Details = {}) {
    super(message, details);
    this.code = code;
    this.status = details.status;
    this.retryAfter = details.retryAfter;
  }
}

export function hasCode(error: unknown, code: ClientErrorCode): error is ClientError {
  return error instanceof ClientError && error.code === code;
}
