// What a route is, for the endpoint's own and for a plugin's.
import { stringifyJson } from "../../core/json.js";
import { EndpointError } from "../errors.js";
import type { Caller, Requester } from "../sessions/caller.js";
import type { Sessions, Use } from "../sessions/sessions.js";

/** One request, with the caller that `identify` gave for it. */
export interface Exchange {
  request: Request;
  caller: Caller;
  /** What the route's path captured. */
  parameters: Record<string, string>;
}

export interface Answer {
  status?: number;
  type?: string;
  body?: string | ReadableStream<Uint8Array>;
  headers?: Record<string, string>;
}

export interface Route {
  method: "GET" | "POST";
  /** The path below `basePath`, such as "/calls/:key". */
  path: string;
  serve(exchange: Exchange): Promise<Answer>;
}

/** Keeps proxies and compression middleware from holding a stream back. */
export const UNBUFFERED = { "cache-control": "no-store, no-transform", "x-accel-buffering": "no" };

export function json(value: unknown, status = 200): Answer {
  return { status, type: "application/json", body: stringifyJson(value) };
}

export function tokenOf({ headers }: Request): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1];
}

export function requesterOf(
  sessions: Sessions,
  { request, caller }: Exchange,
  use: Use = {},
): Promise<Requester> {
  const token = tokenOf(request);
  if (!token) {
    const message = "Send the token from POST /sessions as `Authorization: Bearer <token>`.";
    throw new EndpointError(401, "no_token", message);
  }
  return sessions.authenticate(token, caller, use);
}
