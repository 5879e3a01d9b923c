/**
 * A request that the protocol refuses, as opposed to a call that the manifest denies. Over HTTP it
 * is an `application/problem+json` answer.
 */
export class EndpointError extends Error {
  override readonly name = "EndpointError";
  readonly status: number;
  readonly code: string;
  /** Seconds until another try may succeed. */
  readonly retryAfter: number | undefined;

  constructor(status: number, code: string, message: string, retryAfterMs?: number) {
    super(message);
    this.status = status;
    this.code = code;
    this.retryAfter =
      retryAfterMs === undefined ? undefined : Math.max(1, Math.ceil(retryAfterMs / 1000));
  }
}

export function badRequest(message: string): EndpointError {
  return new EndpointError(400, "bad_request", message);
}

export function closingError(): EndpointError {
  return unavailable("The endpoint is closing.");
}

export function unavailable(message: string): EndpointError {
  return new EndpointError(503, "unavailable", message, 1000);
}
