// The revision 2026-07-28, which has no session and no request from the server. A call that needs a
// form answers with it, and the client sends the call again with the person's answer.

import { waitsForVisitor } from "../../../core/life.js";
import type { Outcome } from "../../../core/types.js";
import { isObject } from "../../config/check.js";
import { EndpointError } from "../../errors.js";
import { type Answer, type Exchange, json } from "../../http/route.js";
import type { CarrierParts } from "../../internals.js";
import type { Caller, Requester } from "../../sessions/caller.js";
import { digestOf, randomId } from "../../store/digest.js";
import {
  CANNOT_ELICIT,
  callIn,
  invalidParams,
  NOT_A_CALL,
  replyWithOutcome,
  submit,
} from "./call.js";
import { answerForm, elicitation, showsForms } from "./form.js";
import { ERRORS, errorMessage, type Incoming, type RequestId, resultMessage } from "./messages.js";
import { SESSION_VERSIONS } from "./sessions.js";
import { listTools } from "./tools.js";

export const STATELESS_VERSION = "2026-07-28";
export const VERSIONS = [STATELESS_VERSION, ...SESSION_VERSIONS];

const META = "io.modelcontextprotocol/";

/** The list of tools depends on the caller and changes with a deploy, so it must not be cached. */
const NOT_CACHED = { ttlMs: 0, cacheScope: "private" };

/**
 * A `requestState`: a digest of the request, the suffix of its session's name, the call's key and
 * its preview's id. It needs no signature, since it only names a call of the caller's own.
 */
const STATE = /^([\w-]+) (\w*) ([\w-]+)(?: (.+))?$/;

/** The version that a message names in its body, if it does. */
export function claimedVersion({ params }: Incoming): unknown {
  return Object(params?._meta)[`${META}protocolVersion`];
}

function envelopeOf({ revision }: CarrierParts, resultType = "complete"): object {
  return { resultType, _meta: { [`${META}serverInfo`]: { name: "callgate", version: revision } } };
}

/** Gateways route and authorise by these headers, so each must say what the body does. */
function mismatchOf({ headers }: Request, message: Incoming): string | undefined {
  const { method, params } = message;
  const expected = {
    "MCP-Protocol-Version": claimedVersion(message),
    "Mcp-Method": method,
    "Mcp-Name": method === "tools/call" ? params?.name : undefined,
  };
  const read = (name: string) =>
    headers
      .get(name)
      ?.replace(/^=\?base64\?(.*)\?=$/, (_, text) => `${Buffer.from(text, "base64")}`);
  return Object.entries(expected).find(
    ([name, value]) => typeof value === "string" && read(name) !== value,
  )?.[0];
}

function sessionOf({ sessions }: CarrierParts, caller: Caller, suffix: string): Promise<Requester> {
  return sessions.named(caller, `mcp ${caller.bucket}${suffix}`);
}

async function callTool(
  parts: CarrierParts,
  caller: Caller,
  id: RequestId,
  params: Record<string, unknown>,
): Promise<Answer> {
  const call = callIn(params);
  if (!call) {
    return invalidParams(id, NOT_A_CALL);
  }
  const digest = digestOf(call.name, call.arguments).slice(0, 16);

  function reply(requester: Requester, suffix: string, outcome: Outcome, isAgain = false): Answer {
    if (!waitsForVisitor(outcome)) {
      return replyWithOutcome(parts, requester, { id, envelope: envelopeOf(parts) }, outcome);
    }
    const result = {
      ...envelopeOf(parts, "input_required"),
      inputRequests: { confirm: elicitation(parts, outcome, isAgain) },
      requestState: [digest, suffix, outcome.key, outcome.preview?.id].join(" ").trimEnd(),
    };
    return json(resultMessage(id, result));
  }

  if (params.requestState === undefined) {
    // Strangers who share an address must not share a call in which each types their own details.
    const isPersonal = caller.userId === null && parts.gate.tool(call.name)?.askVisitor.length;
    const suffix = isPersonal ? randomId() : "";
    const requester = await sessionOf(parts, caller, suffix);
    const canElicit = showsForms(Object(params._meta)[`${META}clientCapabilities`]);
    const outcome = await submit(parts, { requester, canElicit }, randomId(), call);
    // A client with no forms can also meet a waiting call, by repeating another client's.
    if (
      !canElicit &&
      (waitsForVisitor(outcome) || outcome.problems?.[0]?.code === CANNOT_ELICIT.code)
    ) {
      const data = { requiredCapabilities: { elicitation: { form: {} } } };
      const refusal = errorMessage(id, ERRORS.missingCapability, CANNOT_ELICIT.message, data);
      return json(refusal, 400);
    }
    return reply(requester, suffix, outcome);
  }

  const stale = () => invalidParams(id, 'This "requestState" was not given for this call.');
  const [, given, suffix = "", key = "", preview] = STATE.exec(String(params.requestState)) ?? [];
  if (given !== digest) {
    return stale();
  }
  const requester = await sessionOf(parts, caller, suffix);
  const answer = Object(params.inputResponses).confirm;
  try {
    const outcome = await (answer === undefined
      ? parts.calls.outcome(requester, key)
      : answerForm(parts, requester, { key, preview }, answer));
    return reply(requester, suffix, outcome, answer !== undefined);
  } catch (error) {
    if (error instanceof EndpointError && error.code === "unknown_call") {
      return stale();
    }
    throw error;
  }
}

export async function respondStateless(
  parts: CarrierParts,
  { request, caller }: Exchange,
  message: Incoming,
): Promise<Answer> {
  const { id, method, params = {} } = message;
  if (id === undefined) {
    // A client that gives up never sends the answer, so there is nothing to cancel.
    return { status: 202 };
  }
  const refuse = (code: number, text: string, status = 400) =>
    json(errorMessage(id, code, text), status);
  const capabilities = Object(params._meta)[`${META}clientCapabilities`];
  if (typeof claimedVersion(message) !== "string" || !isObject(capabilities)) {
    const text = `Expected "_meta" to have ${META}protocolVersion and ${META}clientCapabilities.`;
    return refuse(ERRORS.invalidParams, text);
  }
  const header = mismatchOf(request, message);
  if (header) {
    return refuse(ERRORS.headerMismatch, `Expected the header ${header} to agree with the body.`);
  }

  const list = (members: object) =>
    json(resultMessage(id, { ...envelopeOf(parts), ...NOT_CACHED, ...members }));
  switch (method) {
    case "server/discover":
      return list({ supportedVersions: VERSIONS, capabilities: { tools: {} } });
    case "tools/list":
      return list({ tools: listTools(parts.gate, caller.audience) });
    case "tools/call":
      return callTool(parts, caller, id, params);
    default:
      return refuse(ERRORS.unknownMethod, "This server has only tools.", 404);
  }
}
