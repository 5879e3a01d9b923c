// Requests to the endpoint, and the `ClientError` for each way that they fail.
import { parseJson, stringifyJson } from "../core/json.js";
import { ClientError, type ClientErrorCode, hasCode } from "./errors.js";
import { ANSWER_MS, RETRY_MS } from "./limits.js";
import type { EndpointClientOptions } from "./types.js";
import { ignore, sleep, untilAborted, withDeadline } from "./waiting.js";

export interface RequestParts {
  token?: string | undefined;
  /** Without one, the method is GET. */
  body?: object | undefined;
  /** Lets a small request outlive the page. */
  keepalive?: boolean;
  /** Added to the deadline, `ANSWER_MS`. */
  extraMs?: number | undefined;
}

const CODES_BY_STATUS: Record<number, ClientErrorCode> = { 413: "too_large", 429: "rate_limited" };

/** The endpoint's error codes that the client acts on. */
const ENDPOINT_CODES = new Map<unknown, ClientErrorCode>([
  ["session_ended", "session_ended"],
  ["identity_expired", "identity"],
  ["bad_identity", "identity"],
]);

/** The core's codes for a request that a provider refused for what was in it. */
export const REFUSALS = new Map<unknown, ClientErrorCode>([
  ["too_large", "too_large"],
  ["context_full", "too_large"],
  ["filtered", "filtered"],
]);

/** What a failed response means. `fallback` is the code where its status says nothing. */
export async function refusalOf(response: Response, fallback: ClientErrorCode) {
  const { status, headers } = response;
  const { code, detail, error } = Object(await response.json().catch(ignore));
  const known = ENDPOINT_CODES.get(code) ?? REFUSALS.get(code) ?? CODES_BY_STATUS[status];
  const message = `HTTP ${status}. ${detail ?? error?.message ?? ""}`.trim();
  const retryAfter = Number(headers.get("retry-after")) || undefined;
  return new ClientError(known ?? fallback, message, { status, retryAfter });
}

export function throwOffline(cause: unknown): never {
  throw new ClientError("offline", `No answer came (${cause}).`, { cause });
}

export class Http {
  readonly #options: EndpointClientOptions;
  readonly #closing: AbortSignal;
  /** The manifest's revision, as the latest response gave it. */
  revision: string | undefined;
  /** How far the endpoint's clock is ahead of the page's, by the latest `Date` header. */
  clockOffsetMs = 0;

  constructor(options: EndpointClientOptions, closing: AbortSignal) {
    this.#options = options;
    this.#closing = closing;
  }

  /** Sends once. The response may be a refusal. */
  async send(path: string, parts: RequestParts, signal: AbortSignal): Promise<Response> {
    const { token, body, keepalive } = parts;
    const { endpoint, headers: own, identity, credentials, fetch: send } = this.#options;
    const headers = new Headers(typeof own === "function" ? await own() : own);
    if (headers.has("authorization")) {
      throw new TypeError("Authorization carries the session. Put your own in another header.");
    }
    headers.set("content-type", "application/json");
    const signed = typeof identity === "function" ? await identity() : identity;
    if (signed) {
      headers.set("callgate-identity", signed);
    }
    if (token) {
      headers.set("authorization", `Bearer ${token}`);
    }
    const url = String(endpoint).replace(/\/$/, "") + path;
    const content = body && { method: "POST", body: stringifyJson(body) };
    const init = { ...content, headers, credentials, keepalive, signal };

    this.#closing.throwIfAborted();
    try {
      // The global fetch is not given a Request, since Node stops following a Request's signal once
      // it is garbage-collected.
      const response = await (send ? send(new Request(url, init)) : fetch(url, init));
      this.revision = response.headers.get("callgate-revision") ?? this.revision;
      const date = Date.parse(response.headers.get("date") ?? "");
      this.clockOffsetMs = date ? date - Date.now() : this.clockOffsetMs;
      return response;
    } catch (cause) {
      throwOffline(cause);
    }
  }

  /** The JSON answer of a route that is safe to repeat. It retries once after each of `pauses`. */
  async ask<Answer>(path: string, parts: RequestParts, pauses = RETRY_MS): Promise<Answer> {
    const deadline = ANSWER_MS + (parts.extraMs ?? 0);
    try {
      const answer = await withDeadline(deadline, this.#closing, (signal) =>
        untilAborted(signal, this.#read(path, parts, signal)),
      );
      if (answer === undefined) {
        throwOffline("timed out");
      }
      return answer as Answer;
    } catch (error) {
      this.#closing.throwIfAborted();
      const [pause, ...later] = pauses;
      if (pause === undefined || !isTransient(error)) {
        throw error;
      }
      await sleep(pause);
      return this.ask<Answer>(path, parts, later).catch((second) => {
        // The first try may have run. Its error becomes the cause, which tells `client.run` not to
        // send the call again in a new session.
        throw hasCode(second, "session_ended") ? Object.assign(second, { cause: error }) : second;
      });
    }
  }

  async #read(path: string, parts: RequestParts, signal: AbortSignal): Promise<unknown> {
    const response = await this.send(path, parts, signal);
    const { ok, status } = response;
    if (!ok) {
      throw await refusalOf(response, "endpoint");
    }
    const text = await response.text().catch(throwOffline);
    try {
      return status === 204 ? null : parseJson(text);
    } catch {
      const message = `Expected JSON from ${path}. Is ${this.#options.endpoint} an endpoint?`;
      throw new ClientError("endpoint", message, { status });
    }
  }
}

/** Whether the same request may yet succeed. */
export function isTransient(error: unknown): boolean {
  return error instanceof ClientError && (error.code === "offline" || Number(error.status) > 501);
}
