export type OutboundFault =
  | "origin_not_listed"
  | "internal_address"
  | "unreachable"
  | "interrupted"
  | "timeout"
  | "too_large"
  | "unreadable";

/** A request that got no usable answer. The message never holds a path, query, header or body. */
export class OutboundError extends Error {
  override readonly name = "OutboundError";

  constructor(
    readonly code: OutboundFault,
    message: string,
    /** False only when the other side certainly received no part of the request. */
    readonly sent = false,
  ) {
    super(message);
  }
}
