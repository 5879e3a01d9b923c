// tools/call. A call that must be waited for is answered on a stream, which only watches the
// database: the confirmation may reach another instance, and a broken stream changes nothing.
import { setTimeout as sleep } from "node:timers/promises";
import { stringifyJson } from "../../../core/json.js";
import type { ResolvedTool } from "../../../core/manifest.js";
import type { Outcome, Problem } from "../../../core/types.js";
import { readKey } from "../../calls/requests.js";
import { isObject } from "../../config/check.js";
import { FIXED } from "../../config/limits.js";
import { publicError } from "../../http/problems.js";
import { type Answer, json, UNBUFFERED } from "../../http/route.js";
import type { Requester } from "../../sessions/caller.js";
import { randomId } from "../../store/digest.js";
import { ERRORS, errorMessage, type Incoming, type RequestId, resultMessage } from "./messages.js";
import type { McpNeeds } from "./needs.js";
import { callResult, elicitation } from "./tools.js";

export interface Client {
  requester: Requester;
  /** Whether it can put a form before its user. */
  canAsk: boolean;
}

const CANNOT_ASK: Problem = {
  code: "confirmation",
  path: "",
  message: "This tool needs its user's confirmation, and this MCP client cannot ask for one.",
};

function event(message: object): string {
  return `event: message\ndata: ${stringifyJson(message)}\n\n`;
}

/** Staff may take days, so they are not waited for. */
function isWaiting({ status, confirmBy }: Outcome): boolean {
  return status === "running" || confirmBy === "visitor";
}

async function* follow(
  needs: McpNeeds,
  requester: Requester,
  id: RequestId,
  first: Outcome,
): AsyncGenerator<string> {
  if (first.status === "needs_confirmation") {
    const tool = needs.gate.tool(first.tool) as ResolvedTool;
    yield event(elicitation(tool, first.key, first.arguments));
  }
  try {
    let outcome = first;
    for (let pause = FIXED.firstPollMs; isWaiting(outcome); pause *= 1.5) {
      // A comment keeps proxies from closing the stream, and ends the loop if the client has left.
      yield ":\n\n";
      await sleep(Math.min(pause, FIXED.longestPollMs), undefined, { signal: needs.closing });
      outcome = await needs.calls.outcome(requester, first.key);
    }
    yield event(resultMessage(id, callResult(needs.gate, outcome)));
  } catch (error) {
    publicError(needs, error);
    const message = "The endpoint lost sight of this call, which may still run. Do not repeat it.";
    yield event(errorMessage(id, ERRORS.internal, message));
  }
}

function streamOf(events: AsyncGenerator<string>): Answer {
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await events.next();
      return done ? controller.close() : controller.enqueue(Buffer.from(value));
    },
  });
  return { type: "text/event-stream", body, headers: UNBUFFERED };
}

export async function callTool(
  needs: McpNeeds,
  { requester, canAsk }: Client,
  id: RequestId,
  { name, arguments: args = {} }: Record<string, unknown>,
): Promise<Answer> {
  if (typeof name !== "string" || !isObject(args)) {
    const message = 'Expected "name" to be a string and "arguments" an object.';
    return json(errorMessage(id, ERRORS.invalidParams, message));
  }
  // Clients start their ids again, and retry under new ones, so an id cannot be the key.
  const call = { key: randomId(), name, arguments: stringifyJson(args) };
  const outcome = await needs.calls.submit(requester, call, (tool) =>
    tool.confirm === "visitor" && !canAsk ? CANNOT_ASK : undefined,
  );
  return isWaiting(outcome)
    ? streamOf(follow(needs, requester, id, outcome))
    : json(resultMessage(id, callResult(needs.gate, outcome)));
}

/** Anything but an acceptance declines: a refusal, a dismissed form, the client's own error. */
export async function answerCard(
  needs: McpNeeds,
  { requester }: Client,
  { id, result }: Incoming,
): Promise<void> {
  const key = readKey(id, "id");
  if (result?.action === "accept") {
    await needs.calls.confirmWithTyped(requester, key, Object(result.content));
  } else {
    await needs.calls.decline(requester, key);
  }
}
