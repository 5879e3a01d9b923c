// What a caller is told when a request fails.
import { STATUS_CODES } from "node:http";
import { closingError, EndpointError, unavailable } from "../errors.js";
import type { Services } from "../services.js";
import { DatabaseError } from "../store/connection.js";
import type { Answer } from "./route.js";

export function problem(error: EndpointError, headers: Record<string, string> = {}): Answer {
  const { status, code, message: detail, retryAfter } = error;
  if (retryAfter !== undefined) {
    headers["retry-after"] = String(retryAfter);
  }
  if (status === 401) {
    headers["www-authenticate"] = "Bearer";
  }
  const body = JSON.stringify({ title: STATUS_CODES[status], status, code, detail });
  return { status, type: "application/problem+json", body, headers };
}

/** What the caller is told of an exception. The details go to the owner alone. */
export function publicError({ closing, report }: Services, error: unknown): EndpointError {
  if (error instanceof EndpointError) {
    return error;
  }
  if (closing.aborted) {
    return closingError();
  }
  report(error, "request");
  return error instanceof DatabaseError
    ? unavailable("The database is not available. Send the same request again.")
    : new EndpointError(500, "internal", "The endpoint failed.");
}
