// The revisions up to 2025-11-25. A client opens a session, which is one of the endpoint's own, and
// a form is a request that the server sends on the stream of the call.

import { waitsForVisitor } from "../../../core/life.js";
import type { Outcome } from "../../../core/types.js";
import { readKey } from "../../calls/requests.js";
import { EndpointError } from "../../errors.js";
import { type Answer, type Exchange, json } from "../../http/route.js";
import type { CarrierParts } from "../../internals.js";
import { digestOf, randomId } from "../../store/digest.js";
import {
  type Client,
  callIn,
  invalidParams,
  NOT_A_CALL,
  replyWithOutcome,
  submit,
} from "./call.js";
import { answerForm, elicitation, showsForms } from "./form.js";
import { ERRORS, errorMessage, type Incoming, type RequestId, resultMessage } from "./messages.js";
import { listTools } from "./tools.js";

/** Newest first. */
export const SESSION_VERSIONS = ["2025-11-25", "2025-06-18", "2025-03-26"];

/** This is appended to the session id of a client that can show a form. */
const ELICITS_SUFFIX = ".form";

/** In a form's id, this separates the call's key, which cannot contain it, from the preview's id. */
const PREVIEW_SEPARATOR = "/";

/**
 * Clients reuse request ids, and retry under new ones, so an id cannot be a call's key. Its digest
 * starts the key, so that a cancellation can find the call on any instance.
 */
function keyPrefix(id: unknown): string {
  return digestOf(String(id)).slice(0, 12);
}

/** Sends one form for each preview, and cancels a form that can no longer be answered. */
function formSender(parts: CarrierParts): (outcome: Outcome) => object[] {
  let asked: string | undefined;
  return (outcome) => {
    const { key, preview, status } = outcome;
    const id = preview ? key + PREVIEW_SEPARATOR + preview.id : key;
    if (waitsForVisitor(outcome) && id !== asked) {
      const request = elicitation(parts, outcome, asked !== undefined);
      asked = id;
      return [{ jsonrpc: "2.0", id, ...request }];
    }
    return asked && (status === "declined" || status === "expired")
      ? [{ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: asked } }]
      : [];
  };
}

export class SessionProtocol {
  readonly #parts: CarrierParts;
  /** The calls that this instance is still checking, which a cancellation must wait for. */
  readonly #arriving = new Set<{
    session: string | null;
    id: RequestId;
    stored: Promise<unknown>;
  }>();

  constructor(parts: CarrierParts) {
    this.#parts = parts;
  }

  async respond(exchange: Exchange, message: Incoming): Promise<Answer> {
    const { id, method, params = {} } = message;
    if (id === undefined) {
      if (method === "notifications/cancelled" && exchange.request.headers.has("mcp-session-id")) {
        await this.#cancel(exchange, params.requestId);
      }
      return { status: 202 };
    }
    if (method === "initialize") {
      return this.#initialize(exchange, id, params);
    }
    if (method === "tools/call") {
      const stored = this.#call(exchange, id, params);
      const arrival = { session: exchange.request.headers.get("mcp-session-id"), id, stored };
      this.#arriving.add(arrival);
      return stored.finally(() => this.#arriving.delete(arrival));
    }

    const { requester } = await this.#clientOf(exchange);
    switch (method) {
      case undefined: {
        const [key, ...rest] = String(id).split(PREVIEW_SEPARATOR);
        const shown = { key: readKey(key, "id"), preview: rest.join(PREVIEW_SEPARATOR) };
        const { status } = await answerForm(this.#parts, requester, shown, message.result);
        if (status === "denied") {
          // After a failed look-up the call still waits, but its form has been used.
          await this.#parts.calls.decline(requester, shown.key);
        }
        return { status: 202 };
      }
      case "ping":
        return json(resultMessage(id, {}));
      case "tools/list":
        return json(resultMessage(id, { tools: listTools(this.#parts.gate, requester.audience) }));
      default:
        return json(errorMessage(id, ERRORS.unknownMethod, "This server has only tools."));
    }
  }

  async #initialize(
    { caller }: Exchange,
    id: RequestId,
    { protocolVersion, capabilities }: Record<string, unknown>,
  ): Promise<Answer> {
    const { token } = await this.#parts.sessions.start(caller);
    const result = {
      protocolVersion:
        SESSION_VERSIONS.find((known) => known === protocolVersion) ?? SESSION_VERSIONS[0],
      capabilities: { tools: {} },
      serverInfo: { name: "callgate", version: this.#parts.revision },
    };
    const headers = { "mcp-session-id": showsForms(capabilities) ? token + ELICITS_SUFFIX : token };
    return { ...json(resultMessage(id, result)), headers };
  }

  async #clientOf({ request, caller }: Exchange): Promise<Client> {
    const { sessions } = this.#parts;
    const given = request.headers.get("mcp-session-id");
    if (given === null) {
      return { requester: await sessions.named(caller, `mcp ${caller.bucket}`), canElicit: false };
    }
    const canElicit = given.endsWith(ELICITS_SUFFIX);
    const token = canElicit ? given.slice(0, -ELICITS_SUFFIX.length) : given;
    try {
      return { requester: await sessions.authenticate(token, caller), canElicit };
    } catch (error) {
      // In MCP, 404 tells a client to initialize again, where 401 would start a sign-in.
      throw error instanceof EndpointError
        ? new EndpointError(404, error.code, error.message)
        : error;
    }
  }

  async #call(exchange: Exchange, id: RequestId, params: Record<string, unknown>): Promise<Answer> {
    const parts = this.#parts;
    const client = await this.#clientOf(exchange);
    const call = callIn(params);
    if (!call) {
      return invalidParams(id, NOT_A_CALL);
    }
    const outcome = await submit(parts, client, keyPrefix(id) + randomId(), call);
    return replyWithOutcome(parts, client.requester, { id, onState: formSender(parts) }, outcome);
  }

  /** Declines the request's call if its user has yet to confirm. A write that has begun goes on. */
  async #cancel(exchange: Exchange, id: unknown): Promise<void> {
    const { store, calls } = this.#parts;
    const session = exchange.request.headers.get("mcp-session-id");
    const early = [...this.#arriving].filter((call) => call.session === session && call.id === id);
    await Promise.allSettled(early.map(({ stored }) => stored));

    const { requester } = await this.#clientOf(exchange);
    const start = keyPrefix(id);
    const rows = await store.db
      .selectFrom("callgate_calls")
      .select("key")
      .where("session_id", "=", requester.sessionId)
      .where(({ eb, fn, lit }) => eb(fn("substr", ["key", lit(1), lit(start.length)]), "=", start))
      .execute();
    for (const { key } of rows) {
      if (waitsForVisitor(await calls.outcome(requester, key))) {
        await calls.decline(requester, key);
      }
    }
  }
}
