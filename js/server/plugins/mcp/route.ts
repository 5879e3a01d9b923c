// POST /mcp. No instance keeps anything in memory: an MCP session is one of the endpoint's own.

import { isObject } from "../../config/check.js";
import { badRequest, EndpointError } from "../../errors.js";
import { readText } from "../../http/body.js";
import { type Answer, type Exchange, json, type Route } from "../../http/route.js";
import type { Plugin } from "../plugin.js";
import { answerCard, type Client, callTool } from "./call.js";
import {
  ERRORS,
  errorMessage,
  type Incoming,
  messageSchema,
  type RequestId,
  readMessage,
  resultMessage,
} from "./messages.js";
import type { McpNeeds } from "./needs.js";
import { listTools } from "./tools.js";

/** Newest first. */
const VERSIONS = ["2025-11-25", "2025-06-18", "2025-03-26"];

/** Follows the token in the session id of a client that can show a form. */
const CAN_ASK = ".form";

async function initialize(
  needs: McpNeeds,
  { caller }: Exchange,
  id: RequestId,
  { protocolVersion, capabilities }: Record<string, unknown>,
): Promise<Answer> {
  const { elicitation } = Object(capabilities);
  // A client that names no mode of elicitation means forms.
  const canAsk = isObject(elicitation) && ("form" in elicitation || !("url" in elicitation));
  const { token } = await needs.sessions.start(caller);
  const result = {
    protocolVersion: VERSIONS.find((known) => known === protocolVersion) ?? VERSIONS[0],
    capabilities: { tools: {} },
    serverInfo: { name: "callgate", version: needs.revision },
  };
  const headers = { "mcp-session-id": canAsk ? token + CAN_ASK : token };
  return { ...json(resultMessage(id, result)), headers };
}

async function clientOf(needs: McpNeeds, { request, caller }: Exchange): Promise<Client> {
  const given = request.headers.get("mcp-session-id");
  if (given === null) {
    return {
      requester: await needs.sessions.named(caller, `mcp ${caller.bucket}`),
      canAsk: false,
    };
  }
  const canAsk = given.endsWith(CAN_ASK);
  const token = canAsk ? given.slice(0, -CAN_ASK.length) : given;
  try {
    return { requester: await needs.sessions.authenticate(token, caller), canAsk };
  } catch (error) {
    // In MCP, 404 tells a client to initialize again, where 401 would start a sign-in.
    throw error instanceof EndpointError
      ? new EndpointError(404, error.code, error.message)
      : error;
  }
}

async function respond(needs: McpNeeds, exchange: Exchange, message: Incoming): Promise<Answer> {
  const { id, method, params = {} } = message;
  if (id !== undefined && method === "initialize") {
    return initialize(needs, exchange, id, params);
  }
  if (!VERSIONS.includes(exchange.request.headers.get("mcp-protocol-version") ?? "2025-03-26")) {
    throw badRequest(`Expected MCP-Protocol-Version to be one of ${VERSIONS.join(", ")}.`);
  }
  if (id === undefined) {
    // No notification asks for anything. A cancellation, like a disconnect, cancels no write.
    return { status: 202 };
  }

  const client = await clientOf(needs, exchange);
  switch (method) {
    case undefined:
      await answerCard(needs, client, message);
      return { status: 202 };
    case "ping":
      return json(resultMessage(id, {}));
    case "tools/list":
      return json(resultMessage(id, { tools: listTools(needs.gate, exchange.caller.audience) }));
    case "tools/call":
      return callTool(needs, client, id, params);
    default:
      return json(errorMessage(id, ERRORS.unknownMethod, "This server has only tools."));
  }
}

export async function mcpPlugin(needs: McpNeeds): Promise<Plugin> {
  const schema = await messageSchema(needs);
  const route: Route = {
    method: "POST",
    path: "/mcp",
    async serve(exchange) {
      const read = readMessage(schema, await readText(exchange.request, needs.limits.bodyBytes));
      return read.refusal
        ? { ...json(read.refusal), status: 400 }
        : respond(needs, exchange, read.message);
    },
  };
  return { routes: [route] };
}
