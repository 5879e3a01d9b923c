// What a service's answer means for an `http` call. No part of a body is kept, in a result or in an
// error, unless the tool's `result` lists it.
import { ToolError } from "../../../core/errors.js";
import type { Gate } from "../../../core/gate.js";
import { parseJson, stringifyJson } from "../../../core/json.js";
import { NothingDone } from "../../../core/life.js";
import type { ResolvedTool } from "../../../core/manifest.js";
import { NoSuchRecord } from "../../calls/runner.js";
import type { OutboundResponse } from "./outbound/send.js";
import type { Redactor } from "./redact.js";

interface Reading {
  gate: Gate;
  tool: ResolvedTool;
  redactor: Redactor;
  arguments: string;
}

/**
 * Beside a refusal, only these say that nothing was done. A 302 or 303 often follows a write, and
 * a service or its gateway can fail after one.
 */
const UNTOUCHED = [301, 307, 308, 401, 407, 501];

/** These are about the site's own credentials, which neither model nor visitor can put right. */
const UNAUTHORISED = [401, 407];

function textOf({ headers, body }: OutboundResponse): string {
  const charset = /;\s*charset="?([\w-]+)/i.exec(headers["content-type"] ?? "")?.[1];
  return new TextDecoder(charset).decode(body);
}

/** Undefined if the body is not JSON. An empty one is null. */
function jsonOf(response: OutboundResponse, redactor: Redactor): unknown {
  try {
    return redactor.value(parseJson(textOf(response).trim() || "null"));
  } catch {
    return undefined;
  }
}

function successOf(response: OutboundResponse, { tool, redactor }: Reading): unknown {
  const value = jsonOf(response, redactor);
  if (value !== undefined) {
    return value;
  }
  const takesAll = [...tool.result.model, ...tool.result.page].includes("");
  if (takesAll && !/json/i.test(response.headers["content-type"] ?? "")) {
    try {
      return redactor.text(textOf(response));
    } catch {
      // An unknown charset leaves it as unreadable as broken JSON.
    }
  }
  if (tool.effect === "read") {
    throw new Error(`The service answered ${response.status} with a body that is not JSON.`);
  }
  // The write has happened, and a failure would invite the model to repeat it.
  return null;
}

/** A refusal such as "that slot is taken" helps the model, as far as `result.model` shows it. */
function refusalOf(response: OutboundResponse, reading: Reading): ToolError {
  const { gate, tool, redactor } = reading;
  const value = jsonOf(response, redactor) ?? {};
  const listed = stringifyJson(
    gate.trim(tool.name, value, { arguments: reading.arguments }).result,
  );
  const detail = ["{}", "[]", "null"].includes(listed) ? "." : `: ${listed}`;
  const Refusal = [403, 404].includes(response.status) ? NoSuchRecord : ToolError;
  return new Refusal(`The service answered ${response.status}${detail}`);
}

/** The untrimmed result, or throws the error that ends the call. */
export function resultOf(response: OutboundResponse, reading: Reading): unknown {
  const { status } = response;
  if (status >= 200 && status < 300) {
    return successOf(response, reading);
  }
  if (status >= 400 && status < 500 && !UNAUTHORISED.includes(status)) {
    throw refusalOf(response, reading);
  }
  const hint = status >= 300 && status < 400 ? " Redirects are not followed." : "";
  const message = `The service answered ${status}.${hint}`;
  throw UNTOUCHED.includes(status) ? new NothingDone(message) : new Error(message);
}
