// JSON-RPC, as MCP's Streamable HTTP transport carries it.
import { parseJson } from "../../../core/json.js";
import type { WasmSource } from "../../../core/load.js";
import { compileSchema, type Schema } from "../../../core/schema.js";
import { FIXED } from "../../config/limits.js";
import type { CarrierParts } from "../../internals.js";

export type RequestId = string | number | bigint;

/** A request, a notification, or the client's answer to a request of the server's. */
export interface Incoming {
  id?: RequestId;
  method?: string;
  params?: Record<string, unknown>;
  result?: Record<string, unknown>;
}

export const ERRORS = {
  parse: -32700,
  invalidRequest: -32600,
  unknownMethod: -32601,
  invalidParams: -32602,
  internal: -32603,
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedVersion: -32022,
};

const MESSAGE = {
  type: "object",
  properties: {
    jsonrpc: { const: "2.0" },
    id: { type: ["string", "integer"] },
    method: { type: "string" },
    params: { type: "object" },
    result: { type: "object" },
  },
  required: ["jsonrpc"],
  anyOf: [{ required: ["method"] }, { required: ["id", "result"] }, { required: ["error"] }],
};

export function resultMessage(id: RequestId, result: object): object {
  return { jsonrpc: "2.0", id, result };
}

export function errorMessage(id: RequestId | null, code: number, message: string, data?: object) {
  return { jsonrpc: "2.0", id, error: { code, message, data } };
}

/** Arguments are not text in MCP, so the core reads the whole message to see a key given twice. */
export function messageSchema({ limits }: CarrierParts, wasm?: WasmSource): Promise<Schema> {
  return compileSchema(MESSAGE, {
    wasm,
    limits: { argumentBytes: Math.min(limits.bodyBytes, 2 ** 31 - 1), depth: FIXED.bodyDepth },
  });
}

export function readMessage(
  schema: Schema,
  text: string,
): { message: Incoming; refusal?: undefined } | { message?: undefined; refusal: object } {
  const [problem] = schema.validate(text).problems;
  if (!problem) {
    return { message: parseJson(text) as Incoming };
  }
  const code = ["malformed_json", "truncated"].includes(problem.code)
    ? ERRORS.parse
    : ERRORS.invalidRequest;
  const detail = `Expected one JSON-RPC message. At ${problem.path || "the top"}: ${problem.message}`;
  return { refusal: errorMessage(null, code, detail) };
}
