// tools/call, in any revision. A call that must be waited for is answered on a stream, which only
// watches the database: its confirmation may reach another instance.
import { setTimeout as sleep } from "node:timers/promises";
import { stringifyJson } from "../../../core/json.js";
import { waitsForVisitor } from "../../../core/life.js";
import type { Outcome, Problem } from "../../../core/types.js";
import { isObject } from "../../config/check.js";
import { FIXED } from "../../config/limits.js";
import { publicError } from "../../http/problems.js";
import { type Answer, json, UNBUFFERED } from "../../http/route.js";
import type { CarrierParts } from "../../internals.js";
import type { Requester } from "../../sessions/caller.js";
import { ERRORS, errorMessage, type RequestId, resultMessage } from "./messages.js";
import { callResult } from "./tools.js";

export interface Client {
  requester: Requester;
  /** Whether it can put a form before its user. */
  canElicit: boolean;
}

export interface ToolCall {
  name: string;
  arguments: string;
}

interface ReplyContext {
  id: RequestId;
  /** Members that the revision adds to a result. */
  envelope?: object;
  /** Gives the messages to send for each state of a call that the stream waits for. */
  onState?(outcome: Outcome): object[];
}

export const CANNOT_ELICIT: Problem = {
  code: "confirmation",
  path: "",
  message: "This tool needs its user's confirmation, and this MCP client cannot ask for one.",
};

const NOT_OFFERED: Problem = {
  code: "unknown_tool",
  path: "",
  message: "An email address can be verified only in the site's own chat.",
};

export function invalidParams(id: RequestId, message: string): Answer {
  return json(errorMessage(id, ERRORS.invalidParams, message));
}

export const NOT_A_CALL = 'Expected "name" to be a string and "arguments" an object.';

export function callIn(params: Record<string, unknown>): ToolCall | undefined {
  const { name, arguments: args = {} } = params;
  return typeof name === "string" && isObject(args)
    ? { name, arguments: stringifyJson(args) }
    : undefined;
}

export function submit(parts: CarrierParts, client: Client, key: string, call: ToolCall) {
  return parts.calls.submit(client.requester, { key, ...call }, (tool) => {
    if (tool.builtin === "verify") {
      return NOT_OFFERED;
    }
    return tool.confirm === "visitor" && !client.canElicit ? CANNOT_ELICIT : undefined;
  });
}

/** Staff may take days, so they are not waited for. */
function isWaiting(outcome: Outcome): boolean {
  return outcome.status === "running" || waitsForVisitor(outcome);
}

function lastMessage(
  { gate }: CarrierParts,
  { id, envelope }: ReplyContext,
  outcome: Outcome,
): object {
  const unknown = outcome.problems?.find(({ code }) => code === "unknown_tool");
  return unknown
    ? errorMessage(id, ERRORS.invalidParams, unknown.message)
    : resultMessage(id, callResult(gate, outcome, envelope));
}

function event(message: object): string {
  return `event: message\ndata: ${stringifyJson(message)}\n\n`;
}

async function* follow(
  parts: CarrierParts,
  requester: Requester,
  context: ReplyContext,
  first: Outcome,
): AsyncGenerator<string> {
  const eventsOf = (outcome: Outcome) => (context.onState?.(outcome) ?? []).map(event).join("");
  try {
    let outcome = first;
    for (let pause = FIXED.firstPollMs; isWaiting(outcome); pause *= 1.5) {
      // A comment keeps proxies from closing the stream, and ends the loop if the client has left.
      yield eventsOf(outcome) || ":\n\n";
      await sleep(Math.min(pause, FIXED.longestPollMs), undefined, { signal: parts.closing });
      outcome = await parts.calls.outcome(requester, first.key);
    }
    yield eventsOf(outcome) + event(lastMessage(parts, context, outcome));
  } catch (error) {
    // This reports the error to the owner, if it is theirs to hear of.
    publicError(parts, error);
    const message = "The endpoint lost sight of this call, which may still run. Do not repeat it.";
    yield event(errorMessage(context.id, ERRORS.internal, message));
  }
}

/** Answers with a call's final outcome, at once or on a stream. A broken stream stops no call. */
export function replyWithOutcome(
  parts: CarrierParts,
  requester: Requester,
  context: ReplyContext,
  outcome: Outcome,
): Answer {
  if (!isWaiting(outcome)) {
    return json(lastMessage(parts, context, outcome));
  }
  const events = follow(parts, requester, context, outcome);
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await events.next();
      return done ? controller.close() : controller.enqueue(Buffer.from(value));
    },
  });
  return { type: "text/event-stream", body, headers: UNBUFFERED };
}
